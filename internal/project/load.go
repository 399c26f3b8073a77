package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"shellmem/internal/home"
	"shellmem/internal/textfile"
)

// Open reads the registry.
func Open(h *home.Home) (*Registry, error) {
	r := &Registry{home: h, userDir: physical(h.UserDir)}
	return r, r.load(nil)
}

// A Reader is for a process that opens the registry again and again. It reads
// the files each time, and parses them only if they differ.
type Reader struct{ last atomic.Pointer[Registry] }

// Open is [Open].
func (again *Reader) Open(h *home.Home) (*Registry, error) {
	r := &Registry{home: h, userDir: physical(h.UserDir)}
	err := r.load(again.last.Load())
	if err == nil {
		again.last.Store(r.Clone())
	}
	return r, err
}

// hostFile is one host's part of the registry, as it was read.
type hostFile struct {
	text string
	own  bool
}

// load shares the entries of an earlier reading, if the files are the same. Nothing
// changes them in place: a change starts with [Registry.reload].
func (r *Registry) load(earlier *Registry) error {
	r.files, r.local, r.foreign, r.byRoot, r.byID = nil, nil, nil, map[string]Project{}, nil
	dir := filepath.Dir(HostDir(r.home))
	hosts, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var failed error // what cannot be read of another host's is that host's to report
	for _, host := range hosts {
		path := filepath.Join(dir, host.Name(), registryFile)
		text, err := textfile.Raw(path)
		if r.files = append(r.files, hostFile{text, path == r.file()}); path == r.file() && !errors.Is(err, fs.ErrNotExist) {
			failed = err
		}
	}
	if earlier != nil && failed == nil && slices.Equal(earlier.files, r.files) {
		r.local, r.foreign, r.byID, r.byName = earlier.local, earlier.foreign, earlier.byID, earlier.byName
		return nil
	}
	for _, file := range r.files {
		if entries, bad := parseEntries(file.text); file.own {
			r.local, failed = entries, cmp.Or(failed, bad)
		} else {
			r.foreign = append(r.foreign, entries...)
		}
	}
	if failed != nil {
		return fmt.Errorf("%s: %w", r.file(), failed)
	}
	return nil
}
