package shelf

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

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
// too. It follows links to files only, and passes over what it cannot read
// below dir. Every search pays for this, so each file costs one short system call.
func Walk(dir string, want func(path string, entry fs.DirEntry) bool) ([]store.File, error) {
	return walk(nil, dir, want)
}

func walk(files []store.File, dir string, want func(string, fs.DirEntry) bool) ([]store.File, error) {
	// os.Open would try to add each folder to the poller.
	fd, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return files, &fs.PathError{Op: "open", Path: dir, Err: err}
	}
	f := os.NewFile(uintptr(fd), dir)
	defer f.Close()
	entries, err := f.ReadDir(-1)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	for _, e := range entries {
		path := strings.TrimSuffix(dir, "/") + "/" + e.Name()
		if !want(path, e) {
			continue
		} else if e.IsDir() {
			files, _ = walk(files, path, want)
		} else if file, err := statAt(fd, e.Name(), path); err == nil {
			files = append(files, file)
		}
	}
	return files, err
}
