package about

import (
	"cmp"
	"slices"
	"strings"

	"shellmem/internal/project"
	"shellmem/internal/search"
	"shellmem/memory"
)

// gatherer turns hits into lines, best first.
type gatherer struct {
	book    *memory.Book
	entries map[string][]memory.Entry // by path
	lines   []Line
}

func (g *gatherer) add(l Line) {
	if !slices.ContainsFunc(g.lines, func(old Line) bool {
		return old.Section == l.Section && old.Text == l.Text && old.day() == l.day() && old.Project == l.Project
	}) {
		g.lines = append(g.lines, l)
	}
}

// withoutEchoes drops the hits that say what another says better.
func withoutEchoes(hits []search.Hit) []search.Hit {
	all := slices.Clone(hits)
	return slices.DeleteFunc(hits, func(hit search.Hit) bool {
		// A note that is only named after a project says nothing about it.
		if hit.Kind == search.Archive && hit.Title == hit.Project && search.Bare(hit.Snippet) == hit.Project {
			return true
		}
		return slices.ContainsFunc(all, func(other search.Hit) bool {
			if other.Session != hit.Session || other.Kind.Recorded() || other.Project == memory.Global.Name {
				return false
			}
			// The global file lists each session, and a note typed at the prompt is also a command.
			return hit.Digest && hit.Project == memory.Global.Name || strings.HasPrefix(hit.Command, "#") && !other.Digest
		})
	})
}

func (g *gatherer) addHit(hit *search.Hit) {
	l := Line{Section: Timeline, Kind: hit.Kind, Source: hit.Source, Line: hit.Line, Project: hit.Project, Date: hit.Date, Text: search.Bare(hit.Snippet)}
	switch hit.Kind {
	case search.Command:
		outcome, _ := hit.Outcome()
		l.Text, l.isCommand = hit.Command, true
		if detail := strings.Trim(outcome+": "+hit.Snippet, ": "); detail != "" {
			l.Details = []string{detail}
		}
	case search.Conversation:
		l.Text = string(hit.Author) + ": " + hit.Snippet
	case search.KB:
		l.Section, l.Project = References, hit.Base
		l.Text, l.Details = hit.Title, excerpt(hit)
	default:
		g.describeNote(&l, hit)
	}
	g.add(l)
}

// excerpt is the line that matched, or the one after it if that is only the heading.
func excerpt(hit *search.Hit) []string {
	if !strings.HasSuffix(hit.Title, search.Bare(hit.Snippet)) {
		return []string{search.Bare(hit.Snippet)}
	}
	_, after, _ := strings.Cut(hit.Text, hit.Snippet)
	var lines []string
	for line := range strings.Lines(after) {
		if line = strings.TrimSpace(line); line != "" && len(lines) < 2 {
			lines = append(lines, search.Bare(line))
		}
	}
	return lines
}

func (g *gatherer) describeNote(l *Line, hit *search.Hit) {
	e, ok := g.entryAt(hit)
	if !ok || e.Kind == memory.KindSession || e.Kind == memory.KindOther {
		// A session, or a note of the person's own, is known by its heading.
		if heading := hit.Heading(); heading != "" && strings.HasPrefix(hit.Text, "#") {
			if _, title, dated := strings.Cut(heading, " · "); dated && strings.HasPrefix(heading, l.day()) {
				heading = title
			}
			if l.Text, l.Details = heading, excerpt(hit); hit.Digest && strings.HasPrefix(hit.Snippet, "#") {
				l.Details = nil
			}
		}
		return
	}
	l.Text, l.Line, l.Date = e.String(), e.Line, cmp.Or(e.Date, l.Date)
	switch e.Kind {
	case memory.KindFix:
		l.Section, l.Text, l.Details = Fixes, e.Text, []string{"fix: " + e.Solution}
	case memory.KindTask:
		l.Section, l.Text = Tasks, strings.TrimSpace(e.Priority.Emoji()+" "+e.Text)
	case memory.KindReference, memory.KindContext, memory.KindProject:
		l.Section, l.Text = References, search.Bare(hit.Snippet)
	case memory.KindDone:
		l.Text = "done: " + l.Text
	case memory.KindDecision:
		l.Text = "decided: " + l.Text
	case memory.KindRuledOut:
		l.Text = "ruled out: " + l.Text
	}
}

// entryAt asks memory what the matching line is. Of the archive, it knows the runbooks.
func (g *gatherer) entryAt(hit *search.Hit) (found memory.Entry, ok bool) {
	entries, known := g.entries[hit.Source]
	if !known {
		// A file that cannot be read now is still shown as it was indexed.
		if hit.Kind == search.Archive {
			entries, _ = g.book.ReadFixes(hit.Source)
		} else if file, err := g.book.Read(g.owner(hit.Project)); err == nil {
			entries = file.Entries
		}
		g.entries[hit.Source] = entries
	}
	for _, e := range entries {
		within := hit.Line <= e.Line+len(e.More) || e.Kind == memory.KindSession && hit.Kind == search.Memory
		if e.Path == hit.Source && e.Line <= hit.Line && e.Line > found.Line {
			found, ok = e, within
		}
	}
	return found, ok
}

func (g *gatherer) owner(name string) project.Project {
	if name == memory.Global.Name {
		return memory.Global
	} else if p, err := g.book.Named(name); err == nil {
		return p
	}
	return project.Project{Name: name}
}
