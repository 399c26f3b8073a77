// Package detach starts the background save, which must outlive the terminal
// or assistant that asked for it.
package detach

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
)

// Save starts "shellmem save --background" in a session of its own, with the
// given environment, and returns without waiting.
func Save(env []string) error {
	self, err := Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, "save", "--background")
	// A model command that starts a shell must not be recorded and saved in turn.
	cmd.Env = slices.Concat(env, []string{"SHELLMEM_MODE=off"})
	cmd.Dir = "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // a long-lived caller must not collect zombies
	return nil
}

// Executable is the path of this program, or of the upgrade that replaced it.
func Executable() (string, error) {
	self, err := os.Executable()
	return strings.TrimSuffix(self, " (deleted)"), err
}
