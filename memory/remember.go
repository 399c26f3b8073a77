package memory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"shellmem/internal/markdown"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/ui"
)

// Category is what a statement is remembered as.
type Category string

// The categories. The empty one leaves it to [Book.Remember].
const (
	AsNote       Category = "note"
	AsReference  Category = "reference"
	AsRunbook    Category = "runbook"
	AsPreference Category = "preference"
	AsCorrection Category = "correction"
	AsDecision   Category = "decision"
	AsRuledOut   Category = "ruled-out"
)

// ParseCategory reads a kind as people type it.
func ParseCategory(name string) Category {
	name = strings.ReplaceAll(fold(name), " ", "-")
	switch name {
	case "ref":
		return AsReference
	case "fix":
		return AsRunbook
	case "ruledout", "hypothesis":
		return AsRuledOut
	}
	return Category(name)
}

// Statement is something to remember.
type Statement struct {
	Text   string
	As     Category
	TTL    string // "30d", "2w" or "perm"; empty is 30 days for a note, and permanent otherwise
	Author session.Author
}

// Remember files a statement: an address in the quick reference, a problem
// with its solution in the runbook, anything else as a note. A fact that p's
// file or the global one has already is refreshed there, and a known server's
// new address replaces the old one, which goes to the archive; so does what a
// correction contradicts. A preference stated in no project holds in all of them.
func (b *Book) Remember(p project.Project, s Statement) (change Change, err error) {
	ttl, ok := parseLifetime(s.TTL)
	if err := checkText(s.Text); err != nil {
		return change, err
	} else if s.TTL != "" && !ok {
		return change, fmt.Errorf("a lifetime of %q %w; write it as 30d, 2w or perm", s.TTL, ErrInvalid)
	} else if s.As != "" && s.As.kind() == "" {
		return change, fmt.Errorf("a %q %w; the kinds are note, reference, runbook, preference, correction, decision and ruled-out", s.As, ErrInvalid)
	}
	if s.As == AsPreference && p.ID == project.CatchAll {
		p = Global
	}
	err = b.write(func(v *visit) error {
		p, err := v.enroll(p)
		if err != nil {
			return err
		}
		elsewhere := false
		state := func(d *Draft) error {
			c := understand(s.Text, s.As, ttl, d.doc.lang)
			if !elsewhere && d.project.ID != Global.ID && c.earlier(d.doc) == nil {
				global, err := v.load(Global, statedKinds()...)
				if elsewhere = err == nil && c.earlier(global.doc) != nil; elsewhere || err != nil {
					return err
				}
			}
			change = d.remember(c, origin{author: s.Author, at: v.now})
			return nil
		}
		if err := v.edit(p, state); err != nil || !elsewhere {
			return err
		}
		return v.edit(Global, state)
	})
	return change, err
}

func (c Category) kind() Kind {
	switch c {
	case AsNote:
		return KindNote
	case AsReference:
		return KindReference
	case AsRunbook:
		return KindFix
	case AsPreference, AsCorrection:
		return KindContext
	case AsDecision:
		return KindDecision
	case AsRuledOut:
		return KindRuledOut
	}
	return ""
}

// origin is who stated something, when, and at which prompt.
type origin struct {
	author session.Author
	at     time.Time
	mark   mark
}

// claim is a statement, understood.
type claim struct {
	Entry
	said   string
	ttl    lifetime
	server server
	chosen bool // its kind was asked for
	denial denial
}

func understand(text string, as Category, ttl lifetime, lang language) claim {
	text = ui.Line(text, 0)
	c := claim{Entry: Entry{Kind: as.kind(), Text: text}, said: text, ttl: ttl, chosen: as != ""}
	if as == "" || as == AsRunbook {
		if problem, solution, ok := splitFix(text, as == AsRunbook); ok {
			c.Kind, c.Text, c.Solution = KindFix, problem, solution
		} else if as == AsRunbook {
			c.Solution = text // the sentence is both what to look for and what to do
		}
	}
	if c.Kind == "" || c.Kind == KindReference {
		if c.server = serverIn(text); c.server.kind != noAddress {
			c.Kind = KindReference
		}
	}
	switch c.Kind = cmp.Or(c.Kind, KindNote); as {
	case AsPreference:
		c.Text = wordPreference[lang] + ": " + text
	case AsCorrection:
		c.Text = wordCorrection[lang] + ": " + text
		c.server, c.denial = serverIn(text), denialIn(text)
	}
	return c
}

func statedKinds() []Kind {
	return []Kind{KindContext, KindReference, KindNote, KindDecision, KindRuledOut, KindFix}
}

