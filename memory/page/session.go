package page

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"shellmem/internal/markdown"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/ui"
	"shellmem/memory/wording"
)

// A session is a heading, a marked line about it, and a marked list item for
// each fact. Any other line in it is the person's, and is never replaced.

// TitleRule parts a session's date from its title.
const TitleRule = " · "

// IsAbout reports whether a line is the marked one under a session's heading.
func IsAbout(line string) bool {
	_, m := CutMark(line)
	return m.Get(fieldStart) != ""
}

// sessionLength counts the lines of the session that lines open, with one blank
// line after it. It is zero for any other heading.
func sessionLength(lines []string) int {
	n := through(lines, func(line string) bool { return line != "" })
	if n == 1 || !IsAbout(lines[n-1]) {
		return 0
	}
	for at := n; at < len(lines); {
		if at == n && strings.HasPrefix(lines[at], "- ") {
			at, n = at+1, at+1
			continue
		}
		f, length := measurePlain(lines[at:], false)
		// A formatter may have put blank lines between ours.
		if f == FormHeading || f != FormBlank && at > n && (f != FormItem || !strings.Contains(lines[at], MarkOpen)) {
			break
		}
		if at += length; f != FormBlank {
			n = at
		}
	}
	if n < len(lines) && IsBlank(lines[n]) {
		n++
	}
	return n
}

// SessionID is the id of a session's entry.
func SessionID(id session.ID) string { return Hash("session", string(id)) }

func readSession(b *Block) {
	at := slices.IndexFunc(b.Lines, IsAbout)
	about, m := CutMark(b.Lines[at])
	_, title, found := strings.Cut(b.title(), TitleRule)
	if !found && m.Get(FieldSum) != Checksum("") {
		title = b.title()
	}
	*b.Entry = Entry{Kind: KindSession, Text: markdown.Plain(title), Tags: bracketed(markdown.Plain(about))}
	b.Entry.Date, _ = time.Parse(time.RFC3339, m.Get(fieldEnd))
	b.attribute(m, "", Unsaid)
	b.Entry.ID = SessionID(b.Entry.Session)
}

// Started is when a session began, and zero for any other block.
func (b *Block) Started() time.Time {
	t, _ := time.Parse(time.RFC3339, b.Mark.Get(fieldStart))
	return t
}

// TagList writes a session's tags and tickets, each in brackets.
func TagList(s *session.Summary) string {
	var tags []string
	for _, tag := range slices.Concat(s.Tags, s.Tickets) {
		if tag = strings.Trim(ui.Line(strings.NewReplacer("[", "", "]", "").Replace(tag), 0), " ^"); tag != "" {
			tags = append(tags, "["+markdown.Inline(tag)+"]")
		}
	}
	return strings.Join(tags, " ")
}

// SessionLines writes a session, with a blank line after it.
func SessionLines(s *session.Summary, lang Language) []string {
	heading := "### " + s.Started.Local().Format("2006-01-02 15:04") + wording.Wrap(TitleRule, markdown.Inline(s.Title), "")
	about := fmt.Sprintf("%s %s · %s · %s · %s: %d", wordSession[lang], markdown.Inline(s.Session.Short()),
		markdown.Inline(s.Host), ui.Span(cmp.Or(time.Duration(s.ActiveMS)*time.Millisecond, s.Ended.Sub(s.Started))), wordCommands[lang], s.Commands)
	about = strings.ReplaceAll(about+wording.Wrap(TitleRule, CreditFor(s.Author), ""), "[", "(") + wording.Wrap(TitleRule, TagList(s), "")
	m := Mark("").With(FieldSession, string(s.Session)).With(FieldHost, s.Host).With(fieldAuthor, string(s.Author)).
		With(fieldStart, s.Started.UTC().Format(time.RFC3339Nano)).With(fieldEnd, s.Ended.UTC().Format(time.RFC3339Nano)).
		With(fieldCommands, strconv.Itoa(s.Commands)).With(fieldFailures, strconv.Itoa(s.Failures)).
		With(FieldBranch, s.Branch).With(FieldWorktree, s.Worktree).With(fieldTickets, strings.Join(s.Tickets, " ")).
		With(FieldSum, Checksum(ui.Clean(s.Title)))
	if s.ActiveMS > 0 {
		m = m.With(fieldActive, strconv.FormatInt(s.ActiveMS, 10))
	}
	if s.Stated {
		m = m.With(fieldStated, "1")
	}
	lines := []string{heading, about + m.Comment()}
	for _, f := range s.Facts {
		lines = append(lines, factLine(f, lang))
	}
	return append(lines, "")
}

