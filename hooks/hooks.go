// Package hooks embeds the shell side of shellmem. The protocol that it speaks
// is described in package recorder.
package hooks

import _ "embed" // for the two scripts

// Zsh is the hook for zsh 5.8 and later.
//
//go:embed zsh/shellmem.plugin.zsh
var Zsh string

// Bash is the hook for bash 4.4 and later.
//
//go:embed bash/shellmem.bash
var Bash string