// earlier returns the entry that the claim repeats or, failing that, supersedes.
func (c claim) earlier(d *document) *block {
	stated := d.of(statedKinds()...)
	whole, said := gist(c.String()), gist(c.said)
	at := slices.IndexFunc(stated, func(b *block) bool {
		text := b.gist()
		// What was a note may be promoted, but ruling out a decision is news.
		return (text == whole || text == said) && (!c.chosen || b.entry.Kind == c.Kind || b.entry.Kind == KindNote || b.entry.Kind == KindReference)
	})
	if at < 0 && c.server.name != "" {
		at = slices.IndexFunc(stated, func(b *block) bool {
			return b.entry.Kind == KindReference && b.form == formItem && serverIn(b.entry.Text) == c.server
		})
	}
	if at < 0 {
		return c.denial.only(stated)
	}
	return stated[at]
}

func (d *Draft) remember(c claim, from origin) Change {
	old := c.earlier(d.doc)
	if old == nil {
		return d.change(d.addClaim(c, from), Added, "")
	}
	was := old.entry
	repeated := old.gist() == gist(c.String()) || old.gist() == gist(c.said)
	switch {
	case repeated && (!c.chosen || was.Kind == c.Kind):
		d.refresh(old, c.ttl, from.at)
		return d.change(old, Refreshed, "")
	case repeated:
		under := old.lines[1:]
		d.doc.remove(old)
		b := d.addClaim(c, from)
		d.doc.rewrite(b, append(slices.Clone(b.lines), under...)...)
		return d.change(b, Refreshed, "")
	case was.Kind != KindReference:
		left := *old
		d.leaving = append(d.leaving, &left)
		d.doc.remove(old)
		return d.change(d.addClaim(c, from), Replaced, was.String())
	}
	c.Text = c.said // a corrected reference stays a reference, with no label
	it := c.item(from)
	line := parseItem(old.lines[0], old.section)
	if body, ok := moveAddress(line.body, it.body); ok {
		it.body = body
	}
	if it.bullet = line.bullet; it.body == line.body {
		return d.change(old, Refreshed, "")
	}
	left := *old
	d.leaving = append(d.leaving, &left)
	d.doc.rewriteFirst(old, it.String())
	return d.change(old, Replaced, was.String())
}

func dated(kind Kind) bool { return kind == KindNote || kind == KindDecision || kind == KindRuledOut }

func (c claim) item(from origin) item {
	it := item{body: markdown.Text(c.Text), credit: creditFor(from.author), mark: from.mark}
	switch {
	case c.Kind == KindNote:
		it.date, it.ttl = day(from.at), cmp.Or(c.ttl, noteLifetime)
	case dated(c.Kind):
		it.date, it.ttl = day(from.at), cmp.Or(c.ttl, permanent)
	case c.ttl > 0:
		it.mark = it.mark.with(fieldDate, day(from.at)).with(fieldTTL, c.ttl.String())
	}
	return it
}

func (d *Draft) addClaim(c claim, from origin) *block {
	it := c.item(from)
	if c.Kind != KindFix {
		return d.doc.addItem(c.Kind, 0, it)
	}
	var row cells
	row[columnText], row[columnSolution], row[columnDate] = it.body+wrap(" *(", it.credit, ")*"), markdown.Text(c.Solution), day(from.at)
	return d.doc.addRow(KindFix, row, it.mark)
}

// refresh starts an entry's time again. It never shortens it unless asked to.
func (d *Draft) refresh(b *block, ttl lifetime, at time.Time) {
	if at.Before(b.entry.Date) {
		return
	}
	hidden := func(m mark) mark {
		if ttl == permanent {
			return m.with(fieldTTL, "").with(fieldDate, "")
		} else if ttl != unsaid {
			m = m.with(fieldTTL, ttl.String())
		}
		if m.get(fieldTTL) != "" {
			m = m.with(fieldDate, day(at))
		}
		return m
	}
	if b.form == formRow {
		if row, m := parseRow(b.lines[0], b.layout()); b.entry.Kind == KindFix {
			row[columnDate] = day(at)
			d.doc.rewrite(b, row.line(b.layout(), hidden(m)))
		}
		return
	}
	it := parseItem(b.lines[0], b.section)
	was := it
	if !dated(b.entry.Kind) {
		it.mark = hidden(it.mark)
	} else if it.ttl = cmp.Or(ttl, it.ttl); it.date != "" || it.ttl != unsaid {
		it.date = day(at)
	}
	if it != was {
		d.doc.rewriteFirst(b, it.String())
	}
}
