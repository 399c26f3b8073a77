package project

import (
	"cmp"
	"slices"
	"strings"

	"shellmem/internal/session"
)

// Aliases are the ids and names that a project has had on any machine.
type Aliases struct {
	IDs   []session.ProjectID
	Names []string // the one in use first
}

// family is the entries of every host that are one project. Machines that were
// apart may have given it different ids and names, or its name to another
// project. Each works out the same answer: the earliest enrolment has its way.
type family struct {
	Aliases
	local  *entry
	remote string
}

func (r *Registry) families() map[session.ProjectID]*family {
	if r.byID != nil {
		return r.byID
	}
	all := make([]*entry, 0, len(r.local)+len(r.foreign))
	for _, entries := range [][]entry{r.local, r.foreign} {
		for i := range entries {
			all = append(all, &entries[i])
		}
	}
	slices.SortStableFunc(all, func(a, b *entry) int {
		if a.Since != b.Since {
			return strings.Compare(a.Since, b.Since)
		}
		return cmp.Or(cmp.Compare(a.ID, b.ID), strings.Compare(a.Name, b.Name))
	})
	r.byID, r.byName = make(map[session.ProjectID]*family, len(all)), nil
	byRemote := make(map[string]*family, len(all))
	taken := make(map[string]bool, len(all))
	founded, renamed := make([]family, len(all)), false
	for i, e := range all {
		name := SafeName(e.Name)
		f := cmp.Or(r.byID[e.ID], byRemote[e.Remote])
		if f == nil {
			f = &founded[i]
			f.Names = []string{name}
			if taken[strings.ToLower(name)] {
				f.Names[0] += "-" + session.Prefix(string(e.ID), 6)
			}
			taken[strings.ToLower(f.Names[0])] = true
		} else if other := byRemote[e.Remote]; other != nil && other != f {
			f = r.join(f, other, byRemote)
		}
		f.add(e.ID, name)
		renamed = renamed || len(f.Names) > 1
		if r.byID[e.ID] = f; e.Remote != "" {
			byRemote[e.Remote], f.remote = f, e.Remote
		}
	}
	for i := range r.local {
		r.byID[r.local[i].ID].local = &r.local[i]
	}
	if !renamed {
		return r.byID
	}
	r.byName = make(map[string][]*family, len(all))
	for _, e := range all {
		name, f := SafeName(e.Name), r.byID[e.ID]
		r.byName[name] = append(r.byName[name], f)
	}
	return r.byID
}

// join makes one family of two that turn out to share a remote.
func (r *Registry) join(f, other *family, byRemote map[string]*family) *family {
	for _, id := range other.IDs {
		r.byID[id] = f
		for _, name := range other.Names {
			f.add(id, name)
		}
	}
	for remote, holder := range byRemote {
		if holder == other {
			byRemote[remote] = f
		}
	}
	return f
}

func (f *family) add(id session.ProjectID, name string) {
	if !slices.Contains(f.IDs, id) {
		f.IDs = append(f.IDs, id)
	}
	if !slices.Contains(f.Names, name) {
		f.Names = append(f.Names, name)
	}
}

func (f *family) project() Project {
	if f.local != nil {
		return Project{ID: f.local.ID, Name: f.Names[0], Root: last(f.local.Paths), Remote: f.local.Remote}
	}
	return Project{ID: f.IDs[0], Name: f.Names[0], Remote: f.remote}
}

// Aliases returns p's own id and name if it has no others.
func (r *Registry) Aliases(p Project) Aliases {
	if f := r.families()[p.ID]; f != nil {
		return f.Aliases
	}
	return Aliases{IDs: []session.ProjectID{p.ID}, Names: []string{p.Name}}
}

// ByID returns the enrolled project that has the given id on any machine.
func (r *Registry) ByID(id session.ProjectID) (Project, bool) {
	if f := r.families()[id]; f != nil {
		return f.project(), true
	}
	return r.catchAll(), id == CatchAll
}

func (r *Registry) project(e entry) Project {
	p := Project{ID: e.ID, Name: e.Name, Root: last(e.Paths), Remote: e.Remote}
	p.Name = r.Aliases(p).Names[0]
	return p
}

// Namesakes returns the other projects that have had one of p's names, which
// machines that were apart gave to both.
func (r *Registry) Namesakes(p Project) []Project {
	var others []Project
	for _, name := range r.Aliases(p).Names {
		for _, f := range r.byName[name] {
			if other := f.project(); f != r.byID[p.ID] && !slices.Contains(others, other) {
				others = append(others, other)
			}
		}
	}
	return others
}
