package brief

import (
	"cmp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"shellmem/internal/ui"
)

const (
	labelWidth = 12
	// Below this width a label gets a line of its own.
	narrow = 50
)

// Terminal writes the briefing for a person, wrapped to width.
func (b *Briefing) Terminal(styles ui.Styles, width int) string {
	page := page{styles: styles, width: width}
	if b.title != nil {
		page.wrap("", styles.Bold(b.title[:1].terminal(styles))+b.title[1:].terminal(styles))
	}
	inSession := true
	for _, s := range b.sections {
		shown := s.shown()
		if len(shown) == 0 {
			continue
		}
		if s.heading != nil || inSession {
			page.WriteByte('\n')
		}
		if inSession = s.heading != nil; inSession {
			page.wrap("", styles.Bold(s.name)+" "+s.heading.terminal(styles))
		}
		page.items(shown, label{text: s.name})
	}
	if closing := cmp.Or(b.leftOut(), b.hint); closing != "" {
		page.WriteByte('\n')
		page.wrap("", styles.Faint(closing))
	}
	return page.String()
}

type page struct {
	strings.Builder
	styles ui.Styles
	width  int
}

func (p *page) items(items []*item, usual label) {
	indent := strings.Repeat(" ", labelWidth)
	if p.width < narrow {
		indent = "  "
	}
	var last label
	for i := 0; i < len(items); i++ {
		it, margin := items[i], indent
		text := it.text.terminal(p.styles)
		for it.label.joined && i+1 < len(items) && items[i+1].label == it.label {
			longer := text + p.styles.Faint(" · ") + items[i+1].text.terminal(p.styles)
			if ansi.StringWidth(longer) > p.width-len(indent) {
				break
			}
			text, i = longer, i+1
		}
		if l := cmp.Or(it.label, usual); l != last {
			if last = l; p.width < narrow {
				p.WriteString(l.paint(p.styles) + "\n")
			} else {
				margin = l.paint(p.styles) + indent[min(len(l.text), labelWidth-1):]
			}
		}
		p.wrap(margin, text)
		if it.under != nil {
			p.wrap(indent, p.styles.Good("→ ")+it.under.terminal(p.styles))
		}
	}
}

// wrap writes text beside margin. Further lines hang, so that they are not
// taken for items.
func (p *page) wrap(margin, text string) {
	const hang = 2
	p.WriteString(margin)
	start := ansi.StringWidth(margin)
	if start+ansi.StringWidth(text) <= p.width {
		p.WriteString(text + "\n")
		return
	}
	// Not ansi.Wrap, which also breaks at the hyphens in flags and names.
	column, room := start, max(p.width-start-hang, 2)
	for word := range strings.FieldsSeq(text) {
		for part := range strings.SplitSeq(ansi.Hardwrap(word, room, true), "\n") {
			width := ansi.StringWidth(part)
			if column > start && column+1+width > p.width {
				column = start + hang
				p.WriteString("\n" + strings.Repeat(" ", column))
			} else if column > start {
				column++
				p.WriteByte(' ')
			}
			p.WriteString(part)
			column += width
		}
	}
	p.WriteByte('\n')
}

func (l label) paint(styles ui.Styles) string {
	return [...]func(string) string{neutral: styles.Label, good: styles.Good, bad: styles.Bad, urgent: styles.Warn}[l.tone](l.text)
}

func (p phrase) terminal(styles ui.Styles) string {
	var out strings.Builder
	for _, s := range p {
		switch s.voice {
		case ours:
			out.WriteString(s.text)
		case aside:
			out.WriteString(styles.Faint(s.text))
		case typed:
			out.WriteString(styles.Bold(ui.Line(s.text, 0)))
		case stated, recorded:
			out.WriteString(ui.Line(s.text, 0))
		}
	}
	return out.String()
}
