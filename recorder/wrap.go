package recorder

import (
	"errors"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/creack/pty"
	"github.com/mattn/go-isatty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"shellmem/internal/control"
	"shellmem/internal/process"
)

// Wrap starts the shell again, as it was first started, on a pty that it
// relays to the terminal. On an error the hook's own shell carries on.
//
// It tells the hook, a line each: "raw" once the terminal would need
// resetting after a crash, each directory that the shell moves to, and at last
// the shell's status, which is the proof of a clean finish.
func Wrap(shell Shell) error {
	// Caught rather than ignored, or the shell and its commands would inherit that.
	signals, catching := make(chan os.Signal, 8), make(chan struct{})
	go func() {
		defer close(catching)
		signal.Notify(signals, unix.SIGWINCH, unix.SIGHUP, unix.SIGTERM, unix.SIGINT, unix.SIGQUIT, unix.SIGPIPE, unix.SIGTSTP, unix.SIGTTIN, unix.SIGTTOU)
	}()
	launch, err := process.Launched(shell.PID)
	if err != nil {
		return err
	}
	name, err := terminalName(shell)
	if err != nil {
		return err
	}
	if reason := obstacle(shell, launch, name); reason != "" {
		return errors.New(reason)
	}
	tty, err := unix.Open("/dev/tty", unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	if group, err := unix.IoctlGetInt(tty, unix.TIOCGPGRP); err != nil || int32(group) != int32(syscall.Getpgrp()) {
		return errors.New("the shell is not in the foreground")
	}
	master, slave, err := openLike(tty)
	if err != nil {
		return err
	}
	defer unix.Close(master)
	rec, err := newRecorder(shell, ModePTY, "the default", slave.Name())
	if err != nil {
		return err
	}
	defer rec.terminal.remove()
	rec.terminal.flag("marks", true)

	<-catching
	inner, err := relaunch(launch, slave, rec.terminal.dir)
	slave.Close()
	if err != nil {
		return err
	}
	tellHook("raw")
	cooked, err := term.MakeRaw(tty)
	if err != nil {
		return err
	}
	relay := startRelay(tty, master, rec.capture)
	process.ShedCode() // while the shell starts, or the greeting takes the peak past 20 MB
	rec.start(rehearse(shell.Advise))

	how := supervise(inner, shell.PID, relay, signals)
	relay.drain()
	_ = term.Restore(tty, cooked) // fails only if the terminal is gone
	// The outer shell's exit hangs up its process group, and would catch the save as it starts.
	_ = unix.Setpgid(0, 0)
	rec.finish(how, func() {
		status := 128 + int(unix.SIGHUP)
		if how.status != nil {
			status = *how.status
		}
		tellHook(strconv.Itoa(status))
	})
	return nil
}

// terminalName returns the path of the shell's terminal, if it is to be recorded.
func terminalName(shell Shell) (string, error) {
	if reason := Unwanted(shell.Mode, os.Getenv); reason != "" {
		return "", errors.New(reason)
	}
	if !isatty.IsTerminal(os.Stdin.Fd()) {
		return "", errors.New("standard input is not a terminal")
	}
	return process.Path(0)
}

func tellHook(line string) {
	// The rest of a directory's name could be read as a status.
	if !strings.Contains(line, "\n") {
		_, _ = os.Stdout.WriteString(line + "\n")
	}
}

// openLike returns a new pty with the settings and size of tty.
func openLike(tty int) (master int, slave *os.File, err error) {
	modes, err := process.Modes(tty)
	if err != nil {
		return 0, nil, err
	}
	polled, slave, err := pty.Open()
	if err != nil {
		return 0, nil, err
	}
	defer polled.Close() // see await
	master, err = unix.FcntlInt(polled.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	copySize(tty, int(slave.Fd()))
	return master, slave, errors.Join(err, process.SetModes(int(slave.Fd()), modes))
}

func copySize(from, to int) {
	if size, err := unix.IoctlGetWinsize(from, unix.TIOCGWINSZ); err == nil {
		_ = unix.IoctlSetWinsize(to, unix.TIOCSWINSZ, size)
	}
}

func relaunch(launch process.Launch, tty *os.File, dir string) (pid int, err error) {
	env := slices.DeleteFunc(launch.Env, func(pair string) bool { return strings.HasPrefix(pair, control.TerminalVar+"=") })
	return syscall.ForkExec(launch.Path, launch.Args, &syscall.ProcAttr{
		Env:   append(env, control.TerminalVar+"="+dir),
		Files: []uintptr{tty.Fd(), tty.Fd(), tty.Fd()},
		Sys:   &syscall.SysProcAttr{Setsid: true, Setctty: true},
	})
}

// supervise passes resizes and hang-ups on until the shell or its terminal is gone.
func supervise(inner, outer int, relay *relay, signals <-chan os.Signal) ending {
	exited, orphaned := make(chan int, 1), watch(outer)
	go func() { exited <- reap(inner) }()
	for {
		select {
		case status := <-exited:
			return ending{status: &status}
		case <-relay.hungUp:
		case <-orphaned:
		case sig := <-signals:
			if sig == unix.SIGWINCH {
				copySize(relay.tty, relay.master)
				relay.capture.resize()
			}
			if sig != unix.SIGHUP && sig != unix.SIGTERM && sig != unix.SIGINT {
				continue
			}
		}
		// The shell hears of it when we exit and its pty closes. By then its
		// last command is journaled as cut off, not as killed by that signal.
		return ending{hungUp: true}
	}
}

func reap(pid int) int {
	for {
		var status unix.WaitStatus
		switch _, err := unix.Wait4(pid, &status, unix.WUNTRACED, nil); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return 1
		case status.Stopped():
			_ = unix.Kill(pid, unix.SIGCONT) // nothing on our pty could resume it
		case status.Signaled():
			return 128 + int(status.Signal())
		default:
			return status.ExitStatus()
		}
	}
}
