package passage

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// htmlLines returns the text that a browser would show, on the lines of its source.
func htmlLines(source string) []line {
	var page htmlPage
	tokens := html.NewTokenizer(strings.NewReader(source))
	for number, hidden := 1, 0; ; {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			page.endBlock()
			return page.lines
		}
		// Reading a token's text or name overwrites its source.
		next := number + bytes.Count(tokens.Raw(), []byte{'\n'})
		if kind == html.TextToken && hidden == 0 {
			for i, text := range strings.Split(string(tokens.Text()), "\n") {
				page.write(min(number+i, next), text)
			}
		}
		name, _ := tokens.TagName()
		switch tag := atom.Lookup(name); tag {
		case atom.Script, atom.Style, atom.Template, atom.Svg, atom.Nav:
			switch kind {
			case html.StartTagToken:
				hidden++
			case html.EndTagToken:
				hidden = max(hidden-1, 0)
			}
		case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Title:
			if page.endBlock(); kind == html.StartTagToken && tag == atom.Title {
				page.level = 1
			} else if kind == html.StartTagToken {
				page.level = int(name[1] - '0')
			}
		case atom.P, atom.Div, atom.Li, atom.Tr, atom.Pre, atom.Dt, atom.Dd, atom.Section, atom.Article, atom.Blockquote, atom.Table:
			page.endBlock()
		case atom.Br, atom.Td, atom.Th, atom.Hr, atom.Option:
			page.write(number, " ")
		}
		number = next
	}
}

type htmlPage struct {
	lines   []line
	block   int // where the current one starts in lines
	level   int
	number  int
	pending strings.Builder
}

func (p *htmlPage) write(number int, text string) {
	if number != p.number {
		p.endLine()
	}
	p.number = number
	p.pending.WriteString(text)
}

func (p *htmlPage) endLine() {
	if text := strings.Join(strings.Fields(p.pending.String()), " "); text != "" {
		p.lines = append(p.lines, line{number: p.number, text: text + " ", starts: len(p.lines) == p.block})
	}
	p.pending.Reset()
}

func (p *htmlPage) endBlock() {
	if p.endLine(); p.level > 0 && p.block < len(p.lines) {
		var heading strings.Builder
		for _, l := range p.lines[p.block:] {
			heading.WriteString(l.text)
		}
		p.lines[p.block].level, p.lines[p.block].heading = p.level, strings.TrimSpace(heading.String())
	}
	p.block, p.level = len(p.lines), 0
}
