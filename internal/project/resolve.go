package project

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shellmem/internal/session"
)

// Resolve returns the project that dir belongs to.
func (r *Registry) Resolve(dir string) Project { return r.At(r.Root(dir)) }

// Root returns the root folder of the project that dir belongs to.
func (r *Registry) Root(dir string) string {
	dir = physical(dir)
	var nearest, root string
	if c, ok := FindCheckout(dir, r.userDir); ok {
		nearest, root = c.Dir, c.Root
	}
	for _, e := range r.local {
		if len(e.Added) > len(nearest) && within(dir, e.Added) {
			nearest, root = e.Added, e.Added
		}
	}
	if root == "" && r.isCatchAll(dir) {
		return r.userDir
	}
	return cmp.Or(root, dir)
}

// At returns the project with the given root, as a record names it. The folder
// may be gone. Answers are cached, so it can be called for every record.
func (r *Registry) At(root string) Project {
	p, ok := r.byRoot[root]
	if !ok {
		p = r.catchAll()
		if root != "" && root != r.userDir && root != r.home.UserDir {
			e, _ := r.identify(root)
			p = e.project()
		}
		r.byRoot[root] = p
	}
	return p
}

func (r *Registry) knows(root string) bool {
	return slices.ContainsFunc(r.local, func(e entry) bool { return slices.Contains(e.Paths, root) })
}

// identify returns the entry for root with what the disk says now, and
// whether the registry has yet to learn any of it.
func (r *Registry) identify(root string) (e entry, changed bool) {
	var remote string
	var marks []string
	if c, ok := checkoutAt(root); ok {
		remote, marks = c.Remote(), c.marks()
	}
	sameRemote := func(e entry) bool { return slices.Contains(e.Remotes, remote) }
	sameMark := func(e entry) bool {
		return slices.ContainsFunc(marks, func(m string) bool { return slices.Contains(e.Marks, m) })
	}
	samePlace := func(e entry) bool {
		if !slices.Contains(e.Paths, root) {
			return false
		}
		// Another repository may have taken the folder, or the place that this one left.
		replaced := remote != "" && len(e.Remotes) > 0 && !sameRemote(e) || last(e.Paths) != root && len(marks) > 0
		return sameMark(e) || !replaced
	}
	moved := func(e entry) bool { return sameMark(e) && !exists(last(e.Paths)) }

	if i := firstMatch(r.local, samePlace, sameRemote, moved); i >= 0 {
		e = r.local[i]
	} else if i := slices.IndexFunc(r.foreign, sameRemote); i >= 0 {
		e, changed = entry{ID: r.foreign[i].ID, Name: r.foreign[i].Name}, true
	} else {
		e, changed = r.newEntry(root, remote), true
	}
	learn := func(list *[]string, value string, latest bool) {
		if value == "" || last(*list) == value || !latest && slices.Contains(*list, value) {
			return
		}
		*list = append(slices.DeleteFunc(slices.Clone(*list), func(old string) bool { return old == value }), value)
		changed = true
	}
	learn(&e.Paths, root, exists(root))
	learn(&e.Remotes, remote, true)
	for _, m := range marks {
		learn(&e.Marks, m, false)
	}
	return e, changed
}

// firstMatch applies the tests in order of strength, newest entries first.
func firstMatch(entries []entry, tests ...func(entry) bool) int {
	for _, test := range tests {
		for i, e := range slices.Backward(entries) {
			if test(e) {
				return i
			}
		}
	}
	return -1
}

func (r *Registry) newEntry(root, remote string) entry {
	all := slices.Concat(r.local, r.foreign)
	// Two machines that have not synced yet must arrive at one ID for one remote.
	id := digest(cmp.Or(remote, r.home.Host+":"+root))
	for slices.ContainsFunc(all, func(e entry) bool { return string(e.ID) == id }) {
		id = digest(id)
	}
	base := SafeName(strings.TrimSuffix(filepath.Base(root), ".git"))
	names := []string{base, base + "-" + SafeName(filepath.Base(filepath.Dir(root))), base + "-" + id[:6]}
	name := base + "-" + id
	if i := slices.IndexFunc(names, func(name string) bool {
		return !strings.EqualFold(name, string(CatchAll)) &&
			!slices.ContainsFunc(all, func(e entry) bool { return strings.EqualFold(e.Name, name) })
	}); i >= 0 {
		name = names[i]
	}
	return entry{ID: session.ProjectID(id), Name: name}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// physical follows symbolic links, so that two ways into a folder are one project.
func physical(dir string) string {
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return target
	}
	return filepath.Clean(dir)
}
