package memory

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/memory/kiwi"
	"shellmem/memory/merge"
	"shellmem/memory/page"
	"shellmem/memory/wording"
)

// Imported counts what an import did.
type Imported struct {
	Added, Known int
	Notices      []string
}

// readForeign reads another program's memory file, redacted.
func (b *Book) readForeign(path string, owner project.Project, redact func(string) string) (*page.Document, error) {
	file, err := readHot(path)
	if err != nil {
		return nil, err
	} else if file.modified.IsZero() {
		return nil, fmt.Errorf("%s: %w\ngive the path of the file to import", b.home.Abbreviate(path), fs.ErrNotExist)
	}
	text, _ := page.Decode(file.raw)
	if strings.Contains(text, "\x00") {
		return nil, fmt.Errorf("%s has a NUL byte, so it is not Markdown\nif it is text, take that out and import it again", path)
	}
	return page.Parse([]byte(redact(text)), owner, preferredLanguage(b.home)), nil
}

// ImportKiro copies a memory.md into p's file, section by section. What was
// imported once is not imported again, even after it was archived or removed.
func (b *Book) ImportKiro(p project.Project, path string, redact func(string) string) (result Imported, err error) {
	other, err := b.readForeign(path, p, redact)
	if err != nil {
		return result, err
	}
	entries := slices.DeleteFunc(other.Of(), (*page.Block).Silent)
	from, err1 := os.Stat(path)
	to, err2 := os.Stat(b.Path(p))
	if err1 == nil && err2 == nil && os.SameFile(from, to) {
		return Imported{Known: len(entries), Notices: []string{path + " is the memory in use already"}}, nil
	}
	err = b.Batch(p, func(d *Draft) error {
		if result = (Imported{}); d.fresh {
			d.doc = page.New(d.project, other.Lang)
		}
		known := map[*page.Block]bool{}
		for _, e := range other.Of() {
			known[e] = !d.tombs().Once("import", e.Entry.ID, e.Version())
		}
		for _, e := range entries {
			if ours := d.doc.ByID[e.Entry.ID]; known[e] || ours != nil && ours.Version() == e.Version() {
				result.Known++
			} else {
				result.Added++
			}
		}
		result.Notices = merge.Where(d.doc, other, func(e *page.Block) bool {
			return known[e] || e.Form == page.FormHeading && e.Entry.Kind == "" && other.ByID[e.Entry.ID] == e && result.Added == 0
		})
		return nil
	})
	return result, err
}

// ImportKiwi makes a permanent note of each fact in Kiwi's memory folder, or in
// one file of it. An empty path is the usual folder. Importing twice adds nothing.
func (b *Book) ImportKiwi(path string, redact func(string) string) (result Imported, failed error) {
	if path == "" {
		if path = filepath.Join(filepath.Dir(b.home.ConfigDir), "kiwi", "memory"); !exists(path) {
			path = b.home.Expand("~/.config/kiwi/memory")
		}
	}
	if !exists(path) {
		return result, fmt.Errorf("%s: %w\ngive the path of Kiwi's memory folder, or of one file in it", b.home.Abbreviate(path), os.ErrNotExist)
	}
	files, err := kiwiFiles(path)
	if err != nil {
		return result, err
	}
	here, _ := os.Getwd()
	known := []string{b.home.UserDir, cmp.Or(here, "/")}
	for _, p := range b.projects.All() {
		known = append(known, cmp.Or(p.Root, b.home.UserDir))
	}
	folders := kiwi.Folders(files, known)
	for _, file := range files {
		p := Global
		if key, ok := kiwi.KeyOf(file); ok && folders[key] == "" {
			result.Notices = append(result.Notices, fmt.Sprintf("skipped %s: its folder was not found\nrun the import again from inside that folder", b.home.Abbreviate(file)))
			continue
		} else if ok {
			p = b.projects.Resolve(folders[key])
		}
		added, had, err := b.importFacts(p, file, redact)
		result.Added, result.Known, failed = result.Added+added, result.Known+had, errors.Join(failed, err)
	}
	return result, failed
}

func kiwiFiles(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	var files []string
	for _, dir := range []string{path, filepath.Join(path, "projects"), filepath.Join(path, "memory"), filepath.Join(path, "memory", "projects")} {
		for _, name := range slices.Sorted(slices.Values(names(dir))) {
			if _, keyed := kiwi.KeyOf(name); keyed || name == "global.md" {
				files = append(files, filepath.Join(dir, name))
			}
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds neither global.md nor projects/: %w", path, os.ErrNotExist)
	}
	return files, nil
}

func (b *Book) importFacts(p project.Project, path string, redact func(string) string) (added, known int, err error) {
	other, err := b.readForeign(path, p, redact)
	if err != nil {
		return 0, 0, err
	}
	var facts []string
	for _, e := range slices.DeleteFunc(other.Of(), (*page.Block).Silent) {
		for _, line := range e.Lines {
			if fact := strings.TrimSpace(line[len(page.BulletOf(line)):]); fact != "" {
				facts = append(facts, fact)
			}
		}
	}
	slices.Reverse(facts) // each note goes on top
	err = b.Batch(p, func(d *Draft) error {
		added, known = 0, 0
		for _, fact := range facts {
			if d.tombs().Once("kiwi", wording.Gist(fact)) && d.remember(understand(fact, AsNote, page.Permanent, d.doc.Lang), origin{author: session.User, at: d.now}).Action == Added {
				added++
			} else {
				known++
			}
		}
		return nil
	})
	return added, known, err
}
