package about

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"shellmem/internal/home"
	"shellmem/internal/markdown"
	"shellmem/internal/search"
	"shellmem/internal/ui"
)

// longest is the most columns of one text, however it is laid out.
const longest = 400

func (s Section) title() string {
	switch s {
	case Summary:
		return "Summary, by the model"
	case Fixes:
		return "Known fixes"
	case References:
		return "References"
	case Tasks:
		return "Open tasks"
	}
	return "Timeline"
}

func (l *Line) day() string { return l.Date.Local().Format(time.DateOnly) }

// origin is how a line is marked.
func (l *Line) origin() string {
	switch l.Kind {
	case search.Memory:
		return "hot"
	case search.Archive:
		return "archive"
	case search.KB:
		return "knowledge base"
	}
	return "recording"
}

func (l *Line) cite(h *home.Home) string {
	return (&search.Hit{Kind: l.Kind, Source: l.Source, Line: l.Line}).Cite(h)
}

// each calls write with every line, and what goes in front of it: its number
// if a summary cites lines, and its date in the timeline.
func (a *Answer) each(heading func(title string), write func(lead string, l Line)) {
	var section Section
	for i, l := range slices.Concat(a.Summary, a.Lines) {
		if l.Section != section {
			section = l.Section
			heading(section.title())
		}
		var lead string
		if len(a.Summary) > 0 && section != Summary {
			lead = fmt.Sprintf("(%d) ", i+1-len(a.Summary))
		}
		if section == Timeline {
			lead += l.day() + " "
		}
		for _, n := range l.Cites {
			l.Text += fmt.Sprintf(" (%d)", n)
		}
		write(lead, l)
	}
}

func (a *Answer) more() string {
	return ui.Count(a.Left, "more line") + " matched; search lists them"
}

// Markdown writes the answer so that recorded text stays text.
func (a *Answer) Markdown(h *home.Home) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# About %s\n", markdown.Inline(ui.Line(a.Topic, longest)))
	if len(a.Lines) == 0 {
		b.WriteString("\nNothing is known about it.\n")
	}
	a.each(func(title string) { fmt.Fprintf(&b, "\n## %s\n\n", title) }, func(lead string, l Line) {
		quote := markdown.Inline
		if l.isCommand {
			quote = markdown.Code
		}
		b.WriteString("- " + lead + quote(ui.Line(l.Text, longest)))
		for _, detail := range l.Details {
			b.WriteString(" — " + markdown.Inline(ui.Line(detail, longest)))
		}
		if l.Section != Summary {
			fmt.Fprintf(&b, " (%s)", joined(l.origin(), markdown.Inline(ui.Line(l.Project, 0)), markdown.Code(l.cite(h))))
		}
		b.WriteByte('\n')
	})
	if a.Left > 0 {
		fmt.Fprintf(&b, "\n%s.\n", a.more())
	}
	return b.String()
}

func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// Text writes the answer for a terminal.
func (a *Answer) Text(layout search.Layout) string {
	var b strings.Builder
	b.WriteString(layout.Bold("About "+ui.Line(a.Topic, longest)) + "\n")
	a.each(func(title string) { b.WriteString("\n" + layout.Label(title) + "\n") }, func(lead string, l Line) {
		indent := strings.Repeat(" ", 2+max(len(lead), 2))
		wrap := func(text string) string {
			return strings.ReplaceAll(ansi.Wrap(ui.Line(text, longest), max(layout.Width-len(indent), 20), ""), "\n", "\n"+indent)
		}
		b.WriteString("  " + layout.Faint(lead) + wrap(l.Text) + "\n")
		for _, detail := range l.Details {
			b.WriteString(indent + wrap(detail) + "\n")
		}
		if l.Section != Summary {
			b.WriteString(indent + layout.Faint(joined(l.origin(), ui.Line(l.Project, 0), l.cite(layout.Home))) + "\n")
		}
	})
	if a.Left > 0 {
		b.WriteString("\n" + layout.Faint(a.more()) + "\n")
	}
	return b.String()
}
