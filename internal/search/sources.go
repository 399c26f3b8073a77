package search

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shellmem/internal/home"
	"shellmem/internal/kb"
	"shellmem/internal/meaning"
	"shellmem/internal/passage"
	"shellmem/internal/shelf"
	"shellmem/internal/store"
	"shellmem/memory"
)

// sources is what is searched besides recordings.
type sources struct {
	notes    []*shelf.Shelf
	bases    []kb.Base
	problems []error
}

// Watch has a watcher look at the notes now, so that the first search need not.
func Watch(h *home.Home, watcher *shelf.Watcher) { listSources(h, watcher) }

func listSources(h *home.Home, watcher *shelf.Watcher) sources {
	folders := memory.FoldersOf(h)
	var notes shelf.Filter
	notes = func(dir string, entries []fs.DirEntry) ([]fs.DirEntry, shelf.Filter) {
		return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
			// The archive may be a vault that holds the hot files too.
			is := func(path string) bool { return strings.HasSuffix(path, e.Name()) && path == dir+e.Name() }
			return e.Name()[0] == '.' || is(folders.Hot) || is(folders.Global) || !e.IsDir() && !strings.EqualFold(filepath.Ext(e.Name()), ".md")
		}), notes
	}
	var s sources
	walk := func(dir string, expected bool) []store.File {
		files, err := watcher.Walk(dir, notes, folders.Hot+"\x00"+folders.Global)
		if err != nil && (expected || !errors.Is(err, fs.ErrNotExist)) {
			s.problems = append(s.problems, fmt.Errorf("not searched: %w", err))
		}
		return files
	}
	hot := walk(folders.Hot, false)
	for _, dir := range folders.Overflow() {
		hot = append(hot, walk(dir, false)...)
	}
	if global, err := shelf.Stat(folders.Global); err == nil {
		hot = append(hot, global)
	}
	_, err := os.Stat(filepath.Dir(folders.Archive))
	unmounted := err != nil && h.Config.Archive.Dir != ""
	s.notes = []*shelf.Shelf{
		{Name: string(Memory), Style: passage.Entries, Files: hot, Project: func(path, _ string) string { return folders.OwnerOfHot(path) }},
		{Name: string(Archive), Style: passage.Note, Files: append(walk(folders.Archive, unmounted), walk(folders.Spool, false)...), Project: folders.OwnerOfArchived},
	}
	if s.bases, err = kb.All(h); err != nil {
		s.problems = append(s.problems, err)
	}
	return s
}

// sync indexes the notes that differ from the store's shelves, and the
// knowledge bases that have no shelf, as after forget.
func (s sources) sync(h *home.Home, shelves map[string]store.ShelfInfo) (changed bool, problems []error) {
	problems = s.problems
	note := func(report shelf.Report, err error) {
		if problems = append(problems, report.Refused...); err != nil {
			problems = append(problems, fmt.Errorf("the index could not be brought up to date: %w", err))
		}
	}
	for _, notes := range s.notes {
		if !notes.Current(h, shelves) {
			changed = true
			note(notes.Sync(h))
		}
	}
	for _, base := range s.bases {
		if _, ok := shelves[base.Shelf()]; !ok {
			changed = true
			note(base.Refresh(h))
		}
	}
	if kb.Postponed(h) { // by a save whose follow-up has not got there yet
		changed = true
		note(shelf.Report{}, kb.RefreshAll(h))
	}
	return changed, problems
}

// IndexNotes brings the index of hot memory and the archive up to date.
func IndexNotes(h *home.Home) error {
	var errs []error
	for _, notes := range listSources(h, nil).notes {
		_, err := notes.Sync(h)
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// Refresh indexes and embeds what has changed in hot memory, the archive and
// the knowledge bases. It is for after a save, and goes on past a failure.
func Refresh(ctx context.Context, h *home.Home) error {
	errs := []error{IndexNotes(h), kb.RefreshAll(h)}
	if err := meaning.Update(ctx, h, func(int, int) {}); err != nil {
		errs = append(errs, fmt.Errorf("embeddings: %w", err))
	}
	return errors.Join(errs...)
}

// Reindex builds the whole index again from the records and the files.
func Reindex(ctx context.Context, h *home.Home) error {
	if err := store.Update(h, (*store.Writer).Reindex); err != nil {
		return err
	}
	return Refresh(ctx, h)
}
