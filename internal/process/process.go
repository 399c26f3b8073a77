// Package process asks the operating system about other processes and about terminals.
package process

import (
	"errors"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Launch is how a process was started, whatever it has changed since.
type Launch struct {
	Path      string
	Args, Env []string
}

// Descends reports whether pid is ancestor or was started, at any depth, by it.
func Descends(pid, ancestor int) bool {
	for pid > 1 && pid != ancestor {
		pid = Parent(pid)
	}
	return pid == ancestor
}

// Wait returns when the process has ended. It need not be a child.
func Wait(pid int) {
	if waitForExit(pid) == nil {
		return
	}
	// Old kernels and some sandboxes offer nothing to wait on.
	for !errors.Is(unix.Kill(pid, 0), unix.ESRCH) {
		time.Sleep(time.Second)
	}
}

func splitNUL(data []byte) []string {
	if len(data) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00")
}

// Modes returns a terminal's settings.
func Modes(fd int) (*unix.Termios, error) { return unix.IoctlGetTermios(fd, getModes) }

// SetModes changes a terminal's settings without discarding what was typed ahead.
func SetModes(fd int, modes *unix.Termios) error { return unix.IoctlSetTermios(fd, setModes, modes) }
