// Command shellmem gives the terminal a memory. This package parses the
// command line, calls the package that does the work, and prints the result.
package main

import (
	"context"
	"errors"
	"os"

	"github.com/alecthomas/kong"

	"shellmem/internal/cmdline"
	"shellmem/internal/detach"
	"shellmem/internal/home"
	"shellmem/internal/project"
	"shellmem/internal/save"
	"shellmem/internal/ui"
)

// version is set by the release build.
var version = "dev"

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	console := ui.NewConsole()
	if len(args) > 0 && args[0] == "record" {
		return report(console, runRecord(args[1:]))
	}
	if isHook(args) {
		return runHook(console, args[1:])
	}
	if len(args) == 0 {
		args = []string{"--help"}
	}
	parser := newParser()
	command, err := parser.Parse(wordsLast(parser.Model, args))
	if err != nil {
		return report(console, usageError{err})
	}
	command.BindTo(context.Background(), (*context.Context)(nil))
	err = errors.Join(command.Run(console), console.Out.Flush())
	catchUp(args[0])
	return report(console, err)
}

// catchUp starts the save that a crash or a failure has left undone. The
// commands left out either save by themselves or must have no side effect.
func catchUp(command string) {
	if cmdline.Among(command, "save hook init doctor completion complete manual") {
		return
	}
	if h, err := home.Open(os.Getenv); err == nil && save.Pending(h) {
		_ = detach.Save(os.Environ()) // the next command tries again
	}
}

// newParser builds the grammar. A command's Run may ask for a context, the
// console, the home and the project registry; each is opened only if asked for.
func newParser() *kong.Kong {
	return kong.Must(&grammar{},
		kong.Name("shellmem"),
		kong.Description("A memory for the terminal: what you ran, what failed, what fixed it, and what is pending."),
		kong.Vars{"version": "shellmem " + version},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.BindSingletonProvider(func() (*home.Home, error) { return home.Open(os.Getenv) }),
		kong.BindSingletonProvider(project.Open),
	)
}
