// Package forget removes recordings so that no file of ours holds their bytes.
//
// The store is changed last, because it is what finds the records: a removal
// that is cut short is finished by asking for it again.
package forget

import (
	"fmt"
	"time"

	"shellmem/internal/home"
	"shellmem/internal/project"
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
	// SetAside names the damaged stores that can hold it. Each keeps only what can be read of it.
	SetAside []string
	// Unreached names places of ours that may still hold it.
	Unreached []string

	ids     []session.ID // in the order that they started
	listed  map[session.ID]bool
	since   time.Time           // nothing that is to go is older
	touched map[session.ID]bool // sessions that lose a record or a fix
	quoted  []string
}

// Empty reports whether nothing was found.
func (p *Plan) Empty() bool { return p.Count == 0 && len(p.Files) == 0 }

// Removal takes a target out of each place that can hold it.
type Removal struct {
	target   Target
	home     *home.Home
	projects *project.Registry
	holds    func(string) bool // nil unless the target is a text
	sieve    store.Sieve
}

// New prepares a removal, and changes nothing.
func New(h *home.Home, projects *project.Registry, t Target) *Removal {
	r := &Removal{target: t, home: h, projects: projects}
	if t.Text != "" {
		r.holds, r.sieve.Holds = matcher(t.Text), r.matches
	}
	return r
}

// Preview finds what [Removal.Do] would take, and changes nothing. Do does not need it.
func (r *Removal) Preview() (*Plan, error) {
	plan, err := r.find()
	if err != nil {
		return nil, err
	}
	return plan, r.markdown(plan, true)
}

// Do takes the target out of live recorders, journals, hot files, backups, the
// archive, the known fixes and the store. What is left of a session is
// summarized again.
func (r *Removal) Do() (*Plan, error) {
	turn, err := save.Take(r.home)
	if err != nil {
		return nil, err
	}
	defer turn.Release()
	plan, err := r.find()
	if err != nil {
		return nil, err
	}
	if err := r.recorders(plan); err != nil {
		plan.Unreached = append(plan.Unreached, err.Error()+": forget again once it runs, or is closed")
	}
	for _, step := range []func() error{
		func() error { return turn.Redo(plan.sessions()) },
		func() error { return r.imports(plan) },
		func() error { return r.journals(plan) },
		func() error { return r.markdown(plan, false) },
		turn.DropLog,
		func() error { return r.stores(plan) },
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
