// Package screen turns terminal output into the text that it finally showed.
//
// It models as much of a terminal as line-oriented programs use: progress bars
// collapse, wrapped lines are joined, and whatever is drawn on the alternate
// screen is left out. Memory does not grow with the output.
package screen

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/parser"
)

// Screen renders one command's output. It is not safe for concurrent use.
type Screen struct {
	grid
	parser  *ansi.Parser
	backlog []byte // written, and not yet rendered
	// alternate is set while a full-screen program draws.
	alternate bool
	// pasting is set while a program has asked for bracketed paste.
	pasting bool
	// titling is set inside ESC k, the window title of tmux and GNU screen.
	titling bool
}

// New returns an empty screen.
func New(width, height int) *Screen {
	s := &Screen{parser: new(ansi.Parser)}
	s.parser.SetParamsSize(parser.MaxParamsSize)
	s.parser.SetDataSize(1) // titles, images and other strings are not text
	s.parser.SetHandler(ansi.Handler{Print: s.print, Execute: s.control, HandleCsi: s.csi, HandleEsc: s.escape})
	s.Reset(width, height)
	return s
}

// Reset empties the screen, keeping its buffers.
func (s *Screen) Reset(width, height int) {
	s.parser.Reset()
	s.backlog = s.backlog[:0]
	s.alternate, s.pasting, s.titling = false, false, false
	s.reset(width, height)
}

// Write renders p. Sequences and characters may be split between calls.
func (s *Screen) Write(p []byte) {
	if !s.atRest() || bytes.IndexByte(p, ansi.ESC) >= 0 {
		s.catchUp()
		s.render(p)
	} else if s.backlog = append(s.backlog, p...); len(s.backlog) >= backlogSize {
		s.catchUp()
	}
}

// Resize follows the terminal. Zero means that it has not said.
func (s *Screen) Resize(width, height int) {
	s.catchUp()
	s.resize(width, height)
}

// atRest reports whether the next character would be drawn on the main screen.
func (s *Screen) atRest() bool {
	return s.parser.State() == parser.GroundState && !s.alternate && !s.titling
}

func (s *Screen) render(p []byte) {
	for len(p) > 0 {
		state := s.parser.State()
		if s.atRest() {
			if p = p[s.plain(p):]; len(p) == 0 {
				return
			}
		}
		// The parser takes 0x9C for the end of a string, even inside "Ü".
		if p[0] < 0x80 || state == parser.GroundState && p[0] >= 0xC2 || state == parser.Utf8State {
			s.parser.Advance(p[0])
		}
		p = p[1:]
	}
}

// plain renders the start of p for as long as it is whole characters, line ends
// and colours. That is nearly all output, and the parser is ten times slower.
// It returns how much it took.
func (s *Screen) plain(p []byte) int {
	for at := 0; ; {
		from := at
		at += printable(p[at:])
		s.putASCII(p[from:at])
		size := 1
		switch {
		case at == len(p):
			return at
		case p[at] == '\r':
			s.x = 0
		case p[at] == '\n':
			s.lineFeed()
		case p[at] == ansi.ESC:
			if size = colourLength(p[at:]); size == 0 {
				return at
			}
		default:
			var r rune
			if r, size = utf8.DecodeRune(p[at:]); size == 1 {
				return at
			}
			s.put(r)
		}
		at += size
	}
}

// colourLength is the length of the SGR sequence that p starts with, or 0.
func colourLength(p []byte) int {
	n := len("\x1b[")
	for n < len(p) && '0' <= p[n] && p[n] <= ';' {
		n++
	}
	if n < len(p) && p[1] == '[' && p[n] == 'm' {
		return n + 1
	}
	return 0
}

// Editing reports whether a line editor seems to be waiting on the main
// screen, as the prompt of a shell or REPL does.
func (s *Screen) Editing() bool { return s.pasting && !s.alternate }

// Text returns what is shown and what scrolled away, with a session.Gap line
// in place of the middle of long output, and the size of that gap.
func (s *Screen) Text() (text string, omitted int64) {
	s.catchUp()
	last := s.used() - 1
	var visible []byte
	for y := 0; y <= last; y++ {
		visible = s.row(y).appendTo(visible)
	}
	text, omitted = s.history.text(visible)
	// The line that the cursor is still on has not been ended.
	if s.y <= last || last >= 0 && s.row(last).wrapped {
		return strings.TrimRight(text, " \n"), omitted
	}
	return text, omitted
}
