// Command shellmem gives the terminal a memory. This package parses the
// command line, calls the package that does the work, and prints the result.
//
// Looking for a container's CPU limit would add to every start.
//
//go:debug containermaxprocs=0
//go:debug updatemaxprocs=0
package main

import (
	"errors"
	"os"
	"runtime/debug"
	"strconv"
	"sync"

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
	projects := projectsAhead(args)
	line, err := parse(console, args)
	if err != nil {
		return report(console, err)
	}
	command := line.Selected()
	if percent, err := strconv.Atoi(tag(command, "gc")); err == nil {
		debug.SetGCPercent(percent)
	}
	if tag(command, "notes") == "save" {
		if h, err := openHome(); err == nil && save.TypedNotes(h) {
			projects = nil // the save may have enrolled one
		}
	}
	if projects != nil {
		err = line.BindSingletonProvider(projects)
	}
	err = errors.Join(err, line.Run(console), console.Out.Flush())
	if tag(command, "catchup") != "no" {
		catchUp()
	}
	return report(console, withUsage(err, command))
}

// catchUp starts the save that a crash or a failure has left undone.
func catchUp() {
	if h, err := openHome(); err == nil && save.Pending(h) {
		_ = detach.Save(os.Environ()) // the next command tries again
	}
}
