package records

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"shellmem/internal/journal"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/store"
	"shellmem/summarize"
)

// Session is what one session did in one project.
type Session struct {
	session.Summary
	// Root and Name are the project's. Root stands in JSON where a record's does.
	Root string `json:"project"`
	Name string `json:"project_name"`
	Open bool   `json:"open"`
}

// Transcript is one session, in every project that the library covers.
type Transcript struct {
	ID      session.ID
	Parts   []Session // in the order that they began
	Records []session.Record
}

// SessionQuery chooses sessions. The zero value means all.
type SessionQuery struct {
	Since time.Time // by their end
	Where func(*session.Summary) bool
	// Ticket spares Where the saved sessions that name no ticket with this number.
	Ticket string
	Limit  int
}

// Sessions returns the chosen sessions, the latest first. An imported shell
// history has no summary, and is not among them.
func (l *Library) Sessions(q SessionQuery) ([]Session, error) {
	limit := q.Limit
	where := func(s *session.Summary) bool { return !s.Ended.Before(q.Since) && (q.Where == nil || q.Where(s)) }
	unsaved, open, err := l.journals("")
	if err != nil {
		return nil, err
	}
	var all []Session
	err = store.View(l.home, func(r *store.Reader) error {
		for id, fresh := range unsaved {
			list, err := whole(r, id, fresh)
			if err != nil {
				return err
			}
			all = append(all, l.summarize(list)...)
		}
		all = slices.DeleteFunc(all, func(s Session) bool { return !where(&s.Summary) })
		fresh := len(all)
		for s, err := range r.Summaries(store.Query{Project: l.only, Since: q.Since, Ticket: q.Ticket, Backward: true}) {
			if err != nil || limit > 0 && len(all)-fresh == limit {
				return err
			}
			if unsaved[s.Session] == nil && where(&s) {
				all = append(all, Session{Summary: s})
			}
		}
		return nil
	})
	slices.SortStableFunc(all, func(a, b Session) int { return b.Ended.Compare(a.Ended) })
	if limit > 0 {
		all = all[:min(limit, len(all))]
	}
	return all, cmp.Or(err, l.describe(all, open))
}

// Transcript returns the session whose ID starts with prefix, output and all.
func (l *Library) Transcript(prefix string) (Transcript, error) {
	id, err := l.SessionID(prefix)
	if err != nil {
		return Transcript{}, err
	}
	unsaved, open, err := l.journals(id)
	if err != nil {
		return Transcript{}, err
	}
	t := Transcript{ID: id}
	err = store.View(l.home, func(r *store.Reader) error {
		if t.Records, err = whole(r, id, unsaved[id]); err != nil || unsaved[id] != nil {
			return err
		}
		// The stored summary may hold more than the rules make of the records alone.
		stored, err := collect(r.Summaries(store.Query{Session: id, Project: l.only}))
		for _, s := range stored {
			t.Parts = append(t.Parts, Session{Summary: s})
		}
		return err
	})
	t.Records = slices.DeleteFunc(t.Records, func(r session.Record) bool { return l.only != "" && r.ProjectID != l.only || l.isAsking(&r) })
	if err != nil {
		return t, err
	} else if len(t.Records) == 0 {
		return t, fmt.Errorf("%w: %q", ErrNoSession, prefix)
	}
	if t.Parts == nil {
		t.Parts = l.summarize(t.Records)
	}
	slices.SortStableFunc(t.Parts, func(a, b Session) int { return a.Started.Compare(b.Started) })
	return t, l.describe(t.Parts, open)
}

// whole returns a session's records with their output: the unsaved ones, and the rest from the store.
func whole(r *store.Reader, id session.ID, unsaved []session.Record) ([]session.Record, error) {
	stored, err := collect(r.Records(store.Query{Session: id, Output: true}))
	newer := idSet(unsaved)
	all := append(slices.DeleteFunc(stored, func(rec session.Record) bool { return newer[rec.ID] }), unsaved...)
	slices.SortStableFunc(all, byStart)
	return all, err
}

// journals returns the unsaved records of one session or of all, and which are open.
func (l *Library) journals(only session.ID) (unsaved map[session.ID][]session.Record, open map[session.ID]bool, err error) {
	list, err := l.Unsaved(Query{Session: only, Output: true})
	if err != nil {
		return nil, nil, err
	}
	unsaved, open = map[session.ID][]session.Record{}, map[session.ID]bool{}
	for _, rec := range list {
		unsaved[rec.Session] = append(unsaved[rec.Session], rec)
	}
	journals, err := journal.List(l.home.JournalDir())
	for _, j := range journals {
		status, err := j.Status()
		open[j.Session] = err == nil && !status.Ended
	}
	return unsaved, open, err
}

func (l *Library) summarize(whole []session.Record) []Session {
	var parts []Session
	for _, s := range summarize.Session(whole) {
		if l.only == "" || s.Project == l.only {
			parts = append(parts, Session{Summary: s})
		}
	}
	return parts
}

// describe names the sessions' projects.
func (l *Library) describe(sessions []Session, open map[session.ID]bool) error {
	known := map[session.ProjectID]project.Project{}
	for _, p := range l.projects.All() {
		known[p.ID] = p
	}
	for i := range sessions {
		s := &sessions[i]
		p, enrolled := known[s.Project]
		if !enrolled { // unsaved so far, or only passed through: its records know the folder
			within := *l
			within.only = s.Project
			for rec, err := range within.All(Query{Session: s.Session, Limit: 1}) {
				if err != nil {
					return err
				}
				p = l.projects.At(rec.Project)
				known[s.Project] = p
			}
		}
		s.Root, s.Name, s.Open = p.Root, p.Name, open[s.Session]
	}
	return nil
}
