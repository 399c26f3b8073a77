package records

import (
	"cmp"
	"slices"
	"time"

	"shellmem/internal/session"
	"shellmem/internal/store"
)

// Tallies is [Library.Sessions] for a caller that needs only the figures, of
// sessions that did more than pass through. It also returns their projects' names.
func (l *Library) Tallies(since time.Time) ([]store.Tally, map[session.ProjectID]string, error) {
	unsaved, open, err := l.journals("")
	if err != nil {
		return nil, nil, err
	}
	var all []store.Tally
	err = store.View(l.home, func(r *store.Reader) (err error) {
		if all, err = r.Tallies(since); err != nil {
			return err
		}
		all = slices.DeleteFunc(all, func(t store.Tally) bool { return unsaved[t.Session] != nil })
		for id, fresh := range unsaved {
			list, err := whole(r, id, fresh)
			if err != nil {
				return err
			}
			for _, s := range l.summarize(list) {
				all = append(all, store.TallyOf(&s.Summary))
			}
		}
		return nil
	})
	all = slices.DeleteFunc(all, func(t store.Tally) bool {
		return t.Trivial || t.Ended.Before(since) || l.only != "" && t.Project != l.only
	})
	names := map[session.ProjectID]string{}
	var samples []Session // one of each project
	for _, t := range all {
		if _, ok := names[t.Project]; !ok {
			names[t.Project], samples = "", append(samples, Session{Session: t.Session, Project: t.Project})
		}
	}
	err = cmp.Or(err, l.describe(samples, open))
	for _, s := range samples {
		names[s.Project] = s.Name
	}
	return all, names, err
}
