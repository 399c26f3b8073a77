package main

import "github.com/alecthomas/kong"

// grammar is the whole command line, in the order that help shows it.
type grammar struct {
	Version kong.VersionFlag `help:"Print the version."`

	sessionCommands   `embed:"" group:"Sessions:"`
	memoryCommands    `embed:"" group:"Memory:"`
	fixCommands       `embed:"" group:"Known fixes:"`
	searchCommands    `embed:"" group:"Search:"`
	browseCommands    `embed:"" group:"Search:"`
	assistantCommands `embed:"" group:"Assistants:"`
	dataCommands      `embed:"" group:"Your data:"`
	shellCommands     `embed:"" group:"Shell:"`
	manualCommands    `embed:"" group:"Shell:"`
}
