package screen

import (
	"cmp"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// maxSize bounds the rows and columns, whatever a terminal claims to have.
const maxSize = 1000

// grid is the part of the output that the cursor can still reach.
type grid struct {
	width, height  int
	rows           []row // a ring, so that scrolling moves no text
	first          int
	x, y           int // x is width when the next character will wrap
	savedX, savedY int
	top, bottom    int // the scrolling region
	noWrap         bool
	inserting      bool
	history        history
}

func (g *grid) reset(width, height int) {
	for i := range g.rows {
		g.rows[i].clear()
	}
	g.history.reset()
	g.home()
	g.resize(width, height)
}

func (g *grid) home() {
	g.x, g.y, g.savedX, g.savedY = 0, 0, 0, 0
	g.top, g.bottom = 0, g.height-1
	g.noWrap, g.inserting = false, false
}

func (g *grid) resize(width, height int) {
	g.width = min(max(cmp.Or(width, 80), 2), maxSize)
	g.x = min(g.x, g.width)
	if height = min(max(cmp.Or(height, 24), 2), maxSize); height == g.height {
		return
	}
	for g.top, g.bottom = 0, g.height-1; g.y >= height; g.y-- {
		g.scroll()
	}
	rows := make([]row, height)
	for y := range min(height, g.height) {
		rows[y] = *g.row(y)
	}
	g.rows, g.first, g.height, g.bottom = rows, 0, height, height-1
}

func (g *grid) row(y int) *row {
	if y += g.first; y >= g.height {
		y -= g.height
	}
	return &g.rows[y]
}

func (g *grid) moveTo(x, y int) {
	g.x, g.y = min(max(x, 0), g.width-1), min(max(y, 0), g.height-1)
}

func (g *grid) setRegion(top, bottom int) {
	top, bottom = max(top, 1)-1, min(cmp.Or(bottom, g.height), g.height)-1
	if top < bottom {
		g.top, g.bottom, g.x, g.y = top, bottom, 0, 0
	}
}

func (g *grid) putASCII(text []byte) {
	for len(text) > 0 {
		g.makeRoom(1)
		n := min(len(text), g.width-g.x)
		cells := g.claim(n)[:n]
		for i, b := range text[:n] {
			cells[i] = rune(b)
		}
		text = text[n:]
	}
}

func (g *grid) put(r rune) {
	if unicode.IsControl(r) || r < 0 {
		return
	}
	n := (&runewidth.Condition{StrictEmojiNeutral: true}).RuneWidth(r)
	if n == 0 {
		g.row(g.y).combine(g.x-1, r)
		return
	}
	g.makeRoom(n)
	cells := g.claim(n)
	cells[n-1], cells[0] = wideTail, r
}

func (g *grid) makeRoom(n int) {
	switch {
	case g.x+n <= g.width:
	case g.noWrap:
		g.x = g.width - n
	default:
		g.row(g.y).wrapped = true
		g.x = 0
		g.lineFeed()
	}
}

// claim returns the n cells at the cursor for overwriting, and moves past them.
func (g *grid) claim(n int) []rune {
	row := g.row(g.y)
	if g.inserting {
		row.insert(g.x, n, g.width)
	}
	g.x += n
	return row.span(g.x-n, g.x)
}

func (g *grid) lineFeed() {
	if g.y == g.bottom {
		g.scroll()
	} else if g.y < g.height-1 {
		g.y++
	}
}

func (g *grid) scroll() {
	g.history.add(g.row(g.top))
	if g.top > 0 || g.bottom < g.height-1 {
		g.deleteRows(g.top, 1)
		return
	}
	g.row(0).clear()
	if g.first++; g.first == g.height {
		g.first = 0
	}
}

func (g *grid) deleteRows(at, n int) {
	for y := at; y <= g.bottom; y++ {
		if y+n <= g.bottom {
			*g.row(y), *g.row(y + n) = *g.row(y + n), *g.row(y)
		} else {
			g.row(y).clear()
		}
	}
}

func (g *grid) insertRows(at, n int) {
	for y := g.bottom; y >= at; y-- {
		if y-n >= at {
			*g.row(y), *g.row(y - n) = *g.row(y - n), *g.row(y)
		} else {
			g.row(y).clear()
		}
	}
}

// clear moves what is shown into the history, as most terminals do.
func (g *grid) clear() {
	used := g.height
	for used > 0 && len(g.row(used-1).cells) == 0 {
		used--
	}
	for y := range g.height {
		if y < used {
			g.history.add(g.row(y))
		}
		g.row(y).clear()
	}
}

// used counts the rows down to the last that shows anything.
func (g *grid) used() int {
	n := g.height
	for n > 0 && g.row(n-1).blank() {
		n--
	}
	return n
}
