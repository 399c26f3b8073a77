// Package runbook finds the known fix for an error.
//
// The rows of the Markdown memory are the truth: one that is added, changed or
// deleted in an editor counts from the next look-up. Beside them it keeps an
// index that can be deleted at any time, a trail of recent commands for fixes
// that span sessions, and a ledger of how often each fix worked. It never runs
// anything.
package runbook

import (
	"cmp"
	"slices"
	"time"

	"shellmem/internal/home"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/memory"
	"shellmem/summarize"
)

// Entry is a problem and its solution. Its JSON form is a row of "runbook --json".
type Entry struct {
	ID       string `json:"id"`
	Problem  string `json:"problem"`
	Solution string `json:"solution"`
	Date     string `json:"date"` // 2026-03-12, or empty
	// Source is the session that it was learnt from, or else its file.
	Source      string     `json:"source"`
	Project     string     `json:"project"` // or "global"
	File        string     `json:"file"`
	Session     session.ID `json:"session,omitempty"`
	Failure     session.ID `json:"failure,omitempty"`
	Signature   string     `json:"signature,omitempty"` // empty if a person wrote it
	Where       string     `json:"where,omitempty"`
	Archived    bool       `json:"archived"`
	Worked      int        `json:"worked"`
	Failed      int        `json:"failed"`
	Demoted     bool       `json:"demoted"` // it failed the last time it was tried
	Destructive bool       `json:"destructive"`

	uses []outcome
}

func entryFrom(row memory.Entry, file string) Entry {
	e := Entry{
		ID: row.ID, Problem: row.Text, Solution: row.Solution, Source: cmp.Or(string(row.Session), file),
		Project: row.Project, File: file, Session: row.Session, Failure: row.Record,
		Signature: row.Signature, Where: row.Where, Archived: row.Archived,
	}
	if !row.Date.IsZero() {
		e.Date = row.Date.Format(time.DateOnly)
	}
	return e
}

// ownValues is the text in which the values of the old occurrence are found.
// In a person's prose, a word of both problem and solution is just a word.
func (e Entry) ownValues() string {
	if e.Signature == "" {
		return ""
	}
	return e.Problem
}

// rated fills in what the ledger and the solution itself say about the entry.
func (e Entry) rated(outcomes map[string][]outcome) Entry {
	e.uses = outcomes[e.ID]
	for _, use := range e.uses {
		if e.Demoted = !use.worked; use.worked {
			e.Worked++
		} else {
			e.Failed++
		}
	}
	if e.Signature != "" {
		e.Worked = max(e.Worked, 1) // or it would not have been written
	}
	e.Destructive = summarize.Destructive(e.Solution)
	return e
}

// List returns the entries of a project and of the global memory, or with nil
// of every project: the latest first, and demoted ones last.
func List(h *home.Home, p *project.Project) ([]Entry, error) {
	x, err := openIndex(h, false)
	if err != nil {
		return nil, err
	}
	defer x.close()
	entries := within(p, x.all())
	book, err := readLedger(h)
	if err != nil {
		return nil, err
	}
	outcomes := book.outcomes()
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Or(last(a.Archived, b.Archived), cmp.Compare(b.Date, a.Date)) })
	entries = distinct(entries)
	for i, e := range entries {
		entries[i] = e.rated(outcomes)
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Or(last(a.Demoted, b.Demoted), cmp.Compare(b.Date, a.Date)) })
	return entries, nil
}

// within keeps the entries of a project and of the global memory; with nil, all.
func within(p *project.Project, entries []Entry) []Entry {
	return slices.DeleteFunc(entries, func(e Entry) bool { return p != nil && e.Project != memory.Global.Name && e.Project != p.Name })
}

// distinct keeps the first of the rows that hold one entry, as those of two
// projects, or of a hot file and the archive, may.
func distinct(entries []Entry) []Entry {
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(entries, func(e Entry) bool {
		key := [2]string{e.ID, e.Signature}
		defer func() { seen[key] = true }()
		return seen[key]
	})
}

// last orders what is true after what is false.
func last(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
