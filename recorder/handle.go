package recorder

import (
	"os"
	"slices"
	"strings"
	"time"

	"shellmem/internal/privacy"
	"shellmem/internal/process"
	"shellmem/internal/session"
	"shellmem/internal/ui"
)

// handle applies one event from a hook.
func (t *tracker) handle(e event) {
	if e.kind == eventHello {
		t.hello(e)
	}
	shell := t.shells[e.pid]
	if shell == nil {
		t.terminal.reply(e.ask, "")
		return
	}
	if e.aliases != nil {
		shell.aliases = e.aliases
	}
	switch e.kind {
	case eventStart:
		t.endCurrent(e)
		t.begin(e, shell)
	case eventNote:
		for _, line := range e.lines() {
			if isComment(line) {
				t.add(e, shell, line)
			}
		}
	case eventPrompt:
		t.prompt(e)
	case eventSync:
		t.marking()
		t.terminal.reply(e.ask, "")
	}
}

func (t *tracker) hello(e event) {
	if t.ledger == nil {
		if t.ledger, t.problem = newLedger(t.terminal, e.env, t.shell.Advise, t.rehearsed); t.problem != nil {
			return
		}
	}
	t.endCurrent(e) // after exec, this pid is a new shell
	t.dropRunningOutput()
	t.shells[e.pid] = &dialect{name: e.shell, eol: strings.TrimSpace(ui.Clean(e.eol))}
}

// dropRunningOutput is for a command that has turned out to hold a shell.
func (t *tracker) dropRunningOutput() {
	for _, c := range t.commands {
		if c.running() {
			c.dropOutput()
		}
	}
}

// endCurrent ends the shell's running command, if it has one, and returns it.
func (t *tracker) endCurrent(e event) *command {
	i := slices.IndexFunc(t.commands, func(c *command) bool { return c.pid == e.pid && c.running() })
	if i < 0 {
		return nil
	}
	current := t.commands[i]
	current.end(session.Finished, e.status, e.at)
	if e.kind == eventHello {
		current.dropOutput()
	}
	// Shells started by it are gone too, and their last commands reached no prompt.
	for _, c := range t.commands[i+1:] {
		if c.running() && c.pid != e.pid {
			c.dropOutput()
			c.endWithShell(ending{}, e.at)
		}
	}
	return current
}

func (t *tracker) begin(e event, shell *dialect) {
	lines, typed := e.lines(), ""
	for i, line := range lines {
		// Pasted comments reach the history along with the command below them.
		if last := i == len(lines)-1; last && !isComment(line) && !strings.HasPrefix(line, " ") {
			typed = line
		} else if !isComment(line) {
			continue
		}
		t.add(e, shell, line)
	}
	for _, c := range t.commands {
		c.sawLater(typed)
	}
}

func (t *tracker) add(e event, shell *dialect, line string) {
	if t.off {
		return
	}
	c := &command{pid: e.pid, eol: shell.eol, written: -1, writeAt: e.at.Add(firstWrite)}
	c.record = session.Record{
		ID: session.NewID(), Kind: session.KindCommand, Author: session.User, Shell: shell.name,
		Cwd: e.cwd, Command: line, Started: e.at, State: session.Running,
	}
	if isComment(line) {
		c.end(session.Finished, new(0), e.at)
	} else if expanded := shell.aliases.expand(line); expanded != line {
		c.record.Expanded = expanded
	} else if differs(line, e.expanded) {
		c.record.Expanded = e.expanded
	}
	verdict := t.ledger.admit(&c.record, e.env)
	if verdict == privacy.Drop {
		return
	}
	if c.running() {
		c.key = commandKey(e.pid, e.n)
		// Output that will not be kept is still read, to learn the secrets in it.
		c.kept, c.awaited = verdict == privacy.Keep, t.capture.problem() == nil && t.marking()
		if i := slices.IndexFunc(t.early, func(out output) bool { return out.key == c.key }); i >= 0 {
			c.take(t.early[i])
			t.early = t.early[i+1:]
		}
	}
	t.commands = append(t.commands, c)
}

func (t *tracker) prompt(e event) {
	// A terminal that asks where its process is must hear of the shell's
	// directory; and the one we started in must not be kept from unmounting.
	t.follow(e.cwd)
	ended := t.endCurrent(e)
	for _, c := range t.commands {
		c.echoed = e.typeahead && (c.echoed || c == ended && (c.awaited || c.record.Output != ""))
	}
	if ended != nil && ended.record.Failed() && e.ask != "" {
		ended.prompt = &e // answered once its output is in
		return
	}
	if e.ask != "" {
		t.terminal.reply(e.ask, t.greeting(&e))
		t.greeted.Do(func() { time.AfterFunc(promptDrawn, t.afterFirstPrompt) })
	}
}

// afterFirstPrompt does, on a goroutine of its own, what the person need not wait for.
func (t *tracker) afterFirstPrompt() {
	defer survive(func(error) {})
	process.ShedCode() // before the rest adds to the peak; only pty mode has had time to do so already
	t.marking()
	t.terminal.sweep()
	slim()
}

func (t *tracker) greeting(e *event) string {
	if t.off {
		return ""
	}
	return t.ledger.greeting(e.cwd)
}

func (t *tracker) follow(dir string) {
	if t.terminal.mode == ModePTY && dir != t.dir && os.Chdir(dir) == nil {
		t.dir = dir
		tellHook(dir)
	}
}
