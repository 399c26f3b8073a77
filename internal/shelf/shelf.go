// Package shelf keeps the index of a set of files in step with them. A file is
// read again only when its size, its times or the redaction rules change.
package shelf

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"runtime"
	"strings"
	"sync"

	"shellmem/internal/home"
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

// Report says what a sync did.
type Report struct {
	Unchanged int
	Read      int     // files that were new or changed
	Skipped   int     // of those, the ones that are binary or hold a key
	Refused   []error // and the ones that are too large or cannot be read
}

// Sync brings the index of a shelf up to date.
func (s *Shelf) Sync(h *home.Home) (Report, error) {
	files, salt := make([]store.File, len(s.Files)), rules(h)
	for i, f := range s.Files {
		files[i] = store.File{Path: f.Path, Stamp: f.Stamp + salt}
	}
	var changed []store.File
	var current bool
	err := store.View(h, func(r *store.Reader) (err error) {
		if current = s.Current(h, r.Shelves()); !current {
			changed, err = r.Changed(s.Name, files)
		}
		return err
	})
	if err != nil || current {
		return Report{Unchanged: len(files)}, err
	}
	// Reading and redacting take the longest, and need no lock.
	ready := s.readAll(h, changed)
	var report Report
	err = store.Update(h, func(w *store.Writer) error {
		return w.Shelve(s.Name, s.stamp(h), files, func(f store.File) []store.Passage {
			doc, ok := ready[f.Path]
			// What was forgotten since the file was read must not come back.
			if now, err := Stat(f.Path); !ok || err != nil || now.Stamp+salt != f.Stamp {
				doc = s.read(h, f.Path)
			}
			delete(ready, f.Path)
			if report.Read++; errors.Is(doc.err, errNotText) {
				report.Skipped++
			} else if doc.err != nil && !errors.Is(doc.err, fs.ErrNotExist) {
				report.Refused = append(report.Refused, doc.err)
			}
			return doc.passages
		})
	})
	report.Unchanged = len(files) - report.Read
	return report, err
}

type document struct {
	passages []store.Passage
	err      error
}

var errNotText = errors.New("not a document")

// readAll reads files in parallel, as many as may wait in memory.
func (s *Shelf) readAll(h *home.Home, files []store.File) map[string]document {
	const budget = 128 << 20
	ready, held := map[string]document{}, 0
	var mu sync.Mutex
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			mu.Lock()
			defer mu.Unlock()
			for len(files) > 0 && held < budget {
				path := files[0].Path
				files = files[1:]
				mu.Unlock()
				doc := s.read(h, path)
				mu.Lock()
				ready[path] = doc
				for _, p := range doc.passages {
					held += len(p.Text)
				}
			}
		})
	}
	workers.Wait()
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
		return document{err: errNotText}
	}
	passages := passage.Split(path, text, s.Style, info.ModTime(), privacy.New(h).Text)
	for i := 0; s.Project != nil && i < len(passages); i++ {
		passages[i].Project = s.Project(path, passages[i].Project)
	}
	return document{passages: passages}
}
