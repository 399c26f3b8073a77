// Package forget removes recordings so that no file of ours holds their bytes.
//
// The store is changed last, because it is what finds the records: a removal
// that is cut short is finished by asking for it again.
package forget

import (
	"fmt"
	"maps"
	"slices"

	"shellmem/internal/control"
	"shellmem/internal/home"
	"shellmem/internal/project"
	"shellmem/internal/save"
	"shellmem/internal/session"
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
		plan.Unreached = append(plan.Unreached, err.Error()+": forget again once it runs, or is closed")
	}
	for _, step := range []func() error{
		func() error { return turn.Redo(slices.Sorted(maps.Keys(plan.touched))) },
		func() error { return r.journals(plan) },
		func() error { return r.markdown(plan, false) },
		func() error { return r.runbook(plan) },
		turn.DropLog,
		func() error { return r.store(plan) },
		func() error { return r.registry(turn.Projects(), plan) },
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
