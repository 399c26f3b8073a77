package memory

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"shellmem/internal/project"
)

// Note is a Markdown file in the archive, ours or the person's.
type Note struct {
	Path     string
	Project  string // the name of the folder that it is filed under, if any
	Size     int64
	Modified time.Time
}

func (n Note) owner() project.Project {
	if n.Project == Global.Name {
		return Global
	}
	return project.Project{Name: n.Project}
}

// Notes lists the archive and the notes that wait for it. With
// [ErrUnreachable] it still returns the latter.
func (b *Book) Notes() ([]Note, error) {
	waiting, err := notesIn(b.spool())
	if err != nil {
		return nil, err
	} else if !b.reach() {
		return waiting, ErrUnreachable
	}
	notes, err := notesIn(b.home.ArchiveDir)
	// The hot files may be kept in the vault too.
	notes = slices.DeleteFunc(notes, func(n Note) bool { return n.Path == b.home.GlobalFile || filepath.Dir(n.Path) == b.projectsDir() })
	return append(notes, waiting...), err
}

func notesIn(root string) ([]Note, error) {
	var notes []Note
	err := filepath.WalkDir(root+"/", func(path string, d fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil || path == root+"/":
			return err
		case d.Name()[0] == '.' && d.IsDir():
			return filepath.SkipDir
		case d.IsDir() || d.Name()[0] == '.' || d.Name()[0] == '~' || !strings.EqualFold(filepath.Ext(path), ".md"):
			return nil
		}
		if info, err := os.Stat(path); err == nil {
			notes = append(notes, Note{Path: path, Project: filedUnder(root, path), Size: info.Size(), Modified: info.ModTime()})
		}
		return nil
	})
	return notes, err
}

func filedUnder(root, path string) string {
	folder, name, nested := strings.Cut(strings.TrimPrefix(path, root+"/"), "/")
	if folder == runbookFolder {
		folder, _, _ = cutLast(name, "-runbook-")
	}
	if !nested {
		return ""
	} else if folder == globalFolder {
		return Global.Name
	}
	return folder
}

func (b *Book) readNote(n Note, only Kind) ([]Entry, error) {
	file, err := readSource(n.Path)
	doc := parse(file.raw, n.owner(), preferredLanguage(b.home), only)
	doc.archive = true
	return (&File{Entries: doc.entries(n.Path)}).Of(only), err
}

// monthNotes lists our notes from the given month on, by their names alone.
func monthNotes(root string, since time.Time) []Note {
	var notes []Note
	first := day(since)[:len(monthLayout)]
	for _, folder := range names(root) {
		for _, name := range names(filepath.Join(root, folder)) {
			if rest, ok := strings.CutPrefix(name, folder+"-"); ok && rest >= first && strings.HasSuffix(name, ".md") {
				path := filepath.Join(root, folder, name)
				notes = append(notes, Note{Path: path, Project: filedUnder(root, path)})
			}
		}
	}
	return notes
}

// Completed returns the tasks completed in the month of since or later,
// archived or not. With [ErrUnreachable] it still returns those on this machine.
func (b *Book) Completed(since time.Time) ([]Entry, error) {
	var files []*File
	var err error
	var reading sync.WaitGroup
	reading.Go(func() { files, err = b.Files(nil, KindDone) })
	notes, unreached := monthNotes(b.spool(), since), ErrUnreachable
	if b.reach() {
		notes, unreached = append(notes, monthNotes(b.home.ArchiveDir, since)...), nil
	}
	reading.Wait()
	if err != nil {
		return nil, err
	}
	var done []Entry
	for _, f := range files {
		for _, e := range f.Of(KindDone) {
			if e.Date.IsZero() {
				e.Date = b.Now() // ticked in an editor since the last save
			}
			done = append(done, e)
		}
	}
	for _, n := range notes {
		entries, err := b.readNote(n, KindDone)
		if err != nil {
			return nil, err
		}
		done = append(done, entries...)
	}
	// Two machines that were apart may both have archived a task.
	counted := map[string]bool{}
	return slices.DeleteFunc(done, func(e Entry) bool {
		key := e.Project + "/" + e.ID + day(e.Date)
		defer func() { counted[key] = true }()
		return counted[key]
	}), unreached
}

// FixFiles lists the files that can hold runbook rows, without reading them.
func (b *Book) FixFiles() ([]string, error) {
	paths := []string{b.home.GlobalFile}
	for _, dir := range []string{b.projectsDir(), filepath.Join(b.home.ArchiveDir, runbookFolder), filepath.Join(b.spool(), runbookFolder)} {
		files, err := os.ReadDir(dir)
		if err != nil && dir == b.projectsDir() && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, f := range files {
			base, ok := strings.CutSuffix(f.Name(), ".md")
			if _, isCopy := cutConflict(base); ok && !isCopy && base != "" && base[0] != '.' {
				paths = append(paths, filepath.Join(dir, f.Name()))
			}
		}
	}
	return paths, nil
}

// ReadFixes returns the runbook rows of one file from [Book.FixFiles].
func (b *Book) ReadFixes(path string) ([]Entry, error) {
	n := Note{Path: path, Project: filedUnder(filepath.Dir(filepath.Dir(path)), path)}
	hot := path == b.home.GlobalFile || filepath.Dir(path) == b.projectsDir()
	if path == b.home.GlobalFile {
		n.Project = Global.Name
	} else if hot {
		n.Project = strings.TrimSuffix(filepath.Base(path), ".md")
	}
	fixes, err := b.readNote(n, KindFix)
	for i := range fixes {
		fixes[i].Archived = !hot
	}
	return fixes, err
}
