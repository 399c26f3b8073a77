package main

type shellCommands struct {
	Init   initCmd   `cmd:"" help:"Print the shell hook, for eval."`
	Off    offCmd    `cmd:"" help:"Stop recording this terminal."`
	On     onCmd     `cmd:"" help:"Record this terminal again."`
	Doctor doctorCmd `cmd:"" help:"Check the setup, and say how to fix each problem."`
}
