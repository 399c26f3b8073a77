package shelf

import (
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"shellmem/internal/stamp"
	"shellmem/internal/store"
)

// mostWatched leaves other programs most of the 8,192 watches that older kernels give a user.
const mostWatched = 1000

// A Watcher spares a process that lives long the walks that would find nothing
// new. It keeps the names and stamps of files, and none of their text. Where
// the system cannot vouch for every folder, and if it is nil, it walks each time.
type Watcher struct {
	mu    sync.Mutex
	watch *stamp.Watch // nil once it has failed
	walks map[[2]string]*walked
}

type walked struct {
	root  os.FileInfo // a link, or a folder above, may come to lead elsewhere
	files []store.File
	// Files that can change with no word to their folder, such as links.
	unwatched []store.File
}

// NewWatcher returns one that must be closed.
func NewWatcher() *Watcher {
	watch, _ := stamp.NewWatch() // without it, the answers are the same
	return &Watcher{watch: watch, walks: map[[2]string]*walked{}}
}

// Walk is [Walk]. The name must differ for filters that do.
func (w *Watcher) Walk(dir string, filter Filter, name string) ([]store.File, error) {
	if w == nil {
		return Walk(dir, filter)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	root, err := os.Stat(dir)
	if w.watch == nil || err != nil {
		return Walk(dir, filter)
	} else if w.watch.Changed() {
		clear(w.walks)
	}
	key := [2]string{dir, name}
	if last := w.walks[key]; last != nil && os.SameFile(last.root, root) && !slices.ContainsFunc(last.unwatched, changed) {
		return last.files, nil
	}
	delete(w.walks, key)
	var count atomic.Int32
	var blind atomic.Bool
	found, err := walk(dir, filter, func(dir string) {
		if !blind.Load() && (count.Add(1) > mostWatched || !w.watch.Add(dir)) {
			blind.Store(true)
		}
	})
	if blind.Load() {
		w.giveUp()
	} else if !found.partial {
		w.walks[key] = &walked{root, found.files, found.unwatched}
	}
	return found.files, err
}

func changed(file store.File) bool {
	now, _ := Stat(file.Path) // one that is missing has no stamp
	return now.Stamp != file.Stamp
}

func (w *Watcher) giveUp() {
	if w.watch != nil {
		_ = w.watch.Close() // nothing was written
	}
	w.watch, w.walks = nil, nil
}

// Close ends the watching. Walk still works.
func (w *Watcher) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.giveUp()
}
