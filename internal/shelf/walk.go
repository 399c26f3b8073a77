package shelf

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/unix"

	"shellmem/internal/home"
	"shellmem/internal/store"
)

// rules stands for the user's redaction patterns, which decide what is indexed too.
func rules(h *home.Home) (sum uint64) {
	for _, pattern := range h.Config.Redact.Patterns {
		sum += xxhash.Sum64String(pattern.String())
	}
	return sum
}

// Stat returns a regular file as it is now.
func Stat(path string) (store.File, error) { return statAt(unix.AT_FDCWD, path, path) }

func statAt(dir int, name, path string) (store.File, error) {
	var st unix.Stat_t
	if err := unix.Fstatat(dir, name, &st, 0); err != nil {
		return store.File{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	} else if st.Mode&unix.S_IFMT != unix.S_IFREG {
		return store.File{}, &fs.PathError{Op: "read", Path: path, Err: errors.New("not a regular file")}
	}
	// The time of change catches an edit whose modification time was put back.
	buf := make([]byte, 0, 32)
	for _, n := range [...]int64{int64(xxhash.Sum64String(path)), st.Size, st.Mtim.Nano(), st.Ctim.Nano()} {
		buf = binary.LittleEndian.AppendUint64(buf, uint64(n))
	}
	return store.File{Path: path, Stamp: xxhash.Sum64(buf)}, nil
}

// Walk lists the files under dir that want accepts, which is asked about folders
// too, one at a time. It follows links to files only, and passes over what it
// cannot read below dir. Every search pays for this, so each file costs one
// short system call, and those of several folders are made at once.
func Walk(dir string, want func(path string, entry fs.DirEntry) bool) ([]store.File, error) {
	w := walker{want: want, open: make(chan struct{}, 2*runtime.GOMAXPROCS(0))}
	err := w.walk(dir)
	w.busy.Wait()
	return slices.DeleteFunc(slices.Concat(w.folders...), func(f store.File) bool { return f.Path == "" }), err
}

type walker struct {
	want    func(string, fs.DirEntry) bool
	folders [][]store.File // where a file that cannot be read is left empty
	open    chan struct{}  // bounds the folders that wait to be looked at
	busy    sync.WaitGroup
}

func (w *walker) walk(dir string) error {
	// os.Open would try to add each folder to the poller.
	fd, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return &fs.PathError{Op: "open", Path: dir, Err: err}
	}
	f := os.NewFile(uintptr(fd), dir)
	entries, err := f.ReadDir(-1)
	dir = strings.TrimSuffix(dir, "/") + "/"
	paths := make([]string, 0, len(entries))
	var below []string
	for _, e := range entries {
		if path := dir + e.Name(); !w.want(path, e) {
			continue
		} else if e.IsDir() {
			below = append(below, path)
		} else {
			paths = append(paths, path)
		}
	}
	files := make([]store.File, len(paths))
	w.folders = append(w.folders, files)
	w.open <- struct{}{}
	w.busy.Go(func() {
		slices.Sort(paths)
		for i, path := range paths {
			files[i], _ = statAt(fd, path[len(dir):], path)
		}
		f.Close()
		<-w.open
	})
	slices.Sort(below)
	for _, path := range below {
		_ = w.walk(path)
	}
	return err
}
