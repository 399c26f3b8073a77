package recorder

import (
	"bytes"
	"sync"

	"shellmem/recorder/screen"
)

// maxMark bounds what is held back while waiting for the end of a mark.
const maxMark = 64

// output is what one command printed.
type output struct {
	key     string
	text    string
	omitted int64
}

// renderer is the part of [screen.Screen] that capture uses.
type renderer interface {
	Reset(width, height int)
	Resize(width, height int)
	Write(p []byte)
	Editing() bool
	Text() (text string, omitted int64)
}

// capture renders the stream between a command's two marks. A mark is
//
//	ESC ] 7717 ; TOKEN ; ± PID . N BEL
//
// with + before the output and - after it. It holds no text, so nothing is
// given away if one goes astray.
type capture struct {
	prefix []byte
	size   func() (width, height int)
	held   []byte // the start of what may be a mark

	// Neither channel is ever waited on: the terminal comes first.
	finished chan output
	editing  chan struct{} // a line editor may have appeared

	mu     sync.Mutex
	screen renderer
	open   string // the key of the command being rendered
	broken error
}

func newCapture(token string, size func() (int, int)) *capture {
	return &capture{
		prefix: []byte("\x1b]7717;" + token + ";"), size: size, screen: screen.New(0, 0),
		finished: make(chan output, 128), editing: make(chan struct{}, 1),
	}
}

// scan hands p, less our marks, to forward and then to the screen.
func (c *capture) scan(p []byte, forward func([]byte)) {
	if len(c.held) > 0 {
		p, c.held = append(c.held, p...), nil
	}
	pass := func(text []byte) {
		if len(text) > 0 {
			forward(text)
			c.guarded(func() { c.render(text) })
		}
	}
	for {
		before, after, found := bytes.Cut(p, c.prefix)
		if !found {
			break
		}
		mark, _, whole := bytes.Cut(after[:min(len(after), maxMark)], []byte{'\a'})
		switch {
		case whole:
			pass(before)
			c.guarded(func() { c.mark(string(mark)) })
			p = p[len(before)+len(c.prefix)+len(mark)+1:]
		case len(after) < maxMark:
			pass(before)
			c.held = bytes.Clone(p[len(before):])
			return
		default: // torn by a flush of the terminal
			pass(before)
			p = after
		}
	}
	cut := len(p)
	from := max(len(p)-len(c.prefix), 0)
	if i := bytes.LastIndexByte(p[from:], c.prefix[0]); i >= 0 && bytes.HasPrefix(c.prefix, p[from+i:]) {
		cut = from + i
		c.held = bytes.Clone(p[cut:])
	}
	pass(p[:cut])
}

// guarded runs work on the screen. After a panic the stream is only relayed.
func (c *capture) guarded(work func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer survive(func(err error) { c.broken = err })
	if c.broken == nil {
		work()
	}
}

func (c *capture) render(text []byte) {
	if c.open == "" {
		return
	}
	c.screen.Write(text)
	if c.screen.Editing() {
		offer(c.editing, struct{}{})
	}
}

func (c *capture) mark(mark string) {
	if c.open != "" {
		// Closed by any other mark, it has a prompt in it, and whatever was typed there.
		out := output{key: c.open}
		if mark == "-"+c.open {
			out.text, out.omitted = c.screen.Text()
		}
		offer(c.finished, out)
		c.open = ""
	}
	if len(mark) > 1 && mark[0] == '+' {
		c.open = mark[1:]
		c.screen.Reset(c.size())
	}
}

// soFar returns what the command has printed, if it is the one being rendered.
func (c *capture) soFar(key string) (out output, ok bool) {
	c.guarded(func() {
		if ok = c.open == key; ok {
			out.text, out.omitted = c.screen.Text()
		}
	})
	return out, ok
}

// atLineEditor returns the key of the command that shows a line editor now, or "".
func (c *capture) atLineEditor() (key string) {
	c.guarded(func() {
		if c.screen.Editing() {
			key = c.open
		}
	})
	return key
}

func (c *capture) resize() { c.guarded(func() { c.screen.Resize(c.size()) }) }

func (c *capture) problem() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.broken
}

func offer[T output | struct{}](to chan<- T, value T) {
	select {
	case to <- value:
	default:
	}
}
