package shelf

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/unix"

	"shellmem/internal/parallel"
	"shellmem/internal/stamp"
	"shellmem/internal/store"
)

// Stat returns a regular file as it is now.
func Stat(path string) (store.File, error) { return statAt(unix.AT_FDCWD, path, path) }

func statAt(dir int, name, path string) (store.File, error) {
	var st unix.Stat_t
	if err := unix.Fstatat(dir, name, &st, 0); err != nil {
		return store.File{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	} else if st.Mode&unix.S_IFMT != unix.S_IFREG {
		return store.File{}, &fs.PathError{Op: "read", Path: path, Err: errors.New("not a regular file")}
	}
	return fileOf(path, &st), nil
}

func fileOf(path string, st *unix.Stat_t) store.File {
	sum, settled := stamp.Of(st)
	if !settled {
		sum = rand.Uint64() // like no other, so the file is read again next time
	}
	return store.File{Path: path, Stamp: sum ^ xxhash.Sum64String(path)}
}

// A Filter picks among the entries of a folder, whose path ends in a slash. It
// also returns the filter for the folders that it picked. Several may run at once.
type Filter func(dir string, entries []fs.DirEntry) (picked []fs.DirEntry, below Filter)

// Walk lists the files under dir that filter picks. It follows links to files
// only, and passes over what it cannot read below dir. Every search pays for
// this, so each file costs one short system call, and folders are read in parallel.
func Walk(dir string, filter Filter) ([]store.File, error) {
	top := folder{dir: strings.TrimSuffix(dir, "/") + "/", filter: filter}
	err := top.read()
	found := [][]store.File{top.files}
	for level := top.below; len(level) > 0; {
		_ = parallel.Each(len(level), func(_, i int) error {
			_ = level[i].read()
			return nil
		})
		var next []folder
		for _, f := range level {
			found, next = append(found, f.files), append(next, f.below...)
		}
		level = next
	}
	return slices.Concat(found...), err
}

type folder struct {
	dir    string
	filter Filter
	files  []store.File
	below  []folder
}

func (f *folder) read() error {
	// os.Open would try to add each folder to the poller.
	fd, err := unix.Open(f.dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return &fs.PathError{Op: "open", Path: filepath.Clean(f.dir), Err: err}
	}
	open := os.NewFile(uintptr(fd), f.dir)
	defer open.Close()
	entries, err := open.ReadDir(-1)
	entries, below := f.filter(f.dir, entries)
	f.files = make([]store.File, 0, len(entries))
	for _, e := range entries {
		if e.IsDir() {
			f.below = append(f.below, folder{dir: f.dir + e.Name() + "/", filter: below})
		} else if file, err := statAt(fd, e.Name(), f.dir+e.Name()); err == nil {
			f.files = append(f.files, file)
		}
	}
	return err
}
