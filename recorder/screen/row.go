package screen

import (
	"slices"
	"unicode/utf8"
)

// wideTail fills the second cell of a double-width character.
const wideTail rune = -1

// maxAccents bounds the zero-width characters kept on one row.
const maxAccents = 2 * maxSize

type row struct {
	cells   []rune
	accents []accent // in the order of their columns
	wrapped bool     // the text runs on in the next row
}

// accent is a zero-width character drawn over a cell.
type accent struct {
	x int
	r rune
}

func (r *row) clear() { r.cells, r.accents, r.wrapped = r.cells[:0], r.accents[:0], false }

func (r *row) blank() bool {
	return !slices.ContainsFunc(r.cells, func(c rune) bool { return c != ' ' })
}

// span returns the cells from one column up to another, ready to be overwritten.
func (r *row) span(from, to int) []rune {
	for len(r.cells) < from {
		r.cells = append(r.cells, ' ')
	}
	if from < len(r.cells) {
		r.dropAccents(from, to)
		// Overwriting half of a wide character erases the other half.
		if from > 0 && r.cells[from] == wideTail {
			r.cells[from-1] = ' '
		}
		if to < len(r.cells) && r.cells[to] == wideTail {
			r.cells[to] = ' '
		}
	}
	if to > len(r.cells) {
		r.cells = slices.Grow(r.cells, to-len(r.cells))[:to]
	}
	return r.cells[from:to]
}

func (r *row) combine(x int, mark rune) {
	if x < 0 || x >= len(r.cells) || len(r.accents) >= maxAccents {
		return
	}
	at := len(r.accents)
	for at > 0 && r.accents[at-1].x > x {
		at--
	}
	r.accents = slices.Insert(r.accents, at, accent{x, mark})
}

func (r *row) dropAccents(from, to int) {
	r.accents = slices.DeleteFunc(r.accents, func(a accent) bool { return from <= a.x && a.x < to })
}

func (r *row) erase(from, to int) {
	if from < len(r.cells) {
		cells := r.span(from, min(to, len(r.cells)))
		for i := range cells {
			cells[i] = ' '
		}
	}
}

func (r *row) truncate(x int) {
	if x < len(r.cells) {
		r.span(x, len(r.cells))
		r.cells = r.cells[:x]
	}
}

func (r *row) insert(x, n, width int) {
	if x < len(r.cells) {
		r.cells = slices.Insert(r.cells, x, slices.Repeat([]rune{' '}, n)...)
		r.shiftAccents(x, n)
		r.truncate(width)
	}
}

func (r *row) remove(x, n int) {
	if n = min(n, len(r.cells)-x); n > 0 {
		r.span(x, x+n)
		r.cells = slices.Delete(r.cells, x, x+n)
		r.shiftAccents(x, -n)
	}
}

func (r *row) shiftAccents(from, by int) {
	for i := range r.accents {
		if r.accents[i].x >= from {
			r.accents[i].x += by
		}
	}
}

// appendTo adds the row's text, and a newline unless it runs on.
func (r *row) appendTo(text []byte) []byte {
	cells, accents := r.cells, r.accents
	for !r.wrapped && len(cells) > 0 && cells[len(cells)-1] == ' ' {
		cells = cells[:len(cells)-1]
	}
	var all rune
	start := len(text)
	text = slices.Grow(text, len(cells)+1)[:start+len(cells)]
	ascii := text[start:][:len(cells)]
	for x, c := range cells {
		ascii[x] = byte(c)
		all |= c
	}
	if uint32(all) >= utf8.RuneSelf || len(accents) > 0 {
		text = text[:start]
		for x, c := range cells {
			if c != wideTail {
				text = utf8.AppendRune(text, c)
			}
			for ; len(accents) > 0 && accents[0].x == x; accents = accents[1:] {
				text = utf8.AppendRune(text, accents[0].r)
			}
		}
	}
	if !r.wrapped {
		text = append(text, '\n')
	}
	return text
}
