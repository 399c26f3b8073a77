package markdown

import "strings"

// Span is a stretch of a line: the content of a code span, or the text between two.
type Span struct {
	Text string
	Code bool
}

// AppendSpans splits a line at its code spans and undoes the escapes outside them.
func AppendSpans(spans []Span, line string) []Span {
	var unescaped []byte // the text before from, if it had escapes
	from := 0
	flush := func(to int) {
		if text := string(unescaped) + line[from:to]; text != "" {
			spans, unescaped = append(spans, Span{Text: text}), nil
		}
	}
	for at := 0; at < len(line); at++ {
		switch {
		case line[at] == '\\' && at+1 < len(line) && isPunct(line[at+1]):
			unescaped, from = append(unescaped, line[from:at]...), at+1
			at++
		case line[at] == '`':
			width := ticksAt(line, at)
			if end := closingTicks(line, at+width, width); end >= 0 {
				code := line[at+width : end]
				if strings.TrimSpace(code) != "" && code[0] == ' ' && code[len(code)-1] == ' ' {
					code = code[1 : len(code)-1]
				}
				flush(at)
				spans, at, from = append(spans, Span{Text: code, Code: true}), end, end+width
			}
			at += width - 1
		}
	}
	flush(len(line))
	return spans
}

func ticksAt(line string, at int) int {
	n := 0
	for at+n < len(line) && line[at+n] == '`' {
		n++
	}
	return n
}

func closingTicks(line string, at, width int) int {
	for ; at < len(line); at++ {
		run := ticksAt(line, at)
		if run == width {
			return at
		}
		at += run
	}
	return -1
}

// Plain is the reverse of [Text], [Inline] and [Code]. Other markup is left as it is.
func Plain(line string) string {
	if strings.IndexByte(line, '\\') < 0 && strings.IndexByte(line, '`') < 0 {
		return line
	}
	spans := AppendSpans(make([]Span, 0, 8), line)
	if len(spans) == 1 {
		return spans[0].Text
	}
	var b strings.Builder
	b.Grow(len(line))
	for _, s := range spans {
		b.WriteString(s.Text)
	}
	return b.String()
}

// Cells is the reverse of [Row]. The outer pipes may be missing.
func Cells(row string) []string {
	row = strings.TrimPrefix(strings.TrimSpace(row), "|")
	cells := make([]string, 0, 4)
	from := 0
	for at := 0; at <= len(row); at++ {
		if at == len(row) && from < at || at < len(row) && row[at] == '|' && (at == 0 || row[at-1] != '\\') {
			cells = append(cells, strings.ReplaceAll(strings.TrimSpace(row[from:at]), `\|`, "|"))
			from = at + 1
		}
	}
	return cells
}
