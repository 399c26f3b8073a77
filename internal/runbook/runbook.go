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

	"shellmem/internal/home"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/memory"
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

	pattern string // the solution with placeholders
}

// ownValues is the text in which the values of the old occurrence are found.
// In a person's prose, a word of both problem and solution is just a word.
func (e Entry) ownValues() string {
	if e.Signature == "" {
		return ""
	}
	return e.Problem
}

// List returns the entries of a project and of the global memory, or with nil
// of every project: the latest first, and demoted ones last.
func List(h *home.Home, p *project.Project) ([]Entry, error) {
	x := openIndex(h)
	defer x.close()
	var entries []*Entry
	for s, k := range x.keys(p) {
		entries = append(entries, s.entry(k.at, k.end))
	}
	outcomes, err := openLedger(h)
	if err != nil {
		return nil, err
	}
	defer outcomes.close()
	slices.SortStableFunc(entries, func(a, b *Entry) int { return cmp.Or(last(a.Archived, b.Archived), cmp.Compare(b.Date, a.Date)) })
	entries = distinct(entries)
	for _, e := range entries {
		outcomes.rate(e)
	}
	slices.SortStableFunc(entries, func(a, b *Entry) int { return cmp.Or(last(a.Demoted, b.Demoted), cmp.Compare(b.Date, a.Date)) })
	list := make([]Entry, len(entries))
	for i, e := range entries {
		list[i] = *e
	}
	return list, nil
}

// within reports whether name is that of p or of the global memory; with nil, any is.
func within(p *project.Project, name string) bool {
	return p == nil || name == memory.Global.Name || name == p.Name
}

// distinct keeps the first of the rows that hold one entry, as those of two
// projects, or of a hot file and the archive, may.
func distinct(entries []*Entry) []*Entry {
	seen := make(map[[2]string]bool, len(entries))
	return slices.DeleteFunc(entries, func(e *Entry) bool {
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
