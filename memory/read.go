package memory

import (
	"errors"
	"runtime"
	"slices"
	"sync"

	"shellmem/internal/parallel"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/memory/page"
)

// Read returns a project's file. A missing one is empty.
func (b *Book) Read(p project.Project) (*File, error) { return b.visit().read(p) }

// All returns the global file, then every project's by name. With an error it
// still returns those that could be read.
func (b *Book) All() ([]*File, error) { return b.Files(nil) }

// Files is [Book.All] for the files in scope. If some kinds are given, the
// others may be left out, which is quicker.
func (b *Book) Files(scope []project.Project, only ...Kind) ([]*File, error) {
	v := b.visit()
	return readEach(v, v.scope(scope), func(v *visit, p project.Project) (*File, error) { return v.read(p, only...) })
}

// readEach reads projects on every processor, and leaves out those that fail.
func readEach[T any](v *visit, scope []project.Project, read func(*visit, project.Project) (T, error)) ([]T, error) {
	results, failures := make([]T, len(scope)), make([]error, len(scope))
	visits := make([]*visit, min(len(scope), runtime.GOMAXPROCS(0)))
	for i := range visits {
		visits[i] = v.fork()
	}
	one := func(worker, i int) error {
		results[i], failures[i] = read(visits[worker], scope[i])
		return nil
	}
	if len(scope) == 2 && len(visits) == 2 { // the usual scope, which Each finds too short to share
		v.listRelatives(scope[0])
		global := sync.OnceFunc(func() { _ = one(1, 1) })
		go global()
		_ = one(0, 0)
		global()
	} else {
		_ = parallel.Each(len(scope), one)
	}
	kept := results[:0]
	for i, result := range results {
		if failures[i] == nil {
			kept = append(kept, result)
		}
	}
	return kept, errors.Join(failures...)
}

// Preview returns a project's file and the global one as they will be once the
// given sessions of that project are saved. A session's facts are only in [File.Sessions].
func (b *Book) Preview(p project.Project, unsaved []session.Summary) (own, global *File, err error) {
	v := b.visit()
	if len(unsaved) == 0 {
		files, err := readEach(v, []project.Project{p, Global}, (*visit).glance)
		if err != nil {
			return nil, nil, err
		}
		return files[0], files[1], nil
	}
	d, err1 := v.open(p)
	g, err2 := v.load(Global)
	if err := errors.Join(err1, err2); err != nil {
		return nil, nil, err
	}
	for _, note := range d.apply(inOrder(unsaved), g.doc) {
		if err := g.applyGlobalNote(note); err != nil {
			return nil, nil, err
		}
	}
	own, err1 = d.view(d.doc.Headlines)
	global, err2 = g.view(g.doc.Headlines)
	return own, global, errors.Join(err1, err2)
}

func (v *visit) read(p project.Project, only ...Kind) (*File, error) {
	d, err := v.load(p, only...)
	if err != nil {
		return nil, err
	}
	return d.view(d.doc.Entries)
}

func (v *visit) glance(p project.Project) (*File, error) {
	d, err := v.load(p)
	if err != nil {
		return nil, err
	}
	return d.view(d.doc.Headlines)
}

func (d *Draft) view(entries func(path string) []Entry) (*File, error) {
	f := &File{Project: d.project, Path: d.file.path, Blocked: d.blocked, Archived: d.doc.OwnerMark().Get(page.FieldArchived) != ""}
	if !d.fresh {
		f.Lines = d.doc.LineCount()
	}
	f.Entries = entries(d.file.path)
	for i := range f.Entries {
		if e := &f.Entries[i]; e.Kind == KindTask && e.Date.IsZero() {
			l, err := d.ledger()
			if err != nil {
				return nil, err
			}
			// A task typed by hand has no date, but we know since when it has read so.
			e.Date = d.file.modified
			if since, ok := l.Holds(d.doc.ByID[e.ID].Version()); ok {
				e.Date = since
			}
		}
	}
	if d.project.ID == Global.ID || d.only != nil && !slices.Contains(d.only, KindSession) {
		return f, nil
	}
	archived, err := d.lastSessions()
	hot := slices.DeleteFunc(slices.Concat(d.doc.Blocks, d.leaving), func(b *page.Block) bool { return b.Form != page.FormSession })
	all := newestFirst(append(hot, archived...))
	listed := make(map[session.ID]bool, len(all))
	f.history, f.Sessions = slices.Grow(f.history, len(all)), slices.Grow(f.Sessions, len(all))
	for _, b := range all {
		if listed[b.Entry.Session] {
			continue
		}
		listed[b.Entry.Session] = true
		s := b.Summary()
		if f.history = append(f.history, s); b.Mark.Get(page.FieldPartial) == "" {
			f.Sessions = append(f.Sessions, s)
		}
	}
	return f, err
}

// File is a hot file as it was read, with any conflict copies and waiting updates merged in.
type File struct {
	Project project.Project
	Path    string
	Entries []Entry // in the file's order
	// Sessions are newest first, and include each working tree's last one however old.
	Sessions []session.Summary
	Lines    int
	Blocked  string // why the file is left alone for now, if it is
	Archived bool   // the project was closed

	history []session.Summary // Sessions, and archived ones with a failure that still stands
}

// Of returns the entries of the given kinds.
func (f *File) Of(kinds ...Kind) []Entry {
	var found []Entry
	for _, e := range f.Entries {
		if slices.Contains(kinds, e.Kind) {
			found = append(found, e)
		}
	}
	return found
}
