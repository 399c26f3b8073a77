// Package shelf keeps the index of a set of files in step with them. A file is
// read again only when its size, its times or the redaction rules change.
package shelf

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"shellmem/internal/home"
	"shellmem/internal/parallel"
	"shellmem/internal/passage"
	"shellmem/internal/privacy"
	"shellmem/internal/store"
	"shellmem/internal/textfile"
)

// MaxDocument is the largest file that is indexed, in bytes.
const MaxDocument = 16 << 20

// TooLarge is the refusal of a file over MaxDocument.
func TooLarge(path string) error {
	return fmt.Errorf("%s is larger than %d MiB: split it to have it indexed", path, MaxDocument>>20)
}

// Shelf is a set of files as they are now.
type Shelf struct {
	Name  string
	Style passage.Style
	Files []store.File
	// Project, if set, names the project of a file, given the one that its properties name.
	Project func(path, stated string) string
}

// Current reports whether the store's index of the shelf is up to date.
func (s *Shelf) Current(h *home.Home, shelves map[string]store.ShelfInfo) bool {
	info, ok := shelves[s.Name]
	return !ok && len(s.Files) == 0 || ok && info.Stamp == s.stamp(h)
}

func (s *Shelf) stamp(h *home.Home) uint64 {
	sum := rules(h)
	for _, f := range s.Files {
		sum += f.Stamp
	}
	return sum
}

// rules stands for what else decides what is indexed: how the files are split,
// and the user's redaction patterns.
func rules(h *home.Home) uint64 {
	sum := uint64(passage.Version)
	for _, pattern := range h.Config.Redact.Patterns {
		sum += xxhash.Sum64String(pattern.String())
	}
	return sum
}

// Report says what a sync did.
type Report struct {
	Unchanged int // files that were in the index already
	// Each file that is new or changed is one of these.
	Indexed int
	Skipped int     // empty, binary or a key
	Refused []error // too large, or not readable
}

func (r *Report) count(doc document) {
	switch {
	case len(doc.passages) > 0:
		r.Indexed++
	case doc.err == nil:
		r.Skipped++
	case !errors.Is(doc.err, fs.ErrNotExist):
		r.Refused = append(r.Refused, doc.err)
	}
}

func byPath(a, b store.File) int { return strings.Compare(a.Path, b.Path) }

// Sync brings the index of a shelf up to date.
func (s *Shelf) Sync(h *home.Home) (Report, error) {
	const manyFiles = 50
	var report Report
	var files, changed []store.File
	var current bool
	salt := rules(h)
	err := store.View(h, func(r *store.Reader) (err error) {
		shelves := r.Shelves()
		if current, report.Unchanged = s.Current(h, shelves), shelves[s.Name].Files; current {
			return nil
		}
		files = slices.SortedFunc(slices.Values(s.Files), byPath)
		for i := range files {
			files[i].Stamp += salt
		}
		changed, err = r.Changed(s.Name, files)
		return err
	})
	if err != nil || current {
		return report, err
	}
	if len(changed) > manyFiles { // a search collects garbage rarely, as it expects to be brief
		defer debug.SetGCPercent(debug.SetGCPercent(100))
	}
	// Reading and redacting take the longest, and need no lock.
	ready := s.readAll(h, changed)
	err = store.Update(h, func(w *store.Writer) error {
		err := w.Shelve(s.Name, s.stamp(h), files, func(f store.File) []store.Passage {
			doc, ok := ready[f.Path]
			// What was forgotten since the file was read must not come back.
			if now, err := Stat(f.Path); !ok || err != nil || now.Stamp+salt != f.Stamp {
				doc = s.read(h, f.Path)
			}
			delete(ready, f.Path)
			report.count(doc)
			return doc.passages
		})
		report.Unchanged = w.Shelves()[s.Name].Files - report.Indexed
		return err
	})
	return report, err
}

// A document that is not text has neither passages nor an error.
type document struct {
	passages []store.Passage
	err      error
}

// readAll reads files in parallel, as many as may wait in memory.
func (s *Shelf) readAll(h *home.Home, files []store.File) map[string]document {
	const budget = 128 << 20
	ready, held := map[string]document{}, 0
	var mu sync.Mutex
	_ = parallel.Each(len(files), func(_, i int) error {
		doc := s.read(h, files[i].Path)
		mu.Lock()
		defer mu.Unlock()
		ready[files[i].Path] = doc
		for _, p := range doc.passages {
			held += len(p.Text)
		}
		if held > budget {
			return io.EOF // the rest are read in their turn
		}
		return nil
	})
	return ready
}

func (s *Shelf) read(h *home.Home, path string) document {
	info, err := os.Stat(path)
	if err != nil {
		return document{err: err}
	} else if info.Size() > MaxDocument {
		return document{err: TooLarge(path)}
	}
	data, err := textfile.Read(path)
	if err != nil {
		return document{err: err}
	}
	text := string(data)
	// The spaces in front keep a text that starts like a known format, such as "BM", from passing for it.
	binary := strings.HasPrefix(text, "%PDF-") || http.DetectContentType(append([]byte("  "), data[:min(len(data), 512)]...)) == "application/octet-stream"
	if s.Style == passage.Document && (binary || strings.HasPrefix(strings.TrimSpace(text), "-----BEGIN ")) {
		return document{}
	}
	passages := passage.Split(path, text, s.Style, info.ModTime(), privacy.New(h).Text)
	for i := 0; s.Project != nil && i < len(passages); i++ {
		passages[i].Project = s.Project(path, passages[i].Project)
	}
	return document{passages: passages}
}
