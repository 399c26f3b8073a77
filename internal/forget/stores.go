package forget

import (
	"errors"
	"slices"
	"time"
	"unicode"

	"shellmem/internal/kb"
	"shellmem/internal/parallel"
	"shellmem/internal/runbook"
	"shellmem/internal/session"
	"shellmem/internal/shelf"
	"shellmem/internal/store"
)

// stores takes the live one last, since that is what finds the records.
func (r *Removal) stores(plan *Plan) error {
	unwanted := store.Unwanted{Since: plan.since, Record: r.unwanted(plan), Summary: func(s *session.Summary) bool {
		if r.target.Project != nil {
			return s.Project == r.target.Project.ID
		}
		return s.Session == r.target.Session || plan.touched[s.Session] || r.holds != nil && summaryHolds(s, r.holds)
	}}
	err := store.PurgeSetAside(r.home, unwanted)
	purged := store.SetAside(r.home, time.Time{})
	err = errors.Join(err, r.liveStore(plan))
	if !slices.Equal(purged, store.SetAside(r.home, time.Time{})) { // it was found damaged just now
		err = errors.Join(err, store.PurgeSetAside(r.home, unwanted))
	}
	return err
}

// liveStore purges the known fixes too, while the store is being opened.
func (r *Removal) liveStore(plan *Plan) error {
	fixes := parallel.Ahead(func() (struct{}, error) { return struct{}{}, runbook.Purge(r.home, r.unwanted(plan)) })
	defer func() { _, _ = fixes() }() // if the store fails first, that is the error to report
	reach := store.Everything
	// With a damaged store, a session may have lost records that its summary still quotes.
	if r.holds == nil && r.target.Project == nil && len(plan.ids) > 0 && len(plan.SetAside) == 0 {
		reach = store.FromRecords
	}
	return store.Purge(r.home, reach, func(w *store.Writer) error {
		// The Markdown is clean by now, so only a file that has changed can have been derived from the target.
		if evicted, err := w.Evict(shelf.Unchanged(r.home), r.unwantedPassage()); err != nil {
			return err
		} else if evicted {
			kb.Postpone(r.home)
		}
		if _, err := fixes(); err != nil {
			return err
		} else if err := r.summaries(w, plan); err != nil {
			return err
		}
		return w.Remove(plan.ids)
	})
}

func (r *Removal) unwantedPassage() func(*store.Passage) bool {
	if r.holds == nil {
		return nil
	}
	return func(p *store.Passage) bool { return slices.ContainsFunc([]string{p.Text, p.Title, p.Path}, r.holds) }
}

// summaries may drop any that is touched: the next save makes it again.
func (r *Removal) summaries(w *store.Writer, plan *Plan) error {
	if r.target.Project != nil {
		return w.RemoveSummaries(store.Query{Project: r.target.Project.ID})
	}
	for _, id := range append(plan.sessions(), r.target.Session) {
		if id == "" {
			continue // which would select them all
		}
		if err := w.RemoveSummaries(store.Query{Session: id}); err != nil {
			return err
		}
	}
	if r.holds == nil {
		return nil
	}
	// JSON may escape any character but a letter or a digit.
	suspect := matcher(longest(r.target.Text, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }))
	return w.RemoveSummariesWhere(func(json []byte) bool { return suspect(string(json)) }, func(s *session.Summary) bool { return summaryHolds(s, r.holds) })
}
