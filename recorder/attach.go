package recorder

import (
	"cmp"
	"fmt"
	"os"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"

	"shellmem/internal/process"
)

// Attach records a shell from beside it, through tmux if it can, and returns
// when the shell ends. It prints the recorder's folder for the hook.
func Attach(shell Shell) error {
	tty, err := terminalName(shell)
	if err != nil {
		return err
	}
	rehearsed := rehearse(shell.Advise)
	// Out of the terminal's session, "ps -t" does not list us and Ctrl-C does not reach us.
	_, _ = unix.Setsid()
	mode, reason := ModeTmux, "the shell runs in a tmux pane"
	if os.Getenv("TMUX") == "" || shell.Mode == ModeHooks {
		launch, _ := process.Launched(shell.PID)
		mode, reason = ModeHooks, cmp.Or(obstacle(shell, launch, tty), "the hook was loaded at a prompt, or after the startup file had redirected the terminal")
	}
	rec, err := newRecorder(shell, mode, reason, tty)
	if err != nil {
		return err
	}
	fmt.Println(rec.terminal.dir)
	if err := releaseTerminal(); err != nil {
		rec.terminal.remove()
		return err
	}
	pane := &pane{terminal: rec.terminal, capture: rec.capture}
	if mode == ModeTmux {
		rec.tracker.marking = pane.piped
	}
	rec.start(rehearsed)

	signals := make(chan os.Signal, 1)
	signal.Notify(signals, unix.SIGTERM, unix.SIGHUP)
	how := ending{}
	select {
	case <-watch(shell.PID):
	case <-signals:
		how.hungUp = true
	}
	pane.flushed(200 * time.Millisecond)
	rec.finish(how, func() {})
	return nil
}

// releaseTerminal lets the hook's read end, and lets go of the terminal and the directory.
func releaseTerminal() error {
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer null.Close()
	return cmp.Or(unix.Dup2(int(null.Fd()), 0), unix.Dup2(int(null.Fd()), 1), os.Chdir("/"))
}
