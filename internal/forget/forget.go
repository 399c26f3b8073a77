// Package forget removes recordings so that no file of ours holds their bytes.
//
// The store is changed last, because it is what finds the records: a removal
// that is cut short is finished by asking for it again.
package forget

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"shellmem/internal/control"
	"shellmem/internal/home"
	"shellmem/internal/journal"
	"shellmem/internal/project"
	"shellmem/internal/records"
	"shellmem/internal/runbook"
	"shellmem/internal/save"
	"shellmem/internal/session"
	"shellmem/internal/store"
	"shellmem/memory"
)

// Target says what is to go. One field is set.
type Target struct {
	Records []session.ID
	Session session.ID
	Project *project.Project
	// Text goes in any letter case, with every record and memory entry that holds it.
	Text string
}

// Plan is what a removal would take, or took.
type Plan struct {
	Count  int              // of records
	Latest []session.Record // the last few of them, without output
	Files  []memory.Scrubbed
	// Unreached names places of ours that may still hold it.
	Unreached []string

	ids     []session.ID
	touched map[session.ID]bool // sessions to summarize again
	quoted  []string
}

// shown is how many records a plan lists.
const shown = 20

// Empty reports whether nothing was found.
func (p *Plan) Empty() bool { return p.Count == 0 && len(p.Files) == 0 }

// Preview finds what [Remove] would take, and changes nothing.
func Preview(h *home.Home, projects *project.Registry, t Target) (*Plan, error) {
	// A recorder that does not answer is reported when it is told to forget.
	_ = control.Broadcast(h.JournalDir(), control.Request{Op: control.Flush})
	r := newRemoval(h, projects, t)
	plan, err := r.find()
	if err != nil {
		return nil, err
	}
	return plan, r.markdown(plan, true)
}

// Remove takes the target out of live recorders, journals, hot files, backups,
// the archive, the known fixes and the store. What is left of a session is
// summarized again.
func Remove(h *home.Home, projects *project.Registry, t Target) (*Plan, error) {
	turn, err := save.Take(h)
	if err != nil {
		return nil, err
	}
	defer turn.Release()
	r := newRemoval(h, projects, t)
	plan, err := r.find()
	if err != nil {
		return nil, err
	}
	if err := r.recorders(plan); err != nil {
		plan.Unreached = append(plan.Unreached, err.Error())
	}
	for _, step := range []func() error{
		func() error { return turn.Redo(slices.Sorted(maps.Keys(plan.touched))) },
		func() error { return r.journals(plan) },
		func() error { return r.markdown(plan, false) },
		func() error { return r.runbook(plan) },
		turn.DropLog,
		func() error { return r.store(plan) },
	} {
		if err := step(); err != nil {
			return plan, fmt.Errorf("not everything was removed: %w\nrun the same command again", err)
		}
	}
	if _, err := turn.Save(); err != nil {
		return plan, fmt.Errorf("it is removed, but what is left of its sessions was not summarized again: %w", err)
	}
	return plan, nil
}

type removal struct {
	Target
	home     *home.Home
	projects *project.Registry
	holds    func(string) bool // nil unless Text is set
}

func newRemoval(h *home.Home, projects *project.Registry, t Target) *removal {
	r := &removal{Target: t, home: h, projects: projects}
	if t.Text != "" {
		r.holds = matcher(t.Text)
	}
	return r
}

func (r *removal) matches(rec *session.Record) bool {
	switch {
	case r.holds != nil:
		return recordHolds(rec, r.holds)
	case r.Project != nil:
		return rec.ProjectID == r.Project.ID || rec.ProjectID == "" && r.projects.At(rec.Project).ID == r.Project.ID
	}
	return r.Session != "" && rec.Session == r.Session || slices.Contains(r.Records, rec.ID)
}

func (r *removal) find() (*Plan, error) {
	plan := &Plan{touched: map[session.ID]bool{}}
	library := records.Open(r.home, r.projects, r.Project)
	var gone []session.Record
	add := func(rec session.Record) {
		plan.Count, plan.ids, plan.touched[rec.Session] = plan.Count+1, append(plan.ids, rec.ID), true
		rec.Output = ""
		plan.Latest = append(plan.Latest[max(0, len(plan.Latest)+1-shown):], rec)
		// A project's entries go with its file, and those that hold a text by the text.
		if r.Project == nil && r.holds == nil {
			gone = append(gone, rec)
		}
	}
	for _, id := range r.Records {
		if rec, err := library.Record(string(id)); err == nil {
			add(rec)
		} else if !errors.Is(err, records.ErrNoRecord) {
			return nil, err
		}
	}
	if r.Records == nil {
		for rec, err := range library.All(records.Query{Session: r.Session, Output: r.holds != nil, Where: r.matches}) {
			if err != nil {
				return nil, err
			}
			add(rec)
		}
	}
	return plan, r.derive(plan, gone)
}

// recorders keeps open terminals from writing it again, as they would for a
// command that is still running.
func (r *removal) recorders(plan *Plan) error {
	const recent = 10_000 // only the latest can still be in a recorder
	return control.Broadcast(r.home.JournalDir(), control.Request{Op: control.Forget, Text: r.Text, Records: plan.ids[max(0, len(plan.ids)-recent):]})
}

// journals rewrites them all: a line that is torn, or that a later one has
// replaced, may hold the text though no record does.
func (r *removal) journals(plan *Plan) error {
	all, err := journal.List(r.home.JournalDir())
	for _, j := range all {
		if r.holds == nil && !plan.touched[j.Session] {
			continue
		}
		if failed := j.Rewrite(func(rec *session.Record) bool { return !r.matches(rec) }); errors.Is(failed, journal.ErrNewer) {
			plan.Unreached = append(plan.Unreached, failed.Error())
		} else {
			err = errors.Join(err, failed)
		}
	}
	return errors.Join(err, journal.Tidy(r.home.JournalDir()))
}

func (r *removal) markdown(plan *Plan, dryRun bool) error {
	selector := memory.Selector{Project: r.Project, Match: r.holds}
	if r.Session != "" {
		selector.Sessions = []session.ID{r.Session}
	}
	if r.Project == nil {
		selector.Records, selector.Touched = plan.ids, slices.Collect(maps.Keys(plan.touched))
	}
	done, err := memory.Open(r.home, r.projects).Forget(selector, dryRun)
	plan.Files, plan.Unreached = done.Files, append(plan.Unreached, done.Unreached...)
	return err
}

// runbook goes by ID as well: it keeps records shortened, so the text may be cut in two there.
func (r *removal) runbook(plan *Plan) error {
	slices.Sort(plan.ids)
	return runbook.Purge(r.home, func(rec *session.Record) bool {
		_, listed := slices.BinarySearch(plan.ids, rec.ID)
		return listed || r.matches(rec)
	})
}

// store may drop any summary that is touched: the next save makes it again.
func (r *removal) store(plan *Plan) error {
	var within store.Query
	if r.Project != nil {
		within.Project = r.Project.ID
	} else if r.holds == nil && len(plan.touched) <= 1 {
		within.Session = r.Session
		for id := range plan.touched {
			within.Session = id
		}
	}
	return store.Rewrite(r.home, store.Edit{
		Within: within,
		Record: func(rec *session.Record) bool { return !r.matches(rec) },
		Summary: func(s *session.Summary) bool {
			return r.Project == nil && s.Session != r.Session && !plan.touched[s.Session] && (r.holds == nil || !summaryHolds(s, r.holds))
		},
	})
}
