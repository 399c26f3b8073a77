package screen

import "github.com/charmbracelet/x/ansi"

const tabWidth = 8

func (s *Screen) print(r rune) {
	if !s.alternate && !s.titling {
		s.put(r)
	}
}

func (s *Screen) control(b byte) {
	if s.alternate {
		return
	}
	switch b {
	case '\n', '\v', '\f':
		s.titling = false
		s.lineFeed()
	case '\r':
		s.x = 0
	case '\b':
		if s.x == 0 && s.y > 0 && s.row(s.y-1).wrapped {
			s.moveTo(s.width-1, s.y-1)
		} else {
			s.x = max(s.x-1, 0)
		}
	case '\t':
		s.x = max(s.x, min((s.x/tabWidth+1)*tabWidth, s.width-1))
	}
}

func (s *Screen) escape(cmd ansi.Cmd) {
	s.titling = cmd == 'k'
	if s.alternate && cmd != 'c' {
		return
	}
	switch cmd {
	case '7':
		s.savedX, s.savedY = s.x, s.y
	case '8':
		s.moveTo(s.savedX, s.savedY)
	case 'D':
		s.lineFeed()
	case 'E':
		s.x = 0
		s.lineFeed()
	case 'M':
		if s.y == s.top {
			s.insertRows(s.top, 1)
		} else {
			s.moveTo(s.x, s.y-1)
		}
	case 'c':
		s.alternate = false
		s.clear()
		s.home()
	}
}

func (s *Screen) csi(cmd ansi.Cmd, params ansi.Params) {
	if cmd.Prefix() == '?' && (cmd.Final() == 'h' || cmd.Final() == 'l') {
		params.ForEach(0, func(_, mode int, _ bool) { s.setMode(mode, cmd.Final() == 'h') })
		return
	}
	if s.alternate || cmd == 'm' {
		return
	}
	first, _, _ := params.Param(0, 0)
	second, _, _ := params.Param(1, 0)
	n := min(max(first, 1), maxSize)
	switch cmd {
	case 'A':
		s.moveTo(s.x, s.y-n)
	case 'B', 'e':
		s.moveTo(s.x, s.y+n)
	case 'C', 'a':
		s.moveTo(s.x+n, s.y)
	case 'D':
		s.moveTo(s.x-n, s.y)
	case 'E':
		s.moveTo(0, s.y+n)
	case 'F':
		s.moveTo(0, s.y-n)
	case 'G', '`':
		s.moveTo(n-1, s.y)
	case 'd':
		s.moveTo(s.x, n-1)
	case 'H', 'f':
		s.moveTo(second-1, n-1)
	case 's':
		s.escape('7')
	case 'u':
		s.escape('8')
	case 'r':
		s.setRegion(first, second)
	case 'h', 'l':
		if first == 4 {
			s.inserting = cmd == 'h'
		}
	default:
		s.edit(cmd, first, n)
	}
}

// edit carries out the sequences that change text and leave the cursor alone.
func (s *Screen) edit(cmd ansi.Cmd, which, n int) {
	row := s.row(s.y)
	switch cmd {
	case 'J':
		s.eraseDisplay(which)
	case 'K':
		s.eraseLine(which)
	case 'X':
		row.erase(s.x, s.x+n)
	case 'P':
		row.remove(s.x, n)
	case '@':
		row.insert(s.x, n, s.width)
	case 'L':
		s.insertRows(s.y, n)
	case 'M':
		s.deleteRows(s.y, n)
	case 'S':
		for range min(n, s.height) {
			s.scroll()
		}
	case 'T':
		s.insertRows(s.top, n)
	case 'b':
		if s.x > 0 && s.x <= len(row.cells) {
			for range min(n, s.width-s.x) {
				s.put(row.cells[s.x-1])
			}
		}
	}
}

func (s *Screen) setMode(mode int, on bool) {
	switch mode {
	case 7:
		s.noWrap = !on
	case 47, 1047, 1049:
		s.alternate = on
	case 2004:
		s.pasting = on
	}
}

func (s *Screen) eraseLine(which int) {
	switch row := s.row(s.y); {
	case which == 2, which == 0 && s.x == 0:
		row.clear()
		if s.y > 0 {
			s.row(s.y - 1).wrapped = false // what is drawn here next is a line of its own
		}
	case which == 0:
		row.truncate(s.x)
		row.wrapped = row.wrapped && s.x >= s.width
	case which == 1:
		row.erase(0, s.x+1)
	}
}

func (s *Screen) eraseDisplay(which int) {
	switch {
	case which == 2, which == 0 && s.x == 0 && s.y == 0:
		s.clear()
	case which == 0:
		s.eraseLine(0)
		for y := s.y + 1; y < s.height; y++ {
			s.row(y).clear()
		}
	case which == 1:
		s.eraseLine(1)
		for y := range s.y {
			s.row(y).clear()
		}
	case which == 3:
		s.history.reset()
	}
}
