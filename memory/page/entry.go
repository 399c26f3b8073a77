package page

import (
	"slices"
	"strings"
	"time"

	"shellmem/internal/markdown"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/memory/wording"
)

// Kind is what an entry is, and so which section holds it.
type Kind string

// The kinds of entry.
const (
	KindContext   Kind = "context" // about the user: profile, preferences, corrections
	KindReference Kind = "reference"
	KindProject   Kind = "project"
	KindTask      Kind = "task"
	KindDone      Kind = "done"
	KindNote      Kind = "note"
	KindDecision  Kind = "decision"
	KindRuledOut  Kind = "ruled_out"
	KindFix       Kind = "fix"
	KindSession   Kind = "session"
	KindOther     Kind = "other" // not understood, and kept
)

// Priority runs from 1, urgent, to 3. It is also the state of a project.
type Priority int

// The priorities.
const (
	P1 Priority = iota + 1
	P2
	P3
)

// Emoji is 🔴, 🟡 or 🟢, or nothing for the zero value.
func (p Priority) Emoji() string {
	if p < P1 || p > P3 {
		return ""
	}
	return [...]string{"🔴", "🟡", "🟢"}[p-1]
}

// Entry is one remembered thing. Its text is plain and untrusted: quote it
// wherever it is shown.
type Entry struct {
	ID      string   `json:"id"`
	Kind    Kind     `json:"kind"`
	Text    string   `json:"text"`           // of a fix, the problem
	More    []string `json:"more,omitempty"` // the lines under it
	Project string   `json:"project"`        // the project's name, or "global"
	Path    string   `json:"path"`
	Line    int      `json:"line"`
	Heading string   `json:"heading,omitempty"`

	// Date is when it was stated, completed or, for a pending task, last touched.
	Date     time.Time `json:"date,omitzero"`
	Expires  time.Time `json:"expires,omitzero"` // its last day; zero means never
	Priority Priority  `json:"priority,omitempty"`
	Name     string    `json:"name,omitempty"` // of an active project
	Tags     []string  `json:"tags,omitempty"`
	Archived bool      `json:"archived,omitempty"`

	// Author stated it. A derived entry has none: it was worked out from Session.
	Author  session.Author `json:"author,omitempty"`
	Derived bool           `json:"derived,omitempty"`
	Session session.ID     `json:"session,omitempty"`
	Record  session.ID     `json:"record,omitempty"`
	Host    string         `json:"host,omitempty"`

	Solution  string `json:"solution,omitempty"`
	Signature string `json:"signature,omitempty"`
	Where     string `json:"where,omitempty"`

	Owner project.Project `json:"-"` // whose file holds it
}

// Expired reports whether the entry's last day is over.
func (e Entry) Expired(now time.Time) bool {
	return !e.Expires.IsZero() && !now.Before(e.Expires.AddDate(0, 0, 1))
}

// IdleDays is how long a task has gone untouched, or zero if that is a week or less.
func (e Entry) IdleDays(now time.Time) int {
	if days := DaysBetween(e.Date, now); days > 7 && !e.Date.IsZero() {
		return days
	}
	return 0
}

// Tickets returns the tags such as [GLPI#123] in the text, without brackets.
func (e Entry) Tickets() []string {
	var tickets []string
	for _, tag := range bracketed(e.Text) {
		system, number, _ := strings.Cut(strings.ReplaceAll(tag, " ", ""), "#")
		if system != "" && number != "" && strings.Trim(number, wording.Digits) == "" {
			tickets = append(tickets, strings.ToUpper(system)+"#"+number)
		}
	}
	return tickets
}

// String is the entry on one line.
func (e Entry) String() string {
	if e.Solution != "" && e.Solution != e.Text {
		return e.Text + " → " + e.Solution
	}
	return e.Text
}

func bracketed(text string) []string {
	var found []string
	for _, part := range strings.Split(text, "[")[1:] {
		if inside, _, closed := strings.Cut(part, "]"); closed && inside != "" {
			found = append(found, inside)
		}
	}
	return found
}

// Global stands for the global file wherever a project is asked for.
var Global = project.Project{ID: "global", Name: "global"}

// StrayID stands in for the project of a file that no machine has enrolled.
func StrayID(name string) session.ProjectID { return session.ProjectID("file-" + Hash(name)) }

// StatedKinds are those that "remember" can add.
func StatedKinds() []Kind {
	return []Kind{KindContext, KindReference, KindNote, KindDecision, KindRuledOut, KindFix}
}

// Entries are what a reader sees in the document.
func (d *Document) Entries(path string) []Entry { return d.entries(path, true) }

// Headlines is [Document.Entries] without the lines under each session, which are most of a file.
func (d *Document) Headlines(path string) []Entry { return d.entries(path, false) }

func (d *Document) entries(path string, whole bool) []Entry {
	entries := make([]Entry, 0, len(d.ByID))
	line := 1
	for i, b := range d.Blocks {
		if line += len(b.Lines); b.Entry.ID == "" {
			continue
		}
		e := *b.Entry
		e.Path, e.Line, e.Archived = path, line-len(b.Lines), d.Archive
		switch {
		case b.Twin != nil && b.Twin.Version() == b.Version():
		case b.Form == FormSession:
			var theirs []Entry
			for line := range b.factLines() {
				if whole {
					e.More = append(slices.Grow(e.More, len(b.Lines)-2-len(e.More)), PlainLine(line))
				}
				if f, _, _ := factHead(line); f.Kind == "" {
					theirs = append(theirs, Entry{
						ID: e.ID, Kind: KindOther, Text: PlainLine(line), Heading: markdown.Plain(b.title()), Author: session.User,
						Project: e.Project, Path: path, Line: e.Line, Archived: d.Archive, Owner: e.Owner,
					})
				}
			}
			entries = append(append(entries, e), theirs...)
		case !b.Silent():
			entries = append(entries, e)
		case b.Form == FormHeading && b.Level > 1 && !b.Known && b.Section == "" && d.End(i, b.Level) == i+1:
			e.Kind = KindOther // with nothing under it, the heading is what the person had to say
			entries = append(entries, e)
		}
	}
	return entries
}

// PlainLine is a line as it reads, without its bullet and mark.
func PlainLine(line string) string {
	text, _ := CutMark(strings.TrimSpace(line[len(BulletOf(line)):]))
	return markdown.Plain(text)
}
