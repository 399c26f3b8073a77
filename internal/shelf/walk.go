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
func Stat(path string) (store.File, error) {
	var st unix.Stat_t
	if err := unix.Stat(path, &st); err != nil {
		return store.File{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	} else if !isRegular(&st) {
		return store.File{}, &fs.PathError{Op: "read", Path: path, Err: errors.New("not a regular file")}
	}
	file, _ := fileOf(path, &st)
	return file, nil
}

func isRegular(st *unix.Stat_t) bool { return st.Mode&unix.S_IFMT == unix.S_IFREG }

func fileOf(path string, st *unix.Stat_t) (file store.File, settled bool) {
	sum, settled := stamp.Of(st)
	if !settled {
		sum = rand.Uint64() // like no other, so the file is read again next time
	}
	return store.File{Path: path, Stamp: sum ^ xxhash.Sum64String(path)}, settled
}

// A Filter picks among the entries of a folder, whose path ends in a slash. It
// also returns the filter for the folders that it picked. Several may run at once.
type Filter func(dir string, entries []fs.DirEntry) (picked []fs.DirEntry, below Filter)

// Walk lists the files under dir that filter picks. It follows links to files
// only, and passes over what it cannot read below dir. Every search pays for
// this, so each file costs one short system call, and folders are read in parallel.
func Walk(dir string, filter Filter) ([]store.File, error) {
	found, err := walk(dir, filter, func(string) {})
	return found.files, err
}

type listing struct {
	files     []store.File
	unwatched []store.File // see [walked]
	partial   bool         // a folder could not be read
}

// walk calls enter before it reads a folder.
func walk(dir string, filter Filter, enter func(dir string)) (all listing, err error) {
	var files [][]store.File
	level := []folder{{dir: strings.TrimSuffix(dir, "/") + "/", filter: filter}}
	for depth := 0; len(level) > 0; depth++ {
		_ = parallel.Each(len(level), func(_, i int) error {
			enter(level[i].dir)
			failed := level[i].read()
			if level[i].partial = failed != nil; depth == 0 {
				err = failed
			}
			return nil
		})
		var next []folder
		for _, f := range level {
			files, next = append(files, f.files), append(next, f.below...)
			all.unwatched, all.partial = append(all.unwatched, f.unwatched...), all.partial || f.partial
		}
		level = next
	}
	all.files = slices.Clip(slices.Concat(files...))
	return all, err
}

type folder struct {
	dir    string
	filter Filter
	listing
	below []folder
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
			continue
		}
		var st unix.Stat_t
		file, settled := store.File{Path: f.dir + e.Name()}, false
		if unix.Fstatat(fd, e.Name(), &st, 0) == nil && isRegular(&st) {
			file, settled = fileOf(file.Path, &st)
			f.files = append(f.files, file)
		}
		if !settled || st.Nlink > 1 || e.Type()&fs.ModeSymlink != 0 {
			f.unwatched = append(f.unwatched, file)
		}
	}
	return err
}
