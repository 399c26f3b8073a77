package digest

import (
	"errors"
	"os"
	"sync"

	"golang.org/x/sys/unix"

	"shellmem/internal/stamp"
)

// A Watcher spares a process that lives long from asking again about the sources of
// its digests. It keeps names and stamps, and no text, until the kernel reports a
// change. Where the kernel cannot tell, and if it is nil, every question is asked.
type Watcher struct {
	mu      sync.Mutex
	watch   *stamp.Watch
	folders map[string]*watched
	sound   sync.Map // by a digest's path, the stamp that it had when its checksum held
}

// watched is what has been learnt of a folder since the last change.
type watched struct {
	self os.FileInfo // a link, or a folder above, may come to lead elsewhere

	mu    sync.Mutex
	names []string
	files map[string]look
}

// NewWatcher returns one that must be closed.
func NewWatcher() *Watcher {
	watch, _ := stamp.NewWatch() // without it, the answers are the same
	return &Watcher{watch: watch, folders: map[string]*watched{}}
}

// Close ends the watching. The Watcher still answers.
func (w *Watcher) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.watch != nil {
		_ = w.watch.Close() // nothing was written
	}
	w.watch = nil
}

// folder returns nil for one in which a change could go unseen.
func (w *Watcher) folder(dir string) *watched {
	if w == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	self, err := os.Stat(dir)
	if w.watch == nil || err != nil {
		return nil
	} else if w.watch.Changed() {
		clear(w.folders)
	}
	if f := w.folders[dir]; f != nil && os.SameFile(f.self, self) {
		return f
	} else if !w.watch.Add(dir) {
		return nil
	}
	w.folders[dir] = &watched{self: self, files: map[string]look{}}
	return w.folders[dir]
}

// Names returns what list does for a folder. The caller must not change it.
func (w *Watcher) Names(dir string, list func(dir string) []string) []string {
	f := w.folder(dir + "/")
	if f == nil {
		return list(dir)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.names == nil {
		f.names = list(dir)
	}
	return f.names
}

// Look learns the stamps of some files now, so that the first digest need not.
func (w *Watcher) Look(paths []string) {
	s := stamper{watcher: w}
	defer s.close()
	s.of(paths)
}

// look is [lookAt] for a file in the folder, which is open as fd.
func (f *watched) look(fd int, name string) look {
	f.mu.Lock()
	seen, known := f.files[name]
	f.mu.Unlock()
	if known {
		return seen
	}
	var st unix.Stat_t
	err := unix.Fstatat(fd, name, &st, unix.AT_SYMLINK_NOFOLLOW)
	// What has another name can change with no word to this folder.
	if !errors.Is(err, unix.ENOENT) && (err != nil || st.Mode&unix.S_IFMT != unix.S_IFREG || st.Nlink > 1) {
		return lookAt(fd, name)
	}
	if seen = lookOf(&st); seen.settled {
		f.mu.Lock()
		f.files[name] = seen
		f.mu.Unlock()
	}
	return seen
}

// vouches reports whether a digest is whole, calling check only if it may have changed.
func (w *Watcher) vouches(path string, check func() bool) bool {
	if w == nil {
		return check()
	}
	now := lookAt(unix.AT_FDCWD, path)
	if was, _ := w.sound.Load(path); was == now && now.settled {
		return true
	} else if !check() {
		return false
	}
	w.sound.Store(path, now)
	return true
}
