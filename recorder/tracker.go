package recorder

import (
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// callPatience is how long the terminal's end waits for a stalled disk.
	callPatience = time.Second
	// editorPatience tells a prompt that waits for a person from an editor on its way to the full screen.
	editorPatience = 100 * time.Millisecond
	// promptDrawn is how long after our answer the shell has its prompt on the screen.
	promptDrawn = 20 * time.Millisecond
	maxEarly    = 32
)

// tracker pairs events with output and decides when each command is written.
// All of its state belongs to the goroutine of run.
type tracker struct {
	shell     Shell
	terminal  *terminal
	capture   *capture
	reason    string
	inbox     chan func()
	rehearsed *rehearsal
	// marking reports whether output is arriving, finding that out first if need be. Any goroutine may call it.
	marking func() bool

	ledger   *ledger // nil until the first shell says hello
	shells   map[int]*dialect
	commands []*command // not yet written for good, in the order they started
	early    []output   // arrived before the event that explains it
	dir      string     // the shell's, which we follow
	off      bool
	editorAt time.Time // when to look for a line editor; zero for never
	greeted  sync.Once
	problem  error
}

// dialect is what one of the terminal's shells has said about itself.
type dialect struct {
	name, eol string
	aliases   aliases
}

func newTracker(shell Shell, t *terminal, c *capture, reason string) *tracker {
	return &tracker{
		shell: shell, terminal: t, capture: c, reason: reason,
		inbox: make(chan func(), 256), shells: map[int]*dialect{},
		marking: func() bool { return t.mode == ModePTY },
	}
}

func (t *tracker) post(work func()) { t.inbox <- work }

// call runs work after everything posted so far, and reports whether it did in time.
func (t *tracker) call(work func()) bool {
	done, late := make(chan struct{}), time.After(callPatience)
	select {
	case t.inbox <- func() { defer close(done); work() }:
	case <-late:
		return false
	}
	select {
	case <-done:
		return true
	case <-late:
		return false
	}
}

func (t *tracker) run() {
	timer := time.NewTimer(0)
	for {
		t.step(timer.C)
		if next := t.nextWake(); next.IsZero() {
			timer.Stop()
		} else {
			timer.Reset(max(time.Until(next), time.Millisecond))
		}
	}
}

func (t *tracker) step(wake <-chan time.Time) {
	// The command that caused a panic would cause it again.
	defer survive(func(err error) { t.problem, t.commands = err, nil })
	select {
	case work := <-t.inbox:
		work()
	case out := <-t.capture.finished:
		t.deliver(out)
	case <-t.capture.editing:
		if t.editorAt.IsZero() {
			t.editorAt = time.Now().Add(editorPatience)
		}
	case <-wake:
	}
	t.advance(time.Now())
}

func (t *tracker) nextWake() time.Time {
	times := []time.Time{t.editorAt}
	if t.ledger != nil {
		times = append(times, t.ledger.saveAt)
	}
	for _, c := range t.commands {
		if times = append(times, c.writeAt); c.awaited {
			times = append(times, c.deadline)
		}
	}
	if times = slices.DeleteFunc(times, time.Time.IsZero); len(times) == 0 {
		return time.Time{}
	}
	return slices.MinFunc(times, time.Time.Compare)
}

func (t *tracker) deliver(out output) {
	if i := slices.IndexFunc(t.commands, func(c *command) bool { return c.key == out.key }); i >= 0 {
		t.commands[i].take(out)
	} else {
		t.early = append(t.early[max(len(t.early)-maxEarly, 0):], out)
	}
}

// advance writes whatever has become ready or due.
func (t *tracker) advance(now time.Time) {
	due := func(at time.Time) bool { return !at.IsZero() && !now.Before(at) }
	for len(t.capture.finished) > 0 {
		t.deliver(<-t.capture.finished)
	}
	if due(t.editorAt) {
		t.editorAt = time.Time{}
		t.dropInteractive()
	}
	var waiting []*command
	for _, c := range t.commands {
		if c.awaited && due(c.deadline) {
			// Its last line is by now the next prompt.
			out, _ := t.capture.soFar(c.key)
			out.text = out.text[:strings.LastIndexByte(out.text, '\n')+1]
			c.take(out)
		}
		complete := !c.running() && !c.awaited
		if complete && !c.echoed || due(c.writeAt) {
			// The journal's order is that of each command's first write.
			for _, earlier := range waiting {
				if earlier.written < 0 {
					t.checkpoint(earlier, now)
				}
			}
		}
		if complete && !c.echoed {
			c.removeEchoes()
			t.ledger.write(c.record)
		} else if waiting = append(waiting, c); due(c.writeAt) {
			t.checkpoint(c, now)
		}
		if prompt := c.prompt; complete && prompt != nil {
			c.prompt = nil
			t.terminal.reply(prompt.ask, t.ledger.hint(c.record)+t.greeting(prompt))
		}
	}
	t.commands = waiting
	if t.ledger != nil && due(t.ledger.saveAt) {
		t.ledger.save()
	}
}

// checkpoint journals a command that is not over, so that a crash keeps it.
func (t *tracker) checkpoint(c *command, now time.Time) {
	r := c.record
	c.writeAt = time.Time{}
	if !c.running() {
		r.Output, r.OmittedBytes = "", 0 // it may hold the echo of a hidden line
	} else if r.DurationMS = now.Sub(r.Started).Milliseconds(); c.awaited && c.kept {
		// The gaps grow with its age, so days of "tail -f" make a small journal.
		c.writeAt = now.Add(max(now.Sub(r.Started)/4, time.Second/2))
		if out, ok := t.capture.soFar(c.key); ok && t.capture.atLineEditor() == "" {
			r.Output, r.OmittedBytes = out.text, out.omitted
		}
	}
	if size := int64(len(r.Output)) + r.OmittedBytes; size != c.written || !c.running() {
		c.written = size
		t.ledger.write(r)
	}
}

// dropInteractive catches the remote shells and REPLs that no rule knows by
// name: in them typing comes back as output, out of reach of our rules.
func (t *tracker) dropInteractive() {
	key := t.capture.atLineEditor()
	if key == "" || t.ledger == nil || t.ledger.home.Config.Record.InteractiveOutput || !t.terminal.readsKeys() {
		return
	}
	for _, c := range t.commands {
		if c.key == key && c.running() {
			c.dropOutput()
		}
	}
}

// settle writes every command that has ended, waiting briefly for output on its way.
func (t *tracker) settle() {
	patience := time.After(callPatience / 4)
	for slices.ContainsFunc(t.commands, func(c *command) bool { return c.awaited && !c.running() }) && patience != nil {
		select {
		case out := <-t.capture.finished:
			t.deliver(out)
		case <-patience:
			patience = nil
		}
	}
	for _, c := range t.commands {
		c.echoed = false
	}
	t.advance(time.Now())
}

// finish ends the session and returns what starts its save.
func (t *tracker) finish(how ending) (save func()) {
	if t.ledger == nil {
		return nil
	}
	t.settle()
	now := time.Now()
	for _, c := range t.commands {
		if !c.running() {
			c.deadline = now
			continue
		}
		out, _ := t.capture.soFar(c.key)
		c.take(out)
		c.endWithShell(how, now)
	}
	t.advance(now)
	t.off = true
	return t.ledger.close()
}
