package memory

import (
	"cmp"
	"slices"
	"time"

	"shellmem/memory/page"
)

const (
	hotFor    = 7 * 24 * time.Hour  // how long a session stays in hot memory
	activeFor = 30 * 24 * time.Hour // how long an unvisited project counts as active
)

func (v *visit) aged(t time.Time) bool { return v.now.Sub(t) > hotFor }

// keeps reports whether this host is the one to archive a block.
func (v *visit) keeps(b *page.Block) bool { return !b.Entry.Derived || b.Keeper() == v.home.Host }

// expire archives what has had its time.
func (d *Draft) expire() {
	if d.blocked != "" {
		return
	}
	var gone []*page.Block
	rows := 0
	for _, b := range d.doc.Of() {
		e := b.Entry
		if !d.keeps(b) || b.HasOpenSubtask() {
			continue
		}
		due := e.Expired(d.now)
		switch e.Kind {
		case KindDone:
			due = true
		case KindProject:
			due = b.Ours() && !b.Pinned() && d.now.Sub(e.Date) > activeFor
		case KindSession:
			ended := e.Date
			if b.Form != page.FormSession {
				ended = ended.AddDate(0, 0, 1) // a row gives only the day
			}
			if b.Form == page.FormRow && b.Ours() {
				rows++
			}
			due = !e.Date.IsZero() && d.aged(ended) || b.Ours() && rows > historyRows
		}
		if due {
			gone = append(gone, b)
		}
	}
	d.retire(gone...)
	d.retire(slices.Concat(d.surplus(KindFix), d.surplus(KindReference), d.surplus(KindProject))...)
}

// derivedRows bounds the derived runbook rows, references and active projects
// of a file. Rows in the archive are still searched, and still give hints.
const derivedRows = 40

func (d *Draft) surplus(kind Kind) []*page.Block {
	rows := slices.DeleteFunc(d.doc.Of(kind), func(b *page.Block) bool { return !b.Ours() || !d.keeps(b) || b.Pinned() })
	if len(rows) <= derivedRows {
		return nil
	}
	slices.SortStableFunc(rows, func(a, b *page.Block) int { return a.Entry.Date.Compare(b.Entry.Date) })
	if kind == KindFix {
		return rows[:len(rows)-derivedRows*3/4] // several, so that most saves need not rewrite the archived runbook
	}
	return rows[:len(rows)-derivedRows]
}

// retire moves blocks to the archive or, if they are another host's, to the overflow.
func (d *Draft) retire(blocks ...*page.Block) {
	for _, b := range blocks {
		e := b.Entry
		if e.Kind == KindDone && b.Form == page.FormItem && e.Date.IsZero() {
			it := page.ParseItem(b.Lines[0], b.Section)
			it.Box, it.Ended = cmp.Or(it.Box, "[x]"), page.Day(d.now)
			d.doc.RewriteFirst(b, it.String())
		}
		// These lines only repeat what a project's own session says.
		if repeats := b.Ours() && b.Form != page.FormSession && (e.Kind == KindSession || e.Kind == KindProject); !repeats {
			if left := *b; d.keeps(b) {
				d.leaving = append(d.leaving, &left)
			} else {
				d.overflow = append(d.overflow, &left)
			}
		}
		switch {
		case e.Derived:
			d.tombs().Release(b.Keys()...)
		case e.Kind != KindDone:
			d.tombs().Release(b.Key()) // so that the same note, refreshed on another machine, lives on
		}
	}
	d.doc.Remove(blocks...)
}

// drop takes out a derived block that may be derived again.
func (d *Draft) drop(b *page.Block) {
	d.tombs().Release(b.Keys()...)
	d.doc.Remove(b)
}

// evictionRank orders what may go when a file is too long. Zero never goes.
func (d *Draft) evictionRank(b *page.Block) int {
	switch e := b.Entry; {
	case b == d.latest || b.HasOpenSubtask():
	case e.Kind == KindSession && e.Derived:
		return 1
	case b.Ours() && !b.Pinned():
		return 2
	case e.Kind == KindDone || e.Kind == KindSession:
		return 3
	case !e.Expires.IsZero():
		return rankNote
	}
	return 0
}

const rankNote = 4

// fixedLines counts the lines that no eviction can take.
func (d *Draft) fixedLines() int {
	n := 0
	for _, b := range d.doc.Blocks {
		if b.Entry.Kind == "" || d.evictionRank(b) == 0 {
			n += len(b.Lines)
		}
	}
	return n
}

// fit archives the oldest of what may go, until the file is within its limit. It reports whether any went.
func (d *Draft) fit() bool {
	excess := d.doc.LineCount() - MaxLines
	if excess <= 0 {
		return false
	}
	hopeless := d.fixedLines() > MaxLines // then giving up notes would gain nothing
	candidates := slices.DeleteFunc(d.doc.Of(), func(b *page.Block) bool {
		rank := d.evictionRank(b)
		return rank == 0 || rank == rankNote && hopeless
	})
	slices.Reverse(candidates) // within a day, the lower one is the older
	slices.SortStableFunc(candidates, func(a, b *page.Block) int {
		return cmp.Or(d.evictionRank(a)-d.evictionRank(b), a.Entry.Date.Compare(b.Entry.Date))
	})
	n := 0
	for ; n < len(candidates) && excess > 0; n++ {
		excess -= len(candidates[n].Lines)
	}
	// Where sessions fill the file, a few more go, so that most saves need not rewrite a month's note.
	const slack, sessionsKept = 50, 20
	for ; n+sessionsKept < len(candidates) && excess > -slack && d.evictionRank(candidates[n+sessionsKept]) == 1; n++ {
		excess -= len(candidates[n].Lines)
	}
	d.retire(candidates[:n]...)
	return n > 0
}
