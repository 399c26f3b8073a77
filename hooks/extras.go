package hooks

import "embed"

//go:embed zsh/completion.zsh zsh/browse.zsh bash/completion.bash bash/browse.bash
var extras embed.FS

// Completion is the script that completes shellmem's arguments in "zsh" or "bash".
func Completion(shell string) ([]byte, error) { return extras.ReadFile(shell + "/completion." + shell) }

// BrowseKey is the script that binds a key to the browser in "zsh" or "bash".
func BrowseKey(shell string) ([]byte, error) { return extras.ReadFile(shell + "/browse." + shell) }
