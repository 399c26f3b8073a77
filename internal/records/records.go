// Package records reads what was recorded, saved or not.
//
// It lays the journals over the store, so a command shows up the moment it
// starts and exactly once. The store is never held while a caller's code runs:
// a reader stuck behind a pager must not keep saves waiting.
package records

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"slices"
	"time"

	"shellmem/internal/control"
	"shellmem/internal/home"
	"shellmem/internal/journal"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/store"
)

// Library is the recordings of one project, or of all.
type Library struct {
	home     *home.Home
	projects *project.Registry
	only     session.ProjectID
	// Terminal is the session of the terminal that this process runs in, if it is recorded.
	Terminal session.ID
}

// Open returns the recordings of a project; nil means all. Nothing of another
// project can then be reached, not even by its ID.
func Open(h *home.Home, projects *project.Registry, only *project.Project) *Library {
	l := &Library{home: h, projects: projects, Terminal: Flush(h)}
	if only != nil {
		l.only = only.ID
	}
	return l
}

// Flush has this terminal's recorder write all that it has seen, and returns
// its session. Without a recorder that answers, the journals must do as they are.
func Flush(h *home.Home) session.ID {
	reply, _ := control.Here(h.Getenv, control.Request{Op: control.Flush})
	return reply.Session
}

// Query chooses records. The zero value means all, oldest first, without output.
type Query struct {
	Session  session.ID // whole, as [Library.SessionID] returns it
	Since    time.Time
	Until    time.Time
	Backward bool
	Output   bool
	Where    func(*session.Record) bool
	Limit    int
	// Line and Within are those of [store.Query]. Within counts only saved records.
	Line   func(string) bool
	Within int
}

// A page is what is read in one visit to the store.
const (
	pageBytes      = 16 << 20
	recordOverhead = 600
)

// All yields the chosen records in the order that they started.
func (l *Library) All(q Query) iter.Seq2[session.Record, error] {
	return func(yield func(session.Record, error) bool) {
		// Journals first: one that is saved and removed meanwhile is then seen twice, not never.
		unsaved, err := l.Unsaved(q)
		c := l.newCursor(q, unsaved)
		for err == nil && !c.done {
			var page []session.Record
			err = store.View(l.home, func(r *store.Reader) (err error) {
				page, err = c.next(r)
				return err
			})
			for i := 0; err == nil && i < len(page); i++ {
				if !yield(page[i], nil) {
					return
				}
			}
		}
		if err != nil {
			yield(session.Record{}, err)
		}
	}
}

// List is [Library.All] as a slice.
func (l *Library) List(q Query) ([]session.Record, error) { return collect(l.All(q)) }

// Latest returns the last q.Limit records, oldest first.
func (l *Library) Latest(q Query) ([]session.Record, error) {
	q.Backward = true
	list, err := l.List(q)
	slices.Reverse(list)
	return list, err
}

// cursor merges the store's records with the unsaved ones, a page at a time.
type cursor struct {
	Query
	library *Library
	unsaved []session.Record // in the query's order
	newer   map[session.ID]bool
	left    int       // negative for no limit
	from    time.Time // where the next page starts
	done    bool
}

func (l *Library) newCursor(q Query, unsaved []session.Record) *cursor {
	return &cursor{Query: q, library: l, unsaved: unsaved, newer: idSet(unsaved), left: cmp.Or(q.Limit, -1)}
}

func (c *cursor) next(r *store.Reader) ([]session.Record, error) {
	q := store.Query{Session: c.Session, Project: c.library.only, Since: c.Since, Until: c.Until, Backward: c.Backward, Output: c.Output, Line: c.Line, Within: c.Within}
	if !c.from.IsZero() && c.Backward {
		q.Until = c.from.Add(time.Nanosecond)
	} else if !c.from.IsZero() {
		q.Since = c.from
	}
	var page []session.Record
	var size int
	add := func(rec session.Record) {
		if c.left != 0 && (c.Where == nil || c.Where(&rec)) {
			page, c.left = append(page, rec), c.left-1
			size += len(rec.Command) + len(rec.Output) + recordOverhead
		}
	}
	var previous time.Time
	for rec, err := range r.Records(q) {
		if err != nil {
			return nil, err
		}
		// A page ends between two instants, so that the next repeats nothing.
		if size > pageBytes && c.Within == 0 && !rec.Started.Equal(previous) {
			c.from = rec.Started
			return page, nil
		}
		previous = rec.Started
		for ; len(c.unsaved) > 0 && c.unsaved[0].Started.Before(rec.Started) != c.Backward; c.unsaved = c.unsaved[1:] {
			add(c.unsaved[0])
		}
		if !c.newer[rec.ID] {
			add(rec)
		}
		if c.left == 0 {
			break
		}
	}
	for _, rec := range c.unsaved {
		add(rec)
	}
	c.done = true
	return page, nil
}

// Unsaved returns the journals' records that the store lacks or has in an older
// form. Of q, Where and Limit do not apply.
func (l *Library) Unsaved(q Query) ([]session.Record, error) {
	journals, err := journal.List(l.home.JournalDir())
	if err != nil {
		return nil, err
	}
	var all []session.Record
	for _, j := range journals {
		if q.Session != "" && j.Session != q.Session {
			continue
		}
		found, err := j.ReadUnsaved(l.covers)
		if Unreadable(err) {
			return nil, err
		}
		kept := found[:0]
		for _, rec := range found {
			if !l.isAsking(&rec) {
				rec.ProjectID = l.projects.At(rec.Project).ID
				kept = append(kept, rec)
			}
		}
		all = append(all, q.narrow(kept)...)
	}
	slices.SortStableFunc(all, byStart)
	if q.Backward {
		slices.Reverse(all)
	}
	return all, nil
}

// narrow keeps the records of the query's times and lines, with output if it asks.
func (q Query) narrow(records []session.Record) []session.Record {
	records = slices.DeleteFunc(records, func(rec session.Record) bool {
		return rec.Started.Before(q.Since) || !q.Until.IsZero() && !rec.Started.Before(q.Until) || q.Line != nil && !q.Line(rec.Effective())
	})
	for i := 0; !q.Output && i < len(records); i++ {
		records[i].Output = ""
	}
	return records
}

// Unreadable reports whether an error from reading a journal must stop the
// reader. One that is gone has been saved, and doctor reports a newer one.
func Unreadable(err error) bool {
	return err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, journal.ErrNewer)
}

func (l *Library) covers(root string) bool { return l.only == "" || l.projects.At(root).ID == l.only }

// isAsking reports whether rec is the very command line that is reading.
func (l *Library) isAsking(rec *session.Record) bool {
	return rec.Session == l.Terminal && rec.State == session.Running && Own(rec)
}

func byStart(a, b session.Record) int { return a.Started.Compare(b.Started) }

func idSet(list []session.Record) map[session.ID]bool {
	set := make(map[session.ID]bool, len(list))
	for i := range list {
		set[list[i].ID] = true
	}
	return set
}

func collect[T any](seq iter.Seq2[T, error]) ([]T, error) {
	var all []T
	for v, err := range seq {
		if err != nil {
			return nil, err
		}
		all = append(all, v)
	}
	return all, nil
}
