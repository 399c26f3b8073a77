package memory

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"shellmem/internal/project"
	"shellmem/internal/textfile"
)

// listings are the folders that a visit has looked into, shared by its goroutines.
type listings struct {
	mu    sync.Mutex
	byKey map[string]*listing
}

type listing struct {
	once  sync.Once
	names []string
}

func (l *listings) slot(key string) (it *listing, isNew bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if it = l.byKey[key]; it != nil {
		return it, false
	} else if l.byKey == nil {
		l.byKey = map[string]*listing{}
	}
	it = new(listing)
	l.byKey[key] = it
	return it, true
}

func (l *listings) get(key string, list func() []string) []string {
	it, _ := l.slot(key)
	it.once.Do(func() { it.names = list() })
	return it.names
}

// drop is for after a file has come or gone.
func (l *listings) drop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	clear(l.byKey)
}

func names(dir string) []string {
	f, err := textfile.Open(dir)
	if err != nil {
		return nil // reading a file in it gives the error that matters
	}
	defer f.Close()
	found, _ := f.Readdirnames(-1)
	return slices.DeleteFunc(found, func(name string) bool { return name[0] == '.' || name[0] == '~' })
}

func (v *visit) list(dir string) []string {
	return v.listings.get(dir, func() []string { return v.home.Watcher.Names(dir, names) })
}

// listRelatives has another processor list the folder that [visit.relatives] will need, if it may be long.
func (v *visit) listRelatives(p project.Project) {
	if p.ID == Global.ID {
		return
	}
	dir := v.projectsDir()
	if it, isNew := v.listings.slot(dir); isNew {
		go it.once.Do(func() { it.names = v.home.Watcher.Names(dir, names) })
	}
}

func (v *visit) hostDirs() []string {
	return v.listings.get("hosts", func() (dirs []string) {
		top := filepath.Dir(project.HostDir(v.home))
		hosts, _ := os.ReadDir(top) // the registry has read it, and reported any error
		for _, host := range hosts {
			if host.IsDir() {
				dirs = append(dirs, filepath.Join(top, host.Name()))
			}
		}
		return dirs
	})
}
