package config

import "regexp"

// Record says what is left out of the recording.
type Record struct {
	IgnoreDirs     []string         `toml:"ignore_dirs"`     // folders or globs, with all below them
	IgnoreCommands []*regexp.Regexp `toml:"ignore_commands"` // not recorded at all
	DropOutput     []*regexp.Regexp `toml:"drop_output"`     // recorded without their output
	// InteractiveOutput keeps the output of remote shells and REPLs.
	InteractiveOutput bool `toml:"interactive_output"`
}

// Redact adds the user's own patterns to the built-in rules.
type Redact struct {
	Patterns []*regexp.Regexp `toml:"patterns"`
}

// Prompt says what shellmem may print before a prompt.
type Prompt struct {
	Greeting bool `toml:"greeting"`
	Hints    bool `toml:"hints"`
}
