package store

import (
	"errors"
	"slices"

	"shellmem/internal/home"
	"shellmem/internal/session"
)

// Reach is what a [Purge] must take off the disk.
type Reach int

const (
	// Everything is all that was ever removed or replaced.
	Everything Reach = iota
	// FromRecords is all that can have come from the records given to [Writer.Remove].
	// If they are recent, that spares the bulk of the store, which was written before them.
	FromRecords
)

// Purge is an [Update] after which no file of the store holds what is in reach.
func Purge(h *home.Home, reach Reach, remove func(*Writer) error) error {
	purge := func(w *Writer) error {
		w.sparePacked = reach == FromRecords && !w.meta.Remnants
		w.meta.Remnants = true // first, so that the next update finishes what a crash cuts short
		if err := w.commitMeta(); err != nil {
			return err
		}
		return remove(w)
	}
	err := Update(h, purge)
	if errors.Is(err, ErrDamaged) { // doctor goes on reporting it
		reach = Everything // the salvage has numbered the records anew
		err = Update(h, purge)
	}
	return err
}

// Remove takes out the records with these IDs, if the store has them.
func (w *Writer) Remove(ids []session.ID) error {
	if err := w.updateIndex(); err != nil {
		return err
	}
	var numbers []uint32
	for _, id := range ids {
		if n, ok, err := w.number(id, nil); err != nil {
			return err
		} else if ok {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	numbers, w.ids = slices.Compact(numbers), idCache{}
	if len(numbers) > 0 && (w.meta.Unpacked == nil || numbers[0] < *w.meta.Unpacked) {
		w.sparePacked = false
	}
	sessions := map[session.ID]bool{}
	for _, n := range numbers {
		old, err := w.entry(n, false)
		if err == nil {
			err = w.invalidate(n)
		}
		if err == nil {
			err = w.write(n, nil, old)
		}
		if err == nil && len(w.dirty) > blockRecords {
			err = w.commit()
		}
		if sessions[old.Session] = true; err != nil {
			return err
		}
	}
	for id := range sessions {
		if err := w.pruneSession(id); err != nil {
			return err
		}
	}
	return w.mend(w.thin(numbers))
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

// RemoveSummaries takes out those that the query selects.
func (w *Writer) RemoveSummaries(q Query) error {
	for s, err := range w.Summaries(q) {
		if err != nil {
			return err
		}
		w.removeSummary(&s)
	}
	return w.commit()
}

// RemoveSummariesWhere takes out those that unwanted selects. Only the ones
// whose JSON passes suspect are decoded and shown to it.
func (w *Writer) RemoveSummariesWhere(suspect func(json []byte) bool, unwanted func(*session.Summary) bool) error {
	var readErr error
	err := w.data.Scan([]byte{keySummary}, nil, func(data []byte) bool {
		if suspect(data) {
			var s session.Summary
			if s, readErr = decodeJSON[session.Summary](data); readErr == nil && unwanted(&s) {
				w.removeSummary(&s)
			}
		}
		return readErr == nil
	})
	return errors.Join(err, readErr, w.commit())
}
