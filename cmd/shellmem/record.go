package main

import (
	"errors"
	"strconv"

	"shellmem/internal/advice"
	"shellmem/internal/home"
	"shellmem/recorder"
)

// runRecord is what the hooks and tmux start:
//
//	shellmem record wrap|attach PID MODE
//	shellmem record tap SOCKET
//
// It stands outside the grammar, which every new terminal would otherwise wait for.
func runRecord(args []string) error {
	if len(args) == 2 && args[0] == "tap" {
		return recorder.Tap(args[1])
	}
	if len(args) == 3 {
		pid, err := strconv.Atoi(args[1])
		shell := recorder.Shell{PID: pid, Mode: recorder.Mode(args[2]), Advise: func(h *home.Home) recorder.Advisor { return advice.New(h) }}
		if err == nil && args[0] == "wrap" {
			return recorder.Wrap(shell)
		} else if err == nil && args[0] == "attach" {
			return recorder.Attach(shell)
		}
	}
	return usageError{errors.New("record is started by the shell hook: see 'shellmem init'")}
}
