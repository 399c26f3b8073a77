package screen

import (
	"bytes"
	"encoding/binary"
)

// backlogSize is how much text without escapes is gathered before it is
// rendered: enough that most of it would only scroll by.
const backlogSize = 48 << 10

var lineEnd = []byte("\r\n")

// catchUp renders the backlog. Plain lines that a whole screen of later ones
// would push off go straight to the history, which is what makes "cat" cheap.
func (s *Screen) catchUp() {
	rest := s.backlog
	s.backlog = s.backlog[:0]
	// A screenful brings the cursor to the start of a new last row, if anything will.
	for range s.height {
		if end := bytes.IndexByte(rest, '\n'); end >= 0 {
			s.render(rest[:end+1])
			rest = rest[end+1:]
		}
	}
	if flood := s.scrollingBy(rest); len(flood) > 0 {
		for range s.height - 1 {
			s.scroll()
		}
		s.y = 0
		for line := range bytes.Lines(flood) {
			s.history.addLine(bytes.TrimRight(line[:len(line)-len(lineEnd)], " "))
		}
		rest = rest[len(flood):]
	}
	s.render(rest)
}

// scrollingBy returns the plain lines at the start of p that need no drawing.
func (s *Screen) scrollingBy(p []byte) []byte {
	if !s.atRest() || s.x != 0 || s.y != s.height-1 || len(s.row(s.y).cells) > 0 || s.row(s.y-1).wrapped ||
		s.top != 0 || s.bottom != s.y || s.noWrap || s.inserting {
		return nil
	}
	end := 0
	for {
		n := printable(p[end:])
		if !bytes.HasPrefix(p[end+n:], lineEnd) {
			break
		}
		end += n + len(lineEnd)
	}
	for range s.height {
		end = bytes.LastIndexByte(p[:max(end-1, 0)], '\n') + 1
	}
	return p[:end]
}

// printable counts the printable ASCII at the start of p, eight bytes at a time.
func printable(p []byte) (n int) {
	const each, high = 0x0101010101010101, 0x8080808080808080
	for ; n+8 <= len(p); n += 8 {
		// A byte below a space borrows, and one above a tilde carries, into its high bit.
		if word := binary.LittleEndian.Uint64(p[n:]); (word|(word-' '*each)|(word+each))&high != 0 {
			break
		}
	}
	for n < len(p) && ' ' <= p[n] && p[n] <= '~' {
		n++
	}
	return n
}
