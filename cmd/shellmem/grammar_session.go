package main

type sessionCommands struct {
	Recall  recallCmd  `cmd:"" help:"Say where you left off in this project."`
	Save    saveCmd    `cmd:"" help:"Save now whatever is unsaved."`
	Log     logCmd     `cmd:"" help:"List recorded commands, oldest first."`
	Output  outputCmd  `cmd:"" help:"Print what a command printed."`
	Session sessionCmd `cmd:"" help:"List sessions, or show one."`
	Stats   statsCmd   `cmd:"" help:"Chart sessions, time, failures and completed tasks."`
	Resume  resumeCmd  `cmd:"" help:"Hand a session over to an assistant or a colleague."`
	Context contextCmd `cmd:"" help:"Show what fills the briefing and the hand-over."`
	Compact compactCmd `cmd:"" help:"Summarize the older part of the hand-over now."`
	Clear   clearCmd   `cmd:"" help:"Start a new session without leaving the shell."`
}
