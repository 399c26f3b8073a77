// Package kb keeps the list of the user's knowledge bases, and indexes them.
// The documents stay where they are, and are never changed.
package kb

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"shellmem/internal/health"
	"shellmem/internal/home"
	"shellmem/internal/lock"
	"shellmem/internal/shelf"
	"shellmem/internal/store"
	"shellmem/internal/textfile"
)

// ShelfPrefix begins the name of each knowledge base's shelf.
const ShelfPrefix = "kb/"

// The errors that callers tell apart.
var (
	ErrUnknown = errors.New("no such knowledge base")
	ErrTaken   = errors.New("the name is taken")
)

// Base is a folder or file of documents.
type Base struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// The list is outside the store, so that it outlives damage to it.
func listFile(h *home.Home) string { return h.Data("kb.json") }

// All returns the knowledge bases, by name.
func All(h *home.Home) ([]Base, error) {
	var all []Base
	data, err := textfile.Read(listFile(h))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	} else if err := json.Unmarshal(data, &all); err != nil {
		return nil, fmt.Errorf("%s: %w", listFile(h), err)
	}
	return all, nil
}

// Find returns the knowledge base with the given name, in any case.
func Find(h *home.Home, name string) (Base, error) {
	all, err := All(h)
	if i := slices.IndexFunc(all, named(name)); i >= 0 {
		return all[i], nil
	} else if err == nil {
		err = fmt.Errorf("%w: %q", ErrUnknown, name)
	}
	return Base{}, err
}

func named(name string) func(Base) bool {
	return func(b Base) bool { return strings.EqualFold(b.Name, name) }
}

func edit(h *home.Home, change func([]Base) ([]Base, error)) error {
	release, err := lock.Exclusive(h.LockFile("kb"), 10*time.Second)
	if err != nil {
		return err
	}
	defer release()
	all, err := All(h)
	if err == nil {
		all, err = change(all)
	}
	if err != nil {
		return err
	}
	slices.SortFunc(all, func(a, b Base) int { return strings.Compare(a.Name, b.Name) })
	data, err := json.MarshalIndent(all, "", " ")
	if err != nil {
		return err
	}
	return textfile.Write(listFile(h), append(data, '\n'))
}

// Add lists a knowledge base, for [Base.Refresh] to index. Adding it again changes nothing.
func Add(h *home.Home, name, path string) (Base, error) {
	if name = strings.TrimSpace(name); name == "" || len(name) > 100 || strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == '/' }) {
		return Base{}, fmt.Errorf("%q cannot name a knowledge base: give a short name first, then the path", name)
	}
	path, err := filepath.Abs(h.Expand(path))
	if err != nil {
		return Base{}, err
	}
	b := Base{Name: name, Path: path}
	if _, err := b.shelf(h); err != nil {
		return b, err
	}
	return b, edit(h, func(all []Base) ([]Base, error) {
		i := slices.IndexFunc(all, named(name))
		if i < 0 {
			return append(all, b), nil
		} else if b.Name = all[i].Name; all[i].Path != path {
			return nil, fmt.Errorf("%w: %s is %s", ErrTaken, b.Name, h.Abbreviate(all[i].Path))
		}
		return all, nil
	})
}

// Remove takes a knowledge base off the list and its text out of the store.
func (b Base) Remove(h *home.Home) error {
	err := edit(h, func(all []Base) ([]Base, error) { return slices.DeleteFunc(all, named(b.Name)), nil })
	if err != nil {
		return err
	}
	return store.Update(h, func(w *store.Writer) error { return w.Unshelve(b.Shelf()) })
}

// Shelf is the name of its index in the store.
func (b Base) Shelf() string { return ShelfPrefix + b.Name }

// Refresh indexes what has changed. While the path cannot be reached, as on a
// disk that is not mounted, it fails and the index stays as it was.
func (b Base) Refresh(h *home.Home) (shelf.Report, error) {
	s, err := b.shelf(h)
	if err != nil {
		return shelf.Report{}, fmt.Errorf("knowledge base %s: %w", b.Name, err)
	}
	return s.Sync(h)
}

// RefreshAll refreshes every knowledge base. One on a disk that is away is for
// doctor to mention, and no error here.
func RefreshAll(h *home.Home) error {
	defer settle(h)()
	all, failed := All(h)
	for _, b := range all {
		if _, err := b.Refresh(h); !errors.Is(err, fs.ErrNotExist) {
			failed = errors.Join(failed, err)
		}
	}
	return failed
}

// Status is a knowledge base and the size of its index.
type Status struct {
	Base
	Files    int       `json:"files"`
	Passages int       `json:"passages"`
	Updated  time.Time `json:"updated,omitzero"`
}

// List describes the knowledge bases.
func List(h *home.Home) ([]Status, error) {
	all, err := All(h)
	if err != nil {
		return nil, err
	}
	var list []Status
	err = store.View(h, func(r *store.Reader) error {
		shelves := r.Shelves()
		for _, b := range all {
			info := shelves[b.Shelf()]
			list = append(list, Status{b, info.Files, info.Passages, info.Updated})
		}
		return nil
	})
	return list, err
}

// Check reports the knowledge bases that cannot be refreshed.
func Check(h *home.Home) (findings []health.Finding) {
	const check = "knowledge bases"
	all, err := All(h)
	if err != nil {
		return []health.Finding{{Check: check, Detail: err.Error(), Fix: "correct or delete that file"}}
	}
	for _, b := range all {
		found := health.Finding{Check: check, Detail: b.Name + " is " + h.Abbreviate(b.Path)}
		if _, err := filepath.EvalSymlinks(b.Path); err != nil {
			found.Detail, found.Fix = found.Detail+", which cannot be reached", "bring it back, or run 'shellmem kb remove "+b.Name+"'"
		}
		findings = append(findings, found)
	}
	return findings
}
