package runbook

import (
	"fmt"
	"strings"

	"shellmem/internal/session"
	"shellmem/internal/ui"
	"shellmem/summarize"
)

// Text writes the entry for a list. Commands are never cut, so that they can be copied.
func (e Entry) Text(style ui.Styles) string {
	return fmt.Sprintf("%s\n  %s %s%s\n  %s\n", style.Bold(ui.Line(e.Problem, 0)), style.Good("→"), ui.Line(e.Solution, 0),
		labels(style, Match{Entry: e}.Warnings()), style.Faint(e.provenance()))
}

func labels(style ui.Styles, warnings []string) string {
	var text string
	for _, warning := range warnings {
		text += " " + style.Warn("["+ui.Line(warning, 0)+"]")
	}
	return text
}

func (e Entry) provenance() string {
	parts := []string{e.Seen()}
	if e.Worked > 0 {
		parts = append(parts, "worked "+ui.Count(e.Worked, "time"))
	}
	if e.Failed > 0 {
		parts = append(parts, "failed "+ui.Count(e.Failed, "time"))
	}
	if e.Session != "" {
		parts = append(parts, "session "+e.Session.Short())
	} else {
		parts = append(parts, "written down")
	}
	if e.Archived {
		parts = append(parts, "archived")
	}
	return ui.Line(strings.Join(append(parts, "id "+e.ID), " · "), 0)
}

// Text writes the explanation. Recorded text in it is on one line and free of control codes.
func (e Explanation) Text(style ui.Styles) string {
	const labelWidth, mostShown = 10, 3
	var b strings.Builder
	row := func(label, text string) {
		fmt.Fprintf(&b, "%s%s%s\n", style.Label(label), strings.Repeat(" ", labelWidth-len(label)), text)
	}
	if e.Failure != nil {
		row("Failed", ui.Line(e.Failure.Command, 0)+"  "+style.Faint(ui.Line(e.Failure.ID.Short(), 0)))
	}
	if e.Error != "" {
		row("Error", style.Bad(ui.Line(e.Error, 0)))
	}
	for i, m := range e.Matches[:min(len(e.Matches), mostShown)] {
		b.WriteByte('\n')
		label := "Fix"
		if i > 0 {
			label = "Or"
		}
		row(label, style.Good(ui.Line(m.Advice, 0))+labels(style, m.Warnings()))
		if e.Failure == nil || m.Signature == "" {
			row("", "for "+ui.Line(m.Problem, 0))
		}
		row("", style.Faint(m.provenance()))
		if i > 0 || len(e.Story) == 0 {
			continue
		}
		b.WriteByte('\n')
		label = "Back then"
		for _, r := range e.Story {
			row(label, storyLine(style, m.Entry, &r))
			if line := summarize.ErrorLine(&r); line != "" {
				row("", "  "+style.Faint(ui.Line(line, 0)))
			}
			label = ""
		}
	}
	return b.String()
}

func storyLine(style ui.Styles, e Entry, r *session.Record) string {
	command := ui.Line(r.Command, 0)
	switch {
	case r.Failed():
		return style.Bad("✗") + " " + command
	case e.Includes(r):
		return style.Good("→") + " " + style.Bold(command)
	}
	return "  " + command
}
