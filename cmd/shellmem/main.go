// Command shellmem gives the terminal a memory. This package parses the
// command line, calls the package that does the work, and prints the result.
//
// Looking for a container's CPU limit would add to every start.
//
//go:debug containermaxprocs=0
//go:debug updatemaxprocs=0
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"sync"

	"shellmem/internal/cmdline"
	"shellmem/internal/detach"
	"shellmem/internal/home"
	"shellmem/internal/save"
	"shellmem/internal/ui"
)

// version is set by the release build.
var version = "dev"

// openHome reads the configuration once, for the command and for the saves around it.
var openHome = sync.OnceValues(func() (*home.Home, error) { return home.Open(os.Getenv) })

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	console := ui.NewConsole()
	if len(args) > 0 && args[0] == "record" {
		return report(console, runRecord(args[1:]))
	}
	if isHook(args) {
		return runHook(console, args[1:])
	}
	if len(args) == 0 || args[0] == "help" {
		args = append(args[min(len(args), 1):], "--help")
	}
	parser := newParser(args[0])
	command, err := parser.Parse(wordsLast(parser.Model, args))
	if err != nil {
		if cmdline.Among(args[0], "remember task") && strings.Contains(err.Error(), "unknown flag") {
			err = fmt.Errorf("%w\nif it is part of the text, put the text in quotes", err)
		}
		return report(console, usageError{err})
	}
	command.BindTo(context.Background(), (*context.Context)(nil))
	if cmdline.Among(args[0], "task project review stats") {
		debug.SetGCPercent(400) // a listing of every project is over before a collection would pay for itself
	}
	// Undo would take back that very save.
	if cmdline.Among(args[0], "task remember memory project review about runbook stats") && command.Command() != "memory undo" {
		if h, err := openHome(); err == nil {
			save.TypedNotes(h)
		}
	}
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
	if h, err := openHome(); err == nil && save.Pending(h) {
		_ = detach.Save(os.Environ()) // the next command tries again
	}
}
