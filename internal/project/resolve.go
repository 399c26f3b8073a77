package project

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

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
	nearer := func(e entry) bool { return len(e.Added) > len(nearest) && within(dir, e.Added) }
	for _, e := range r.local {
		if nearer(e) {
			nearest, root = e.Added, e.Added
		}
	}
	for _, e := range r.foreign {
		if nearer(e) && e.isFolder(e.Added, inode(e.Added)) {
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
			p = r.project(e)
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
	folder := inode(root)
	sameRemote := func(e entry) bool { return remote != "" && e.Remote == remote }
	sameMark := func(e entry) bool { return overlap(marks, e.Marks) }
	samePlace := func(e entry) bool {
		if !slices.Contains(e.Paths, root) {
			return false
		}
		// Another repository may have taken the folder, or the place that this one left.
		replaced := len(marks) > 0 && (last(e.Paths) != root || len(e.Marks) > 0 && e.Folder != folder && !sameRemote(e)) ||
			remote != "" && e.Remote != "" && !sameRemote(e)
		return sameMark(e) || !replaced
	}
	// A copy has the marks too, but then the original is still in its place.
	moved := func(e entry) bool {
		if !sameMark(e) {
			return false
		}
		c, ok := checkoutAt(last(e.Paths))
		return !ok || !overlap(c.marks(), e.Marks)
	}

	sameFolder := func(e entry) bool { return e.isFolder(root, folder) && (len(e.Marks) == 0 || sameMark(e)) }
	if i := firstMatch(r.local, samePlace, sameRemote, moved); i >= 0 {
		e = r.local[i]
	} else if i := firstMatch(r.foreign, sameFolder); i >= 0 {
		e, changed = r.foreign[i], true
	} else if i := slices.IndexFunc(r.foreign, sameRemote); i >= 0 {
		e, changed = entry{ID: r.foreign[i].ID, Name: r.foreign[i].Name, Since: r.foreign[i].Since}, true
	} else {
		e, changed = r.newEntry(root, remote), true
	}
	if here := folder != ""; here && (last(e.Paths) != root || e.Folder != folder) || !slices.Contains(e.Paths, root) {
		others := slices.DeleteFunc(slices.Clone(e.Paths), func(old string) bool { return old == root })
		if e.Paths, changed = slices.Insert(others, 0, root), true; here {
			e.Paths, e.Folder = append(e.Paths[1:], root), folder
		}
	}
	if remote != "" && remote != e.Remote {
		e.Remote, changed = remote, true
	}
	for _, m := range marks {
		if !slices.Contains(e.Marks, m) {
			e.Marks, changed = append(slices.Clone(e.Marks), m), true
		}
	}
	return e, changed
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(s string) bool { return slices.Contains(b, s) })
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
		return !slices.Contains(reservedNames, strings.ToLower(name)) &&
			!slices.ContainsFunc(all, func(e entry) bool { return strings.EqualFold(e.Name, name) })
	}); i >= 0 {
		name = names[i]
	}
	return entry{ID: session.ProjectID(id), Name: name, Since: time.Now().UTC().Format("20060102T150405.000")}
}

// reservedNames are those of the memory's own files and folders, and of devices on Windows.
var reservedNames = []string{string(CatchAll), "global", "_global", "_runbook", "con", "prn", "aux", "nul"}

// physical follows symbolic links, so that two ways into a folder are one project.
func physical(dir string) string {
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return target
	}
	return filepath.Clean(dir)
}
