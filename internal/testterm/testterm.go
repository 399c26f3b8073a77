// Package testterm is a terminal for tests and benchmarks: it runs a program
// on a real pty, types at it, and waits for what it prints.
package testterm

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// Prompt is the PS1 that [Terminal.Ready] and [Terminal.Run] wait for.
const Prompt = "ready» "

// Patience is how long any wait may take on a busy machine.
const Patience = 30 * time.Second

// The size of a new terminal.
const (
	Width  = 100
	Height = 30
)

// kept bounds the output that is remembered, so that a benchmark can print gigabytes.
const kept = 1 << 20

// Terminal is one window. It is closed when the test ends.
type Terminal struct {
	Process *os.Process

	t      testing.TB
	master *os.File
	exited chan struct{}
	status int

	mu      sync.Mutex
	changed *sync.Cond
	output  []byte
	read    int // how much of output earlier waits have consumed
	closed  bool
}

// Start runs cmd as a terminal emulator would.
func Start(t testing.TB, cmd *exec.Cmd) *Terminal {
	t.Helper()
	blocking, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: Width, Rows: Height})
	if err != nil {
		t.Fatal(err)
	}
	defer blocking.Close()
	// Only a non-blocking file can be closed under a read, as a window is.
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err = errors.Join(err, unix.SetNonblock(fd, true)); err != nil {
		t.Fatal(err)
	}
	term := &Terminal{Process: cmd.Process, t: t, master: os.NewFile(uintptr(fd), "pty"), exited: make(chan struct{})}
	term.changed = sync.NewCond(&term.mu)
	go term.collect()
	go func() {
		_ = cmd.Wait() // the status is what matters
		term.status = cmd.ProcessState.ExitCode()
		if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
			term.status = 128 + int(status.Signal())
		}
		close(term.exited)
	}()
	t.Cleanup(func() {
		term.master.Close()
		select {
		case <-term.exited:
		case <-time.After(Patience / 10):
			_ = term.Process.Kill()
		}
	})
	return term
}

func (term *Terminal) collect() {
	buf := make([]byte, 64<<10)
	for {
		n, err := term.master.Read(buf)
		term.mu.Lock()
		if excess := len(term.output) - kept; excess > kept {
			term.output, term.read = append(term.output[:0], term.output[excess:]...), max(term.read-excess, 0)
		}
		term.output, term.closed = append(term.output, buf[:n]...), err != nil
		term.changed.Broadcast()
		term.mu.Unlock()
		if err != nil {
			return
		}
	}
}

// Type sends keys.
func (term *Terminal) Type(keys string) {
	term.t.Helper()
	_ = term.master.SetWriteDeadline(time.Now().Add(Patience))
	if _, err := term.master.WriteString(keys); err != nil {
		term.t.Fatalf("typing %.200q: %v\n%q", keys, err, term.Transcript())
	}
}

// Expect waits for text to be printed, and returns all that came since the last wait.
func (term *Terminal) Expect(text string) string {
	term.t.Helper()
	late := false
	timer := time.AfterFunc(Patience, func() {
		term.mu.Lock()
		defer term.mu.Unlock()
		late = true
		term.changed.Broadcast()
	})
	defer timer.Stop()
	term.mu.Lock()
	defer term.mu.Unlock()
	for unsearched := len(term.output); ; {
		// Only what is new is searched, or a flood would take quadratic time.
		from := max(term.read, len(term.output)-unsearched-len(text))
		if i := bytes.Index(term.output[from:], []byte(text)); i >= 0 {
			since := term.output[term.read : from+i]
			term.read = from + i + len(text)
			return string(since)
		}
		if late || term.closed {
			term.t.Fatalf("%q never appeared; the terminal ends with:\n%q", text, term.output[max(len(term.output)-3000, 0):])
		}
		before := len(term.output)
		term.changed.Wait()
		if unsearched = len(term.output) - before; unsearched < 0 {
			unsearched = len(term.output)
		}
	}
}

// Ready waits for the next prompt.
func (term *Terminal) Ready() string {
	term.t.Helper()
	return term.Expect(Prompt)
}

// Run types a line and returns what appears before the next prompt, its echo included.
func (term *Terminal) Run(line string) string {
	term.t.Helper()
	term.Type(line + "\r")
	// A line editor may draw the prompt again while the line is being typed.
	return term.Expect("\n") + "\n" + term.Ready()
}

// Resize changes the window's size.
func (term *Terminal) Resize(width, height uint16) {
	term.t.Helper()
	conn, err := term.master.SyscallConn()
	if err == nil {
		_ = conn.Control(func(fd uintptr) {
			err = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, &unix.Winsize{Col: width, Row: height})
		})
	}
	if err != nil {
		term.t.Fatal(err)
	}
}

// Close closes the window, and waits for the program to go.
func (term *Terminal) Close() {
	term.t.Helper()
	term.master.Close()
	term.Wait()
}

// Wait returns the program's status as a shell would report it.
func (term *Terminal) Wait() int {
	term.t.Helper()
	select {
	case <-term.exited:
	case <-time.After(Patience):
		term.t.Fatalf("the program did not end:\n%q", term.Transcript())
	}
	return term.status
}

// Transcript is everything printed so far, or its last megabyte.
func (term *Terminal) Transcript() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return string(term.output)
}

// Eventually waits for a condition that nothing on the terminal announces.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline, nap := time.Now().Add(Patience), time.Millisecond; !holds(); nap = min(2*nap, 100*time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
		time.Sleep(nap)
	}
}
