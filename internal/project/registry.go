package project

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"shellmem/internal/home"
	"shellmem/internal/lock"
	"shellmem/internal/session"
	"shellmem/internal/textfile"
)

// Registry lists the enrolled projects. It lives under memory.dir, one file a
// host, so that it can be synced without conflicts. Not for concurrent use.
type Registry struct {
	home    *home.Home
	userDir string
	files   []hostFile
	local   []entry
	foreign []entry
	byRoot  map[string]Project
	byID    map[session.ProjectID]*family // see [Registry.families]
	byName  map[string][]*family          // as enrolled; nil if each has one name, and its own
}

// Clone returns a registry for another goroutine to read.
func (r *Registry) Clone() *Registry {
	r.families() // once, for both
	clone := *r
	clone.byRoot = map[string]Project{}
	return &clone
}

// HostDir is the folder under memory.dir that only this host writes.
func HostDir(h *home.Home) string { return filepath.Join(h.MemoryDir, "hosts", SafeName(h.Host)) }

const registryFile = "projects.tsv"

func (r *Registry) file() string { return filepath.Join(HostDir(r.home), registryFile) }

// Enroll is [Registry.At], and also makes the project's ID and name permanent.
func (r *Registry) Enroll(root string) (Project, error) { return r.enroll(root, false) }

// Add registers a folder as a project, with everything below it.
func (r *Registry) Add(dir string) (Project, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return Project{}, fmt.Errorf("%s is not a folder\ngive the path of one that exists", dir)
	}
	root := physical(dir)
	if root == "/" || within(r.userDir, root) {
		return Project{}, fmt.Errorf("%s would take in all your work\ngive a folder below it", dir)
	}
	return r.enroll(root, true)
}

func (r *Registry) enroll(root string, added bool) (Project, error) {
	if root == r.userDir || !added && r.At(root).ID == CatchAll {
		return r.At(root), nil
	}
	if e, changed := r.identify(root); !changed && !added {
		return r.project(e), nil
	}
	release, err := r.reload()
	if err != nil {
		return Project{}, err
	}
	defer release()
	e, _ := r.identify(root)
	if added {
		e.Added = root
	}
	r.local = append(slices.DeleteFunc(r.local, func(old entry) bool { return old.ID == e.ID }), e)
	err = r.store()
	return r.project(e), err
}

func (r *Registry) store() error {
	r.byRoot, r.byID = map[string]Project{}, nil
	var data []byte
	for _, e := range r.local {
		data = e.appendTo(data)
	}
	if err := Mounted(r.home); err != nil {
		return err
	}
	return textfile.Write(r.file(), data)
}

// Forget takes a project's name, folders and remote out of this host's registry.
func (r *Registry) Forget(p Project) error {
	release, err := r.reload()
	if err != nil {
		return err
	}
	defer release()
	ids := r.Aliases(p).IDs
	r.local = slices.DeleteFunc(r.local, func(e entry) bool { return slices.Contains(ids, e.ID) })
	return r.store()
}

// reload takes the registry's lock, and reads what others wrote before that.
func (r *Registry) reload() (release func(), err error) {
	if release, err = lock.Exclusive(r.home.LockFile("projects"), 10*time.Second); err != nil {
		return nil, err
	}
	if err := r.load(nil); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// All returns the enrolled projects of every host and the catch-all, by name.
func (r *Registry) All() []Project {
	all := []Project{r.catchAll()}
	for id, f := range r.families() {
		if id == f.IDs[0] {
			all = append(all, f.project())
		}
	}
	slices.SortFunc(all, func(a, b Project) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

// ErrUnknown means that no project has the given name, ID or folder.
var ErrUnknown = errors.New("no such project")

// Find resolves what a person typed after --project: a name, an ID or a folder.
func (r *Registry) Find(nameOrDir string) (Project, error) {
	for _, p := range r.All() {
		if strings.EqualFold(p.Name, nameOrDir) || string(p.ID) == nameOrDir {
			return p, nil
		}
	}
	dir, err := filepath.Abs(r.home.Expand(nameOrDir))
	if err != nil {
		return Project{}, err
	}
	// An imported project's folder need not exist here.
	if inode(dir) == "" && r.knows(dir) {
		return r.At(dir), nil
	}
	if info, err := os.Stat(dir); err == nil && info.IsDir() || r.knows(r.Root(dir)) && filepath.IsAbs(nameOrDir) {
		return r.Resolve(dir), nil
	}
	return Project{}, fmt.Errorf("%w: %q", ErrUnknown, nameOrDir)
}

func (r *Registry) catchAll() Project {
	return Project{ID: CatchAll, Name: string(CatchAll), Root: r.userDir}
}
