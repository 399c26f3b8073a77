package memory

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"shellmem/internal/markdown"
	"shellmem/internal/session"
	"shellmem/internal/ui"
	"shellmem/memory/ledger"
	"shellmem/memory/page"
	"shellmem/memory/wording"
)

// hostHabit is how many commands must reach a host before it joins the quick reference.
const hostHabit = 3

func inOrder(summaries []session.Summary) []*session.Summary {
	var sorted []*session.Summary
	for i := range summaries {
		if s := &summaries[i]; !s.Trivial() || len(s.Fixes) > 0 || len(s.Hosts) > 0 {
			sorted = append(sorted, s)
		}
	}
	slices.SortStableFunc(sorted, func(a, b *session.Summary) int { return a.Ended.Compare(b.Ended) })
	return sorted
}

// apply adds a project's sessions to its file. It returns the typed notes that
// are about something in the global file instead.
func (d *Draft) apply(summaries []*session.Summary, global *page.Document) (elsewhere []typedNote) {
	var notes []typedNote
	for _, s := range summaries {
		if !s.Trivial() {
			d.applySession(s)
		}
		for _, fix := range s.Fixes {
			d.applyFix(s, fix)
		}
		for _, use := range s.Hosts {
			d.applyHost(s, use, global)
		}
		for _, note := range s.Notes {
			notes = append(notes, typedNote{note, s.Session})
		}
	}
	// One terminal may complete what another, closed later, had added.
	slices.SortStableFunc(notes, func(a, b typedNote) int { return a.At.Compare(b.At) })
	for _, note := range notes {
		if note.first(d.tombs()) && !d.applyNote(note, global) {
			elsewhere = append(elsewhere, note)
		}
	}
	return elsewhere
}

func (d *Draft) applySession(summary *session.Summary) {
	id := page.SessionID(summary.Session)
	if d.tombs().Removed(page.KeySession + id) {
		return
	}
	s := *summary
	s.Facts = slices.DeleteFunc(slices.Clone(s.Facts), func(f session.Fact) bool { return d.tombs().Removed(page.FactKey(id, f)) })
	if m := d.doc.OwnerMark(); m.Get(page.FieldArchived) != "" && m.Get(page.FieldArchived) < s.Started.UTC().Format(time.RFC3339) {
		d.doc.SetOwnerMark(m.With(page.FieldArchived, ""))
	}
	lines := page.SessionLines(&s, d.doc.Lang)
	old := d.doc.ByID[id]
	if old == nil && d.aged(s.Ended) {
		d.leaving = append(d.leaving, page.LooseSession(lines, d.project))
		return
	}
	var before []string
	if old != nil {
		before = slices.Clone(old.Keys())
	}
	b := d.doc.AddSession(lines)
	// A fact that the new summary no longer has was not deleted by anyone.
	now := b.Keys()
	d.tombs().Release(slices.DeleteFunc(before, func(key string) bool { return slices.Contains(now, key) })...)
	if s.Host != d.home.Host {
		// An imported session names the host where it ran, but is this one's to archive.
		d.doc.Remark(b, b.Mark.With(page.FieldKeeper, d.home.Host))
	}
}

func (d *Draft) derivedMark(id string, s *session.Summary, plain string) page.Mark {
	return page.Mark("").With(page.FieldID, id).With(page.FieldSession, string(s.Session)).With(page.FieldHost, d.home.Host).With(page.FieldSum, page.Checksum(ui.Clean(plain)))
}

func (d *Draft) applyFix(s *session.Summary, fix session.Fix) {
	id := fix.ID()
	e := Entry{Text: fix.Problem, Solution: fix.Solution()}
	old := d.doc.ByID[id]
	if d.tombs().Removed(page.KeyDerived+id) || ui.Line(e.Text, 0) == "" || ui.Line(e.Solution, 0) == "" ||
		old != nil && (!old.Ours() || old.Form != page.FormRow || page.Day(fix.At) <= page.Day(old.Entry.Date)) {
		return
	}
	var row page.Cells
	row[page.ColumnText] = markdown.Inline(e.Text) + " *(" + d.doc.CreditSession(s.Session) + ")*"
	row[page.ColumnSolution], row[page.ColumnDate] = markdown.Code(e.Solution), page.Day(fix.At)
	if strings.Contains(e.Solution, `\|`) {
		row[page.ColumnSolution] = markdown.Inline(e.Solution) // renderers disagree about it in a code span
	}
	m := d.derivedMark(id, s, e.String()).With(page.FieldRecord, string(fix.Failure)).With(page.FieldSig, fix.Signature).With(page.FieldWhere, fix.Where)
	if old != nil {
		d.doc.Rewrite(old, row.Line(old.Layout(), m))
	} else {
		d.doc.AddRow(KindFix, row, m)
	}
}

