package store

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"shellmem/internal/home"
	"shellmem/internal/session"
)

// Edit says what [Rewrite] changes. Each function may change what it is given,
// other than its IDs, and reports whether to keep it. A nil one keeps all.
type Edit struct {
	Within  Query // only what this selects is offered
	Record  func(*session.Record) (keep bool)
	Summary func(*session.Summary) (keep bool)
}

// Rewrite applies an edit to the store and to those set aside, and then copies
// each to new files, so that none holds what was removed. It also drops the
// shelves, which the next search fills again from their files.
func Rewrite(h *home.Home, edit Edit) error {
	err := Update(h, func(w *Writer) error { return w.apply(edit) })
	if errors.Is(err, ErrDamaged) { // doctor goes on reporting it
		err = Update(h, func(w *Writer) error { return w.apply(edit) })
	}
	release, lockErr := lockWriters(h)
	if lockErr != nil {
		return cmp.Or(err, lockErr)
	}
	defer release()
	for _, aside := range setAsideFolders(h) {
		if aside.has("") { // a leftover of its last scrub goes with the first
			err = errors.Join(err, aside.scrub(edit))
		}
	}
	return err
}

func (w *Writer) apply(edit Edit) error {
	w.meta.Remnants = true
	if err := w.commitMeta(); err != nil {
		return err
	}
	if edit.Record != nil {
		if err := w.editRecords(edit); err != nil {
			return err
		}
	}
	if edit.Summary != nil {
		if err := w.editSummaries(edit); err != nil {
			return err
		}
	}
	return w.dropShelves()
}

func (w *Writer) editRecords(edit Edit) error {
	removed := map[session.ID]bool{}
	q := edit.Within
	q.Output = true
	var writeErr error
	err := w.entries(q, func(n uint32, old entry) bool {
		r := old.Record
		r.Context = maps.Clone(r.Context)
		edited := &r
		if !edit.Record(edited) {
			edited, removed[old.Session] = nil, true
		} else if same(edited, &old.Record) {
			return true
		}
		if writeErr = w.invalidate(n); writeErr == nil {
			writeErr = w.write(n, edited, old)
		}
		if writeErr == nil && len(w.dirty) > blockRecords {
			writeErr = w.commit()
		}
		return writeErr == nil
	})
	if err := cmp.Or(err, writeErr, w.commit()); err != nil {
		return err
	}
	w.ids = idCache{}
	for id := range removed {
		if err := w.pruneSession(id); err != nil {
			return err
		}
	}
	return w.commit()
}

// pruneSession takes removed records off a session's list.
func (w *Writer) pruneSession(id session.ID) error {
	var left []uint32
	err := w.sessionMoments(Query{Session: id}, func(m moment) bool {
		left = append(left, m.number)
		return true
	})
	if err == nil {
		slices.Sort(left)
		w.set(textKey(keySession, string(id)), encodeNumbers(left))
	}
	return err
}

func (w *Writer) editSummaries(edit Edit) error {
	for s, err := range w.Summaries(edit.Within) {
		if err != nil {
			return err
		}
		if old := s; !edit.Summary(&s) {
			w.removeSummary(&old)
		} else if err := w.PutSummary(s); err != nil {
			return err
		}
	}
	return w.commit()
}
