package main

import (
	"errors"
	"fmt"

	"shellmem/internal/lock"
	"shellmem/internal/project"
	"shellmem/internal/ui"
)

// usageError is a command line that makes no sense, as against one that failed.
type usageError struct{ error }

// hint adds the next step to err if it is target.
func hint(err, target error, next string) error {
	if errors.Is(err, target) {
		return fmt.Errorf("%w\n%s", err, next)
	}
	return err
}

// report is the one place that prints an error. It returns the exit status.
func report(console *ui.Console, err error) int {
	if err == nil {
		return 0
	}
	if _, ok := errors.AsType[usageError](err); ok {
		console.Noticef("%v\nadd --help to see the usage", err)
		return 2
	}
	err = hint(err, project.ErrUnknown, "run 'shellmem project list' to see the names")
	err = hint(err, lock.ErrBusy, "try again; if it lasts, run 'shellmem doctor'")
	console.Noticef("%v", err)
	return 1
}
