package records

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/internal/journal"
	"shellmem/internal/session"
	"shellmem/internal/store"
)

// The errors of a look-up by ID.
var (
	ErrNoRecord  = errors.New("no such command")
	ErrNoSession = errors.New("no such session")
	ErrAmbiguous = errors.New("more than one id starts with")
)

// Record returns the record whose ID starts with prefix, with its output.
func (l *Library) Record(prefix string) (rec session.Record, err error) {
	unsaved, err := l.Unsaved(Query{Output: true})
	if err != nil {
		return rec, err
	}
	err = store.View(l.home, func(r *store.Reader) (err error) {
		rec, err = l.record(r, prefix, unsaved)
		return err
	})
	return rec, err
}

func (l *Library) record(r *store.Reader, prefix string, unsaved []session.Record) (session.Record, error) {
	found := slices.Clone(unsaved)
	rec, err := r.Record(prefix)
	if err == nil && (l.only == "" || rec.ProjectID == l.only) {
		found = append(found, rec)
	}
	return choose(prefix, found, func(r session.Record) session.ID { return r.ID }, err, ErrNoRecord)
}

// Onward returns [Library.Record] and a short [Library.List] from when it started,
// oldest first. It opens the store once, which is most of what either costs.
func (l *Library) Onward(prefix string, q Query) (first session.Record, list []session.Record, err error) {
	unsaved, err := l.Unsaved(Query{Output: true})
	if err != nil {
		return first, nil, err
	}
	err = store.View(l.home, func(r *store.Reader) (err error) {
		if first, err = l.record(r, prefix, unsaved); err == nil {
			q.Since = first.Started
			unsaved = slices.DeleteFunc(unsaved, func(rec session.Record) bool { return q.Session != "" && rec.Session != q.Session })
			list, err = l.newCursor(q, q.narrow(unsaved)).next(r)
		}
		return err
	})
	return first, list, err
}

// SessionID returns the ID of the session that starts with prefix.
func (l *Library) SessionID(prefix string) (session.ID, error) {
	journals, err := journal.List(l.home.JournalDir())
	if err != nil {
		return "", err
	}
	found := []session.ID{l.Terminal}
	for _, j := range journals {
		found = append(found, j.Session)
	}
	err = store.View(l.home, func(r *store.Reader) error {
		id, err := r.SessionID(prefix)
		found = append(found, id)
		return err
	})
	return choose(prefix, found, func(id session.ID) session.ID { return id }, err, ErrNoSession)
}

// choose picks the first candidate with the one ID that prefix names. fromStore
// is what the store said to the same question.
func choose[T any](prefix string, candidates []T, id func(T) session.ID, fromStore, notFound error) (chosen T, err error) {
	ambiguous := errors.Is(fromStore, store.ErrAmbiguous)
	if fromStore != nil && !ambiguous && !errors.Is(fromStore, store.ErrNotFound) {
		return chosen, fromStore
	}
	candidates = slices.DeleteFunc(candidates, func(c T) bool { return prefix == "" || !strings.HasPrefix(string(id(c)), prefix) })
	if i := slices.IndexFunc(candidates, func(c T) bool { return string(id(c)) == prefix }); i >= 0 {
		return candidates[i], nil
	}
	switch {
	case ambiguous || slices.ContainsFunc(candidates, func(c T) bool { return id(c) != id(candidates[0]) }):
		return chosen, fmt.Errorf("%w %q\ngive more of it", ErrAmbiguous, prefix)
	case len(candidates) == 0:
		return chosen, fmt.Errorf("%w: %q", notFound, prefix)
	}
	return candidates[0], nil
}

// Last returns, with its output, the latest command that where accepts. This
// terminal's comes before any other's. Shellmem's own commands are passed over.
func (l *Library) Last(where func(*session.Record) bool) (session.Record, error) {
	return l.last(func(r *session.Record) bool { return r.Kind == session.KindCommand && !Own(r) && where(r) })
}

// LastTyped is like [Library.Last] for any command at all, shellmem's own too.
func (l *Library) LastTyped() (session.Record, error) {
	return l.last(func(r *session.Record) bool { return r.Kind == session.KindCommand })
}

func (l *Library) last(where func(*session.Record) bool) (session.Record, error) {
	q := Query{Backward: true, Limit: 1, Output: true, Where: where}
	for _, q.Session = range slices.Compact([]session.ID{l.Terminal, ""}) {
		for rec, err := range l.All(q) {
			return rec, err
		}
	}
	return session.Record{}, ErrNoRecord
}

// Around returns a record with up to n of its session's on either side. Of q,
// Output and Where apply.
func (l *Library) Around(middle session.Record, n int, q Query) ([]session.Record, error) {
	// An imported history is one endless session, so only the neighbours are read.
	before, err := l.Latest(Query{Session: middle.Session, Until: middle.Started, Limit: n + 1, Output: q.Output, Where: q.Where})
	if err != nil {
		return nil, err
	}
	reached := false
	rest, err := l.List(Query{Session: middle.Session, Since: middle.Started, Limit: n + 1, Output: q.Output, Where: func(r *session.Record) bool {
		if r.ID != middle.ID && q.Where != nil && !q.Where(r) {
			return false
		}
		if reached = reached || r.ID == middle.ID; !reached {
			before = append(before, *r) // started in the same instant
		}
		return reached
	}})
	return append(before[max(0, len(before)-n):], rest...), err
}

// Own reports whether a record is a line that starts by running shellmem.
func Own(r *session.Record) bool {
	if r.Kind != session.KindCommand || !strings.Contains(r.Effective(), "shellmem") {
		return false
	}
	commands := cmdline.Parse(r.Effective()).Commands
	return len(commands) > 0 && commands[0].Name == "shellmem"
}
