package memory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"shellmem/internal/markdown"
	"shellmem/internal/parallel"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/ui"
	"shellmem/memory/page"
	"shellmem/memory/wording"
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
	name = strings.ReplaceAll(wording.Fold(name), " ", "-")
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
	ttl, ok := page.ParseLifetime(s.TTL)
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
		elsewhere, other := false, v.fork()
		readGlobal := func() (*Draft, error) { return other.load(Global, page.StatedKinds()...) }
		if p.ID != Global.ID {
			readGlobal = parallel.Ahead(readGlobal)
		}
		state := func(d *Draft) error {
			c := understand(s.Text, s.As, ttl, d.doc.Lang)
			if !elsewhere && d.project.ID != Global.ID && c.earlier(d.doc) == nil {
				global, err := readGlobal()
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
	mark   page.Mark
}

// claim is a statement, understood.
type claim struct {
	Entry
	said   string
	ttl    page.Lifetime
	server wording.Server
	chosen bool // its kind was asked for
	denial wording.Denial
}

func understand(text string, as Category, ttl page.Lifetime, lang page.Language) claim {
	text = ui.Line(text, 0)
	c := claim{Kind: as.kind(), Text: text, said: text, ttl: ttl, chosen: as != ""}
	if as == "" || as == AsRunbook {
		if problem, solution, ok := wording.SplitFix(text, as == AsRunbook); ok {
			c.Kind, c.Text, c.Solution = KindFix, problem, solution
		} else if as == AsRunbook {
			c.Solution = text // the sentence is both what to look for and what to do
		}
	}
	if c.Kind == "" || c.Kind == KindReference {
		if c.server = wording.ServerIn(text); c.server != (wording.Server{}) {
			c.Kind = KindReference
		}
	}
	switch c.Kind = cmp.Or(c.Kind, KindNote); as {
	case AsPreference:
		c.Text = page.WordPreference[lang] + ": " + text
	case AsCorrection:
		c.Text = page.WordCorrection[lang] + ": " + text
		c.server, c.denial = wording.ServerIn(text), wording.DenialIn(text)
	}
	return c
}

// earlier returns the entry that the claim repeats or, failing that, supersedes.
func (c claim) earlier(d *page.Document) *page.Block {
	stated := d.Of(page.StatedKinds()...)
	whole, said := wording.Gist(c.String()), wording.Gist(c.said)
	at := slices.IndexFunc(stated, func(b *page.Block) bool {
		text := b.Gist()
		// What was a note may be promoted, but ruling out a decision is news.
		return (text == whole || text == said) && (!c.chosen || b.Entry.Kind == c.Kind || b.Entry.Kind == KindNote || b.Entry.Kind == KindReference)
	})
	if at < 0 && c.server.Name != "" {
		at = slices.IndexFunc(stated, func(b *page.Block) bool {
			return b.Entry.Kind == KindReference && b.Form == page.FormItem && wording.ServerIn(b.Entry.Text) == c.server
		})
	}
	if at < 0 {
		return contradicted(c.denial, stated)
	}
	return stated[at]
}

func (d *Draft) remember(c claim, from origin) Change {
	old := c.earlier(d.doc)
	if old == nil {
		return d.change(d.addClaim(c, from), Added, "")
	}
	was := old.Entry
	repeated := old.Gist() == wording.Gist(c.String()) || old.Gist() == wording.Gist(c.said)
	switch {
	case repeated && (!c.chosen || was.Kind == c.Kind):
		d.refresh(old, c.ttl, from.at)
		return d.change(old, Refreshed, "")
	case repeated:
		under := old.Lines[1:]
		d.doc.Remove(old)
		b := d.addClaim(c, from)
		d.doc.Rewrite(b, append(slices.Clone(b.Lines), under...)...)
		return d.change(b, Refreshed, "")
	case was.Kind != KindReference:
		left := *old
		d.leaving = append(d.leaving, &left)
		d.doc.Remove(old)
		return d.change(d.addClaim(c, from), Replaced, was.String())
	}
	c.Text = c.said // a corrected reference stays a reference, with no label
	it := c.item(from)
	line := page.ParseItem(old.Lines[0], old.Section)
	if body, ok := wording.MoveAddress(line.Body, it.Body); ok {
		it.Body = body
	}
	if it.Bullet = line.Bullet; it.Body == line.Body {
		return d.change(old, Refreshed, "")
	}
	left := *old
	d.leaving = append(d.leaving, &left)
	d.doc.RewriteFirst(old, it.String())
	return d.change(old, Replaced, was.String())
}

func dated(kind Kind) bool { return kind == KindNote || kind == KindDecision || kind == KindRuledOut }

func (c claim) item(from origin) page.Item {
	it := page.Item{Body: markdown.Text(c.Text), Credit: page.CreditFor(from.author), Mark: from.mark}
	switch {
	case c.Kind == KindNote:
		it.Date, it.TTL = page.Day(from.at), cmp.Or(c.ttl, page.NoteLifetime)
	case dated(c.Kind):
		it.Date, it.TTL = page.Day(from.at), cmp.Or(c.ttl, page.Permanent)
	case c.ttl > 0:
		it.Mark = it.Mark.With(page.FieldDate, page.Day(from.at)).With(page.FieldTTL, c.ttl.String())
	}
	return it
}

func (d *Draft) addClaim(c claim, from origin) *page.Block {
	it := c.item(from)
	if c.Kind != KindFix {
		return d.doc.AddItem(c.Kind, 0, it)
	}
	var row page.Cells
	row[page.ColumnText], row[page.ColumnSolution], row[page.ColumnDate] = it.Body+wording.Wrap(" *(", it.Credit, ")*"), markdown.Text(c.Solution), page.Day(from.at)
	return d.doc.AddRow(KindFix, row, it.Mark)
}

// refresh starts an entry's time again. It never shortens it unless asked to.
func (d *Draft) refresh(b *page.Block, ttl page.Lifetime, at time.Time) {
	if at.Before(b.Entry.Date) {
		return
	}
	hidden := func(m page.Mark) page.Mark {
		if ttl == page.Permanent {
			return m.With(page.FieldTTL, "").With(page.FieldDate, "")
		} else if ttl != page.Unsaid {
			m = m.With(page.FieldTTL, ttl.String())
		}
		if m.Get(page.FieldTTL) != "" {
			m = m.With(page.FieldDate, page.Day(at))
		}
		return m
	}
	if b.Form == page.FormRow {
		if row, m := page.ParseRow(b.Lines[0], b.Layout()); b.Entry.Kind == KindFix {
			row[page.ColumnDate] = page.Day(at)
			d.doc.Rewrite(b, row.Line(b.Layout(), hidden(m)))
		}
		return
	}
	it := page.ParseItem(b.Lines[0], b.Section)
	was := it
	if !dated(b.Entry.Kind) {
		it.Mark = hidden(it.Mark)
	} else if it.TTL = cmp.Or(ttl, it.TTL); it.Date != "" || it.TTL != page.Unsaid {
		it.Date = page.Day(at)
	}
	if it != was {
		d.doc.RewriteFirst(b, it.String())
	}
}

// contradicted returns the one-line entry that is contradicted, unless there are several.
func contradicted(d wording.Denial, stated []*page.Block) *page.Block {
	var found *page.Block
	for _, b := range stated {
		if b.Form != page.FormItem || len(b.Lines) > 1 || b.Entry.Kind == KindRuledOut || !d.Contradicts(asserted(b.Entry.Text)) {
			continue
		} else if found != nil {
			return nil
		}
		found = b
	}
	return found
}

// asserted is the gist of a statement or, of an earlier correction, its right half.
func asserted(text string) string {
	label, rest, _ := strings.Cut(text, ": ")
	if !slices.Contains(page.WordCorrection[:], label) {
		return wording.Gist(text)
	}
	return cmp.Or(wording.DenialIn(rest).Assertion(), wording.Gist(rest))
}
