package search

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"shellmem/internal/home"
	"shellmem/internal/meaning"
	"shellmem/internal/project"
	"shellmem/internal/records"
	"shellmem/internal/session"
	"shellmem/internal/store"
	"shellmem/internal/ui"
)

// Find returns the best hits, best first.
func Find(ctx context.Context, h *home.Home, projects *project.Registry, q Query) (*Result, error) {
	if q.Limit <= 0 {
		q.Limit = DefaultLimit
	}
	f := newFinder(h, projects, q)
	if f.flags.admitsAnyFile() {
		go f.sources() // looking at every note takes as long as the search, and seldom shows a change
	}
	var err error
	if f.live, err = records.Open(h, projects, nil).Unsaved(records.Query{Output: true}); err != nil {
		return nil, err
	}
	result, err := f.find()
	if errors.Is(err, store.ErrDamaged) {
		f.notices = append(f.notices, err.Error())
		result, err = f.find()
	}
	if err != nil {
		return nil, err
	}
	again := f.catchUp()
	if meaning.Enabled(h) && !q.WordsOnly && result.matcher.hasMeaning && f.wantsFiles {
		again = f.embed(ctx, result.Words) || again
	}
	if again {
		if result, err = f.find(); err != nil {
			return nil, err
		}
	}
	result.Notices = append(f.notices, result.Notices...)
	return result, nil
}

// finder answers one query.
type finder struct {
	home     *home.Home
	projects *project.Registry
	query    Query
	flags    filter
	names    map[session.ProjectID]string
	live     []session.Record
	now      time.Time
	vector   meaning.Vector
	notices  []string
	sources  func() sources // listed once

	// As of the last visit to the store.
	shelves    map[string]store.ShelfInfo
	wantsFiles bool
}

func newFinder(h *home.Home, projects *project.Registry, q Query) *finder {
	f := &finder{home: h, projects: projects, query: q, now: time.Now(), names: map[session.ProjectID]string{}}
	f.sources = sync.OnceValue(func() sources { return listSources(h, q.Watcher) })
	for _, p := range projects.All() {
		f.names[p.ID] = p.Name
	}
	f.flags = q.flagFilter(f.projectName(q.Project, ""))
	return f
}

func (f *finder) find() (result *Result, err error) {
	err = store.View(f.home, func(r *store.Reader) error {
		f.shelves = r.Shelves()
		result, err = newPass(f, r).run()
		return err
	})
	return result, err
}

// catchUp indexes the notes that have changed, and reports whether any had.
func (f *finder) catchUp() (changed bool) {
	if !f.wantsFiles {
		return false
	}
	changed, problems := f.sources().sync(f.home, f.shelves)
	for _, problem := range problems {
		f.notices = append(f.notices, problem.Error())
	}
	return changed
}

func (f *finder) embed(ctx context.Context, text string) (ok bool) {
	var behind int
	var err error
	if f.vector, behind, err = meaning.Query(ctx, f.home, text); err != nil {
		f.notices = append(f.notices, fmt.Sprintf("searched by words only, because the embeddings endpoint failed: %v", err))
	} else if behind > 0 {
		f.notices = append(f.notices, fmt.Sprintf("%s searched by words only; 'shellmem kb refresh' embeds the rest", ui.Count(behind, "passage")))
	}
	return err == nil
}
