// Package handover writes a session so that someone else can carry it on: a
// colleague, or an assistant with a window of a given size.
//
// A hand-over is verbatim until it would fill half the window. From then on
// its older part is a summary. Compacting and clearing change only what is
// handed over; the recording and the memory stay as they are.
package handover

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"shellmem/internal/control"
	"shellmem/internal/home"
	"shellmem/internal/project"
	"shellmem/internal/records"
	"shellmem/internal/session"
)

// Sizes of an assistant's window, in tokens.
const (
	DefaultWindow = 32000
	MinWindow     = 200
)

// keptByCompact is how many records stay verbatim when a summary is forced.
const keptByCompact = 4

// The reasons for there being no hand-over.
var (
	ErrNothing = errors.New("this project has no session to hand over")
	ErrCleared = errors.New("nothing has been recorded here since the last clear")
)

// Request says which hand-over is wanted.
type Request struct {
	Project project.Project
	// Session is an ID or its prefix; empty means the project's latest.
	Session string
	// Anywhere lets Session be one of another project's.
	Anywhere bool
	Window   int // tokens; zero for the default
	MaxBytes int // zero for no limit of its own
}

// Make returns the hand-over.
func Make(h *home.Home, projects *project.Registry, req Request) (*HandOver, error) {
	s, err := find(h, projects, req)
	if err != nil {
		return nil, err
	}
	return s.compose(req), nil
}

// Compact makes this and later hand-overs of the session summarize all but its
// last few records. It returns the hand-over as it was and as it is now.
func Compact(h *home.Home, projects *project.Registry, req Request) (before, after *HandOver, err error) {
	s, err := find(h, projects, req)
	if err != nil {
		return nil, nil, err
	}
	before = s.compose(req)
	s.compacted = max(before.Summarized, len(s.records)-min(keptByCompact, len(s.records)/2))
	err = changeMarks(h, s.project, func(m *marks) { m.Compacted[s.id] = s.records[s.compacted-1].ID })
	return before, s.compose(req), err
}

// Clear makes the project's next hand-over start from now, and begins a new
// session in this terminal. It returns the session that ended there, if any.
func Clear(h *home.Home, projects *project.Registry, p project.Project) (ended session.ID, err error) {
	library, now := records.Open(h, projects, &p), time.Now()
	ahead, err := library.List(records.Query{Since: now})
	if err != nil {
		return "", err
	}
	if _, err := control.Here(h.Getenv, control.Request{Op: control.Clear}); err != nil && !errors.Is(err, control.ErrNoRecorder) {
		return "", err
	}
	return library.Terminal, changeMarks(h, p, func(m *marks) {
		m.Cleared = now
		clear(m.Ahead)
		for _, r := range ahead {
			m.Ahead[r.Session] = r.Ended()
		}
	})
}

// source is the part of a session that is to be handed over.
type source struct {
	id        session.ID
	project   project.Project
	host      string
	title     string
	records   []session.Record
	compacted int            // leading records that are summarized on request
	modelled  []session.Fact // what a model added to the stored summary
}

func find(h *home.Home, projects *project.Registry, req Request) (*source, error) {
	m, err := readMarks(h, req.Project)
	if err != nil {
		return nil, err
	}
	library := records.Open(h, projects, &req.Project)
	id := req.Session
	if id == "" {
		if id, err = latest(library, m); err != nil {
			return nil, err
		}
	}
	t, err := library.Transcript(id)
	if errors.Is(err, records.ErrNoSession) && req.Anywhere && req.Session != "" {
		if t, err = records.Open(h, projects, nil).Transcript(id); err == nil {
			req.Project, req.Anywhere = projects.At(t.Records[len(t.Records)-1].Project), false
			return find(h, projects, req)
		}
	}
	if err != nil {
		return nil, err
	}
	s := &source{id: t.ID, project: req.Project, host: h.Host}
	// Shellmem's own output is not recorded, so its commands would say nothing.
	s.records = slices.DeleteFunc(t.Records, func(r session.Record) bool {
		return records.Own(&r) || req.Session == "" && !r.Started.After(m.cleared(t.ID))
	})
	if len(s.records) == 0 {
		return nil, m.whyNothing()
	}
	s.compacted = 1 + slices.IndexFunc(s.records, func(r session.Record) bool { return r.ID == m.Compacted[t.ID] })
	for _, part := range t.Parts {
		if !part.Started.Before(m.cleared(t.ID)) || req.Session != "" {
			s.title = part.Title
			s.modelled = slices.DeleteFunc(part.Facts, func(f session.Fact) bool { return !f.Model })
		}
	}
	return s, nil
}

// latest is the last session that did something since the project was cleared.
func latest(library *records.Library, m *marks) (string, error) {
	found, err := library.Sessions(records.SessionQuery{Since: m.Cleared, Limit: 1, Where: func(s *session.Summary) bool {
		return !s.Trivial() && s.Ended.After(m.cleared(s.Session))
	}})
	if err != nil || len(found) == 0 {
		return "", cmp.Or(err, m.whyNothing())
	}
	return string(found[0].Session), nil
}

func (m *marks) whyNothing() error {
	if m.Cleared.IsZero() {
		return ErrNothing
	}
	return ErrCleared
}
