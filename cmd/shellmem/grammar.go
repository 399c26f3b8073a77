package main

import "github.com/alecthomas/kong"

// grammar is the whole command line, in the order that help shows it. Each
// command is in the file of its name.
//
// Beside kong's tags, a command may carry these. Its subcommands inherit them.
//
//	notes:"save"     notes typed at a prompt are saved first, so that it sees them
//	ahead:"projects" it is so short that the registry is best read during parsing
//	catchup:"no"     it starts no overdue save: it saves by itself, or must have no side effect
//	gc:"PERCENT"     it is over before a collection at the usual pace would pay for itself
//	takes:"text"     its arguments are prose, in which a word may look like a flag
//	takes:"query"    every word that is not one of its flags is an argument
type grammar struct {
	Version kong.VersionFlag `help:"Print the version."`

	sessionCommands   `embed:"" group:"Sessions"`
	memoryCommands    `embed:"" group:"Memory"`
	fixCommands       `embed:"" group:"Known fixes"`
	searchCommands    `embed:"" group:"Search"`
	assistantCommands `embed:"" group:"Assistants"`
	dataCommands      `embed:"" group:"Your data"`
	shellCommands     `embed:"" group:"Shell"`
}

type sessionCommands struct {
	Recall  recallCmd  `cmd:"" help:"Say where you left off in this project." ahead:"projects"`
	Save    saveCmd    `cmd:"" help:"Save now whatever is unsaved." gc:"300" catchup:"no"`
	Log     logCmd     `cmd:"" help:"List recorded commands, oldest first." gc:"300"`
	Output  outputCmd  `cmd:"" help:"Print what a command printed."`
	Session sessionCmd `cmd:"" help:"List sessions, or show one."`
	Stats   statsCmd   `cmd:"" help:"Chart sessions, time, failures and completed tasks." notes:"save" gc:"400"`
	Resume  resumeCmd  `cmd:"" help:"Hand a session over to an assistant or a colleague."`
	Context contextCmd `cmd:"" help:"Show what fills the briefing and the hand-over."`
	Compact compactCmd `cmd:"" help:"Summarize the older part of the hand-over now."`
	Clear   clearCmd   `cmd:"" help:"Start a new session without leaving the shell."`
}

type memoryCommands struct {
	Remember rememberCmd `cmd:"" help:"Keep a note, an address, a fix or a decision." notes:"save" takes:"text" ahead:"projects"`
	Task     taskCmd     `cmd:"" help:"Add, complete, edit and list tasks." notes:"save" takes:"text" gc:"400" ahead:"projects"`
	Project  projectCmd  `cmd:"" help:"List projects and set their state." notes:"save" takes:"text" gc:"400" ahead:"projects"`
	Memory   memoryCmd   `cmd:"" help:"Show, edit and correct the hot memory." notes:"save" ahead:"projects"`
	Review   reviewCmd   `cmd:"" help:"Go over tasks, notes, projects and failures." notes:"save" gc:"400" ahead:"projects"`
}

type fixCommands struct {
	Runbook runbookCmd `cmd:"" help:"List the known fixes." notes:"save" gc:"400"`
	Why     whyCmd     `cmd:"" help:"Show the known fix for the last failure, or for an error's text." takes:"text" gc:"400"`
}

type searchCommands struct {
	Search  searchCmd  `cmd:"" help:"Find commands, output, notes and documentation." takes:"query" gc:"500"`
	About   aboutCmd   `cmd:"" help:"Put together all that is known about a topic." notes:"save" takes:"query" gc:"500"`
	KB      kbCmd      `cmd:"" help:"Make your own documentation searchable." name:"kb"`
	Reindex reindexCmd `cmd:"" help:"Build the search index again from the records and files."`
	Browse  browseCmd  `cmd:"" help:"Browse and search projects, sessions and commands, full screen."`
}

type assistantCommands struct {
	Connect      connectCmd      `cmd:"" help:"Give an AI assistant the memory, or list the assistants."`
	Instructions instructionsCmd `cmd:"" help:"Show the steering files and the project's instructions." gc:"400"`
	MCP          mcpCmd          `cmd:"" help:"Serve the memory to an assistant over MCP." name:"mcp" gc:"400"`
	Hook         hookCmd         `cmd:"" help:"Take one event from an assistant." catchup:"no"`
	GLPI         glpiCmd         `cmd:"" help:"Keep tasks in step with GLPI." name:"glpi"`
}

type dataCommands struct {
	Import importCmd `cmd:"" help:"Bring in existing history or memory."`
	Forget forgetCmd `cmd:"" help:"Remove recordings for good." gc:"400"`
}

type shellCommands struct {
	Init       initCmd       `cmd:"" help:"Print the shell hook, for eval." catchup:"no"`
	Off        offCmd        `cmd:"" help:"Stop recording this terminal."`
	On         onCmd         `cmd:"" help:"Record this terminal again."`
	Doctor     doctorCmd     `cmd:"" help:"Check the setup, and say how to fix each problem." catchup:"no"`
	Completion completionCmd `cmd:"" help:"Print the script that completes commands, projects and ids." catchup:"no"`
	Complete   completeCmd   `cmd:"" help:"Answer the completion script." hidden:"" catchup:"no"`
	Manual     manualCmd     `cmd:"" help:"Write the man pages." hidden:"" catchup:"no"`
}

// tag returns the value of one of the tags above, from the command or the nearest one that holds it.
func tag(command *kong.Node, key string) string {
	for ; command != nil; command = command.Parent {
		if command.Tag.Has(key) {
			return command.Tag.Get(key)
		}
	}
	return ""
}
