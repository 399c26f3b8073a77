// Package recorder turns a shell's events and its terminal's bytes into
// journal records. It never opens the store, and never reads what is typed.
//
// The hooks write events to a named pipe in the recorder's private folder (see
// [event]), and mark where each command's output starts and ends in the
// terminal's own stream (see [capture]). The modes differ only in how that
// stream arrives: through our pty, from tmux, or not at all.
package recorder

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"shellmem/internal/control"
	"shellmem/internal/home"
	"shellmem/internal/process"
	"shellmem/internal/project"
	"shellmem/internal/session"
)

// Advisor supplies what is printed before a prompt. Each method returns whole
// lines that are safe for a terminal, or "".
type Advisor interface {
	// Welcome is asked once, at the terminal's first prompt. behind starts a save.
	Welcome() (text string, behind bool)
	// Greeting is asked at the first prompt in each project.
	Greeting(projects *project.Registry, dir string, current session.ID, width int) string
	// Hint is asked after a command has failed.
	Hint(failed *session.Record) string
}

// Shell is the process whose hook started this recorder. Standard input is its
// terminal, and standard output is read by the hook.
type Shell struct {
	PID int
	// Mode is its SHELLMEM_MODE, which it may not have exported.
	Mode Mode
	// Advise is called once the shell has said where the user's files are.
	Advise func(*home.Home) Advisor
}

// recorder is what the three modes share.
type recorder struct {
	terminal *terminal
	capture  *capture
	tracker  *tracker
	events   *eventReader
	stop     func()
}

// newRecorder makes the folder that the hooks look for. tty is the shell's terminal.
func newRecorder(shell Shell, mode Mode, reason, tty string) (*recorder, error) {
	t, err := newTerminal(mode, tty)
	if err != nil {
		return nil, err
	}
	r := &recorder{terminal: t, capture: newCapture(t.token(), t.size)}
	r.tracker = newTracker(shell, t, r.capture, reason)
	r.events = &eventReader{pipe: t.events, deliver: func(e event) { r.tracker.post(func() { r.tracker.handle(e) }) }}
	return r, nil
}

// start begins listening. It is apart from newRecorder so that a shell can start meanwhile.
func (r *recorder) start(rehearsed *rehearsal) {
	r.tracker.rehearsed = rehearsed
	// What runs on our terminal also shows on an enclosing one, whose recorder
	// knows none of the rules that we apply to it.
	if outer, err := control.Here(os.Getenv, control.Request{Op: control.Nested, PID: r.tracker.shell.PID}); err == nil && outer.Encloses {
		r.tracker.setOff(outer.Off)
	}
	go r.tracker.run()
	go r.events.run()
	var err error
	if r.stop, err = control.Serve(r.terminal.dir, r.answer); err != nil {
		// Without "shellmem off" it is not safe to record.
		r.stop = func() {}
		r.tracker.post(func() { r.tracker.setOff(true) })
	}
}

// slim trades speed for memory once the first prompt is out: one of these
// processes runs in every terminal, all day.
func slim() {
	debug.SetGCPercent(25)
	if runtime.GOMAXPROCS(0) > 2 {
		runtime.GOMAXPROCS(2)
	}
	runtime.GC()
	process.ShedCode()
}

func (r *recorder) answer(req control.Request) (reply control.Reply) {
	r.events.drain() // whatever the shell did before asking comes first
	r.tracker.call(func() { reply = r.tracker.answer(req) })
	return reply
}

// finish journals what is left, calls release so that the terminal can close,
// and only then starts the save.
func (r *recorder) finish(how ending, release func()) {
	var save func()
	r.events.drain()
	done := r.tracker.call(func() { save = r.tracker.finish(how) })
	release()
	r.stop()
	r.terminal.remove()
	if done && save != nil {
		save()
	}
}

// watch closes the channel when the process ends.
func watch(pid int) <-chan struct{} {
	gone := make(chan struct{})
	go func() {
		process.Wait(pid)
		close(gone)
	}()
	return gone
}

// survive is deferred around work whose panic must not take the terminal with it.
func survive(report func(error)) {
	if cause := recover(); cause != nil {
		report(fmt.Errorf("internal error: %v", cause))
	}
}
