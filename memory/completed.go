package memory

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"time"

	"shellmem/internal/digest"
	"shellmem/internal/parallel"
	"shellmem/memory/page"
)

// Completions chooses completed tasks. The zero value means all.
type Completions struct {
	Since   time.Time
	Project string // its name
	Holding string // part of the text
}

func (q Completions) admits(e *Entry) bool {
	return !e.Date.Before(q.Since) && (q.Project == "" || e.Project == q.Project) && strings.Contains(e.Text, q.Holding)
}

// Completed returns the chosen tasks, archived or not. With [ErrUnreachable] it
// still returns those on this machine.
func (b *Book) Completed(q Completions) ([]Entry, error) {
	outlooks, err := b.Outlooks(nil)
	if err != nil {
		return nil, err
	}
	v := b.visit()
	// Two machines that were apart may both have archived a task.
	type completion struct {
		project, id string
		age         int
	}
	var done []Entry
	counted := map[completion]bool{}
	add := func(entries []Entry) {
		for i := range entries {
			e := &entries[i]
			if e.Date.IsZero() && !e.Archived {
				e.Date = v.now // ticked in an editor since the last save
			}
			if c := (completion{e.Project, e.ID, page.DaysBetween(e.Date, v.now)}); q.admits(e) && !counted[c] {
				done, counted[c] = append(done, *e), true
			}
		}
	}
	for _, o := range outlooks {
		add(o.Done)
	}
	roots, unreached := []string{b.spool()}, ErrUnreachable
	if b.reach() {
		roots, unreached = append(roots, b.home.ArchiveDir), nil
	}
	notes := v.notesByMonth(roots, page.Day(q.Since)[:len(monthLayout)])
	for _, month := range slices.Sorted(maps.Keys(notes)) {
		if err := v.completedIn(month, notes[month], q.Holding, add); err != nil {
			return nil, err
		}
	}
	return done, unreached
}

// notesByMonth lists our notes from the first month on, by their names alone.
func (v *visit) notesByMonth(roots []string, first string) map[string][]Note {
	listings := digest.Open(v.digestFile("archive"), v.digestVersion(), nil)
	defer listings.Close()
	notes := map[string][]Note{}
	for _, root := range roots {
		for _, folder := range names(root) {
			dir := root + "/" + folder
			listing, _ := listings.Get(dir, []string{dir}, func([]byte) ([]byte, error) { return []byte(strings.Join(names(dir), "/")), nil })
			for name := range strings.SplitSeq(string(listing), "/") {
				rest, ok := strings.CutPrefix(name, folder+"-")
				if month := rest[:min(len(rest), len(monthLayout))]; ok && month >= first && strings.HasSuffix(name, ".md") {
					path := dir + "/" + name
					notes[month] = append(notes[month], Note{Path: path, Project: filedUnder(root, path)})
				}
			}
		}
	}
	return notes
}

// completedIn hands add the tasks of a month's notes that may hold a text. A month has a digest
// of its own, so that only the current one is written again and again.
func (v *visit) completedIn(month string, notes []Note, holding string, add func([]Entry)) error {
	saved := digest.Open(v.digestFile("completed-"+month), v.digestVersion(), nil)
	defer saved.Close()
	done := make([][]Entry, len(notes))
	err := parallel.Each(len(notes), func(_, i int) error {
		n := notes[i]
		data, err := saved.Get(n.Path, []string{n.Path}, func([]byte) ([]byte, error) {
			entries, err := v.readNote(n, KindDone)
			return digest.Append(nil, &entries, entryFields), err
		})
		if err == nil && bytes.Contains(data, []byte(holding)) {
			digest.Decode(data, &done[i], entryFields)
			fileUnder(done[i], n.owner(), n.Path)
		}
		return err
	})
	for _, entries := range done {
		add(entries)
	}
	return err
}
