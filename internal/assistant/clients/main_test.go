//go:build clients && linux

// Package clients runs the real Claude Code, Codex and Gemini CLIs and the MCP
// Inspector against shellmem, with a scripted model and no network but loopback.
// $CLIENTS is the node_modules/.bin folder that holds them.
package clients

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

const isolatedVar = "SHELLMEM_TEST_ISOLATED"

func TestMain(m *testing.M) {
	step := isolate
	if os.Getenv(isolatedVar) != "" {
		step = raiseLoopback
	}
	err := step()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(exit.ExitCode())
	} else if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	} else if os.Getenv(isolatedVar) != "" {
		m.Run()
	}
}

// isolate runs the tests again in a network namespace of their own.
func isolate() error {
	if os.Getenv("CLIENTS") == "" {
		return errors.New("CLIENTS is not set: run 'make test-clients'")
	}
	cmd := exec.Command(os.Args[0], os.Args[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), isolatedVar+"=1"), os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET | unix.CLONE_NEWIPC}
	if os.Getuid() != 0 {
		cmd.SysProcAttr.Cloneflags |= unix.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}}
	}
	return cmd.Run()
}

func raiseLoopback() error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, request)
}
