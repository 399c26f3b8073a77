package recorder

import (
	"errors"
	"slices"
	"time"

	"shellmem/internal/control"
	"shellmem/internal/process"
)

// answer carries out a request from a shellmem command.
func (t *tracker) answer(req control.Request) control.Reply {
	reply := control.Reply{Mode: string(t.terminal.mode), Reason: t.reason}
	if t.ledger != nil {
		switch req.Op {
		case control.Flush:
			t.flush()
		case control.Off, control.On:
			t.settle()
			t.setOff(req.Op == control.Off)
		case control.Clear:
			t.settle()
			t.ledger.restart()
		case control.Forget:
			t.ledger.forget(req.Text)
			t.commands = slices.DeleteFunc(t.commands, func(c *command) bool { return slices.Contains(req.Records, c.record.ID) })
			t.flush()
		case control.Nested:
			if reply.Encloses = req.PID != t.shell.PID && process.Descends(req.PID, t.shell.PID); reply.Encloses {
				t.dropRunningOutput()
			}
		}
		reply.Session = t.ledger.id
	}
	if t.terminal.mode == ModeTmux && !t.marking() {
		reply.Mode, reply.Reason = string(ModeHooks), errPipeTaken.Error()
	}
	reply.Off = t.off
	problems := []error{t.problem, t.capture.problem()}
	if t.ledger != nil {
		problems = append(problems, t.ledger.unreadable, t.ledger.unwritable)
	}
	if err := errors.Join(problems...); err != nil {
		reply.Problem = err.Error()
	}
	return reply
}

func (t *tracker) flush() {
	t.settle()
	for _, c := range t.commands {
		// One whose output is not kept has nothing to add, and is most likely the asker itself.
		if c.awaited && c.kept {
			t.checkpoint(c, time.Now())
		}
	}
}

func (t *tracker) setOff(off bool) {
	t.off = off
	t.terminal.flag("off", off)
	if off {
		// What follows "shellmem off" on its own line is private too.
		t.commands = slices.DeleteFunc(t.commands, func(c *command) bool { return c.running() && c.written < 0 })
		t.dropRunningOutput()
	}
}
