package recorder

import (
	"bytes"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

type eventKind string

const (
	eventHello  eventKind = "hello"  // a shell has reached its first prompt
	eventStart  eventKind = "start"  // a line is about to run; with no text, a hidden one
	eventNote   eventKind = "note"   // a line was entered and nothing ran
	eventPrompt eventKind = "prompt" // the shell is about to prompt
	eventSync   eventKind = "sync"   // may marks still be written?
)

// maxEvent bounds one event. Longer fields are cut, far past what a record keeps.
const maxEvent = 1 << 20

// event is one message from a hook. On the pipe it is a run of NUL-ended
// fields: "<", the shell's pid, the kind, any "name=value", and ">". One that
// was torn is dropped at the next "<".
type event struct {
	kind      eventKind
	pid       int
	at        time.Time
	n         string // numbers the shell's commands
	ask       string // the key under which an answer is awaited
	status    *int   // of the command before
	typeahead bool   // input was waiting when that command ended
	cwd       string
	text      string // zsh: the line as typed
	expanded  string // zsh: the line with its aliases replaced
	history   string // bash: its new history entries
	shell     string
	eol       string // what zsh draws after output that does not end its line
	env       environment
	aliases   aliases // bash: all of them, when they have changed
}

// environment holds variables by name.
type environment map[string]string

func (e environment) get(name string) string { return e[name] }

func (e *event) set(field string) {
	name, value, _ := strings.Cut(field, "=")
	switch name {
	case "n":
		e.n = value
	case "ask":
		e.ask = value
	case "status":
		if status, err := strconv.Atoi(value); err == nil {
			e.status = &status
		}
	case "typeahead":
		e.typeahead = true
	case "cwd":
		e.cwd = value
	case "text":
		e.text = value
	case "expanded":
		e.expanded = value
	case "history":
		e.history = value
	case "shell":
		e.shell = value
	case "eol":
		e.eol = value
	case "env":
		name, value, _ = strings.Cut(value, "=")
		e.env[name] = value
	case "alias":
		if e.aliases == nil {
			e.aliases = aliases{}
		}
		name, value, _ = strings.Cut(value, "=")
		e.aliases[name] = value
	}
}

// eventReader parses the pipe as it arrives.
type eventReader struct {
	pipe    int // non-blocking
	deliver func(event)

	mu     sync.Mutex
	buf    [16 << 10]byte
	field  []byte
	fields []string // nil outside an event
	size   int
}

func (r *eventReader) run() {
	for await(r.pipe, unix.POLLIN) == nil {
		r.drain()
	}
}

// drain delivers every event that has been written so far.
func (r *eventReader) drain() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for n := len(r.buf); n == len(r.buf); {
		n, _ = unix.Read(r.pipe, r.buf[:])
		r.parse(r.buf[:max(n, 0)])
	}
}

func (r *eventReader) parse(data []byte) {
	for {
		part, rest, whole := bytes.Cut(data, []byte{0})
		r.field = append(r.field, part[:min(len(part), max(maxEvent-r.size-len(r.field), 1))]...)
		if !whole {
			return
		}
		field := string(r.field)
		data, r.field = rest, r.field[:0]
		switch {
		case field == "<":
			r.fields, r.size = []string{}, 0
		case field == ">":
			r.end()
		case r.fields != nil && r.size < maxEvent:
			r.fields, r.size = append(r.fields, field), r.size+len(field)+1
		}
	}
}

func (r *eventReader) end() {
	fields := r.fields
	if r.fields, r.size = nil, 0; len(fields) < 2 {
		return
	}
	e := event{kind: eventKind(fields[1]), at: time.Now().UTC().Truncate(time.Microsecond), env: environment{}}
	e.pid, _ = strconv.Atoi(fields[0])
	for _, field := range fields[2:] {
		e.set(field)
	}
	r.deliver(e)
}
