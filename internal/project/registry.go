package project

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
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

// entry is what one host knows about a project.
type entry struct {
	ID      session.ProjectID `json:"id"`
	Name    string            `json:"name"`
	Remotes []string          `json:"remotes,omitempty"` // the latest last
	Paths   []string          `json:"paths,omitempty"`   // the latest last
	Marks   []string          `json:"marks,omitempty"`
	Added   string            `json:"added,omitempty"` // a folder registered by hand
}

// Registry lists the enrolled projects. It lives under memory.dir, one file a
// host, so that it can be synced without conflicts. Not for concurrent use.
type Registry struct {
	home    *home.Home
	userDir string
	local   []entry
	foreign []entry
	byRoot  map[string]Project
}

// Open reads the registry.
func Open(h *home.Home) (*Registry, error) {
	r := &Registry{home: h, userDir: physical(h.UserDir)}
	return r, r.load()
}

func (r *Registry) file() string {
	return filepath.Join(r.home.MemoryDir, "hosts", SafeName(r.home.Host)+".projects.json")
}

func (r *Registry) load() error {
	r.local, r.foreign, r.byRoot = nil, nil, map[string]Project{}
	dir := filepath.Dir(r.file())
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, f := range files {
		if !strings.HasSuffix(f.Name(), ".projects.json") {
			continue
		}
		path := filepath.Join(dir, f.Name())
		var entries []entry
		data, err := textfile.Read(path)
		if err == nil {
			err = json.Unmarshal(data, &entries)
		}
		if path != r.file() {
			r.foreign = append(r.foreign, entries...) // a half-synced file is read next time
		} else if r.local = entries; err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

// Enroll is [Registry.At], and also makes the project's ID and name permanent.
func (r *Registry) Enroll(root string) (Project, error) { return r.enroll(root, false) }

// Add registers a folder as a project, with everything below it.
func (r *Registry) Add(dir string) (Project, error) { return r.enroll(physical(dir), true) }

func (r *Registry) enroll(root string, added bool) (Project, error) {
	if root == r.userDir || !added && r.At(root).ID == CatchAll {
		return r.At(root), nil
	}
	if e, changed := r.identify(root); !changed && !added {
		return e.project(), nil
	}
	release, err := lock.Exclusive(r.home.LockFile("projects"), 10*time.Second)
	if err != nil {
		return Project{}, err
	}
	defer release()
	if err := r.load(); err != nil {
		return Project{}, err
	}
	e, _ := r.identify(root)
	if added {
		e.Added = root
	}
	r.local = append(slices.DeleteFunc(r.local, func(old entry) bool { return old.ID == e.ID }), e)
	data, err := json.MarshalIndent(r.local, "", " ")
	if err != nil {
		return Project{}, err
	}
	return e.project(), textfile.Write(r.file(), append(data, '\n'))
}

// All returns the enrolled projects of every host and the catch-all, by name.
func (r *Registry) All() []Project {
	all := []Project{r.catchAll()}
	seen := map[session.ProjectID]bool{}
	for i, e := range slices.Concat(r.local, r.foreign) {
		if i >= len(r.local) {
			e.Paths = nil
		}
		if !seen[e.ID] {
			seen[e.ID], all = true, append(all, e.project())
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
	if info, err := os.Stat(dir); err == nil && info.IsDir() || r.knows(r.Root(dir)) && filepath.IsAbs(nameOrDir) {
		return r.Resolve(dir), nil
	}
	return Project{}, fmt.Errorf("%w: %q", ErrUnknown, nameOrDir)
}

func (r *Registry) catchAll() Project {
	return Project{ID: CatchAll, Name: string(CatchAll), Root: r.userDir}
}

func (e entry) project() Project {
	return Project{ID: e.ID, Name: SafeName(e.Name), Root: last(e.Paths), Remote: last(e.Remotes)}
}

func last(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return list[len(list)-1]
}