// applyHost counts in the ledger, so that a session saved twice counts once.
func (d *Draft) applyHost(s *session.Summary, use session.HostUse, global *page.Document) {
	id := page.Hash("host", use.Target)
	_, machine, _ := strings.CutLast("@"+use.Target, "@")
	mentions := func(b *page.Block) bool {
		return slices.Contains(strings.FieldsFunc(strings.ToLower(b.Entry.Text), func(r rune) bool { return strings.ContainsRune(" @:,;()/", r) }), strings.ToLower(machine))
	}
	if machine == "" || d.tombs().Removed(page.KeyDerived+id) || slices.ContainsFunc(slices.Concat(d.doc.Of(KindReference), global.Of(KindReference)), mentions) {
		return
	}
	for n := range min(use.Uses, hostHabit) {
		if !d.tombs().Once("use", use.Target, string(s.Session), strconv.Itoa(n)) {
			continue
		}
		count := 1
		for count < hostHabit && !d.tombs().Once("count", use.Target, strconv.Itoa(count)) {
			count++
		}
		if count == hostHabit {
			m := d.derivedMark(id, s, use.Target).With(page.FieldDate, page.Day(s.Ended))
			d.doc.AddItem(KindReference, 0, page.Item{Body: markdown.Code(use.Target), Credit: d.doc.CreditSession(s.Session), Mark: m})
			return
		}
	}
}

// typedNote is a comment typed at the prompt.
type typedNote struct {
	session.Note
	session session.ID
}

func (n typedNote) first(l *ledger.Ledger) bool {
	return strings.TrimSpace(n.Text) != "" && l.Once("note", string(n.session), string(n.Record), string(n.Kind), n.Text)
}

func (n typedNote) origin() origin {
	return origin{author: session.User, at: n.At, mark: page.Mark("").With(page.FieldSession, string(n.session)).With(page.FieldRecord, string(n.Record))}
}

// applyNote reports false if the note is for the global file.
func (d *Draft) applyNote(n typedNote, global *page.Document) bool {
	as := AsNote
	switch n.Kind {
	case session.NoteTodo:
		text, priority := cutPriority(n.Text)
		d.addTask(text, priority, n.origin())
		return true
	case session.NoteDone:
		here := match(d.doc.Entries(""), n.Text, KindTask)
		if len(here) == 0 && global != nil && len(match(global.Entries(""), n.Text, KindTask)) == 1 {
			return false
		}
		if len(here) == 1 {
			d.complete(d.doc.ByID[here[0].ID], n.At)
		} else {
			// With no one task to tick, the words are still kept as something done.
			d.doc.AddItem(KindDone, 0, page.Item{Box: "[x]", Body: markdown.Text(n.Text), Mark: n.origin().mark, Ended: page.Day(n.At)})
		}
		return true
	case session.NoteRuledOut:
		as = AsRuledOut
	case session.NoteDecision:
		as = AsDecision
	case session.NoteRemember:
		as = ""
	}
	c := understand(n.Text, as, page.Unsaid, d.doc.Lang)
	if n.Kind == session.NoteRemember && global != nil && c.earlier(d.doc) == nil && c.earlier(global) != nil {
		return false
	}
	d.remember(c, n.origin())
	return true
}

func (d *Draft) applyGlobalNote(n typedNote) error {
	l, err := d.ledger()
	if err == nil && n.first(l) {
		d.applyNote(n, nil)
	}
	return err
}

// cutPriority reads "P1 renew the certificate".
func cutPriority(text string) (string, Priority) {
	lead, rest := page.LeadOf(text)
	for p := P1; p <= P3 && !page.IsBlank(rest); p++ {
		if strings.EqualFold(lead, "P"+wording.Digits[p:p+1]) || lead == p.Emoji() {
			return strings.TrimLeft(rest, ": "), p
		}
	}
	return text, 0
}