// Summary is the reverse of [SessionLines].
func (b *Block) Summary() session.Summary {
	e, m := b.Entry, b.Mark
	s := session.Summary{
		Session: e.Session, Project: e.Owner.ID, Host: e.Host, Author: session.Author(m.Get(fieldAuthor)), Started: b.Started(), Ended: e.Date,
		Branch: m.Get(FieldBranch), Worktree: m.Get(FieldWorktree), Title: e.Text,
	}
	s.Commands, _ = strconv.Atoi(m.Get(fieldCommands))
	s.ActiveMS, _ = strconv.ParseInt(m.Get(fieldActive), 10, 64)
	s.Stated = b.edited || m.Get(fieldStated) != ""
	s.Failures, _ = strconv.Atoi(m.Get(fieldFailures))
	s.Tickets = slices.AppendSeq(s.Tickets, strings.FieldsSeq(m.Get(fieldTickets)))
	for _, tag := range e.Tags {
		if !slices.Contains(s.Tickets, tag) {
			s.Tags = append(s.Tags, tag)
		}
	}
	for line := range b.factLines() {
		if f := ParseFact(line); f.Kind != "" {
			s.Facts = append(slices.Grow(s.Facts, len(b.Lines)-2-len(s.Facts)), f.Fact)
		}
	}
	return s
}

// AddSession puts a session in its place by date. If it is there already it is
// replaced, all but what the person wrote in it.
func (d *Document) AddSession(lines []string) *Block {
	heading := d.section(KindSession)
	fresh := &Block{Form: FormSession, Lines: slices.Clone(lines), Entry: new(Entry)}
	fresh.Lines[0] = strings.Repeat("#", min(heading.Level+1, anyLevel)) + " " + fresh.title()
	readSession(fresh)
	if old := d.ByID[fresh.Entry.ID]; old != nil && old.Form == FormSession {
		d.Rewrite(old, KeepHandwriting(fresh, old)...)
		return old
	}
	from := d.Index(heading)
	at, ended := d.End(from, anyLevel), fresh.Entry.Date
	if i := slices.IndexFunc(d.Blocks[from:at], func(b *Block) bool {
		return b.Form == FormSession && b.Entry.Date.After(ended) == d.Archive
	}); i >= 0 {
		at = from + i
	}
	return d.Put(d.pad(at), FormSession, heading.Place, KeepHandwriting(fresh, fresh)...)
}

// Remark gives a session another mark.
func (d *Document) Remark(b *Block, m Mark) {
	lines, at := slices.Clone(b.Lines), slices.IndexFunc(b.Lines, IsAbout)
	about, _ := CutMark(Chomp(lines[at]))
	lines[at] = about + m.Comment()
	d.Rewrite(b, lines...)
}

// KeepHandwriting returns the lines of fresh, with what the person wrote in the old version of that session.
func KeepHandwriting(fresh, old *Block) []string {
	lines := []string{fresh.Lines[0], fresh.Lines[slices.IndexFunc(fresh.Lines, IsAbout)]}
	if old.edited {
		lines[0] = old.Lines[0]
	}
	id, facts := fresh.Entry.ID, slices.Clone(fresh.Facts())
	for _, f := range old.Facts() {
		same := func(other Fact) bool {
			return other.line == f.line || f.Kind != "" && !other.Edited() && FactKey(id, other.Fact) == FactKey(id, f.Fact)
		}
		if !f.Edited() {
			continue
		} else if at := slices.IndexFunc(facts, same); at >= 0 {
			facts[at] = f
		} else {
			facts = append(facts, f)
		}
	}
	for _, f := range facts {
		lines = append(lines, f.line)
	}
	return append(lines, "")
}

// DropFacts takes derived lines out of a session.
func (d *Document) DropFacts(b *Block, gone func(Fact) bool) {
	lines := slices.DeleteFunc(slices.Clone(b.Lines), func(line string) bool {
		f := ParseFact(Chomp(line))
		return f.Kind != "" && gone(f)
	})
	if len(lines) < len(b.Lines) {
		d.Rewrite(b, lines...)
	}
}

// LooseSession reads the lines of a session that is in no document.
func LooseSession(lines []string, owner project.Project) *Block {
	b := &Block{Form: FormSession, Lines: lines, Entry: new(Entry)}
	readSession(b)
	b.Entry.Owner = owner
	return b
}
