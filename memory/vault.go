package memory

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"shellmem/internal/project"
	"shellmem/internal/textfile"
)

// ErrUnreachable means that archive.dir is not there now.
var ErrUnreachable = errors.New("the archive folder cannot be reached")

// spool is where archive notes wait while the vault is away.
func (b *Book) spool() string { return b.home.Data("spool") }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isEmpty(dir string) bool {
	f, err := os.Open(dir)
	if err != nil {
		return true
	}
	defer f.Close()
	found, _ := f.Readdirnames(1)
	return len(found) == 0
}

func (b *Book) usedFile() string { return b.home.Data("archive-used") }

func (b *Book) used() bool {
	data, _ := os.ReadFile(b.usedFile())
	return string(data) == b.home.ArchiveDir
}

func (b *Book) markUsed() error {
	if b.used() {
		return nil
	}
	return os.WriteFile(b.usedFile(), []byte(b.home.ArchiveDir), textfile.FileMode)
}

// reach reports whether the archive folder may be written, or created. It errs
// towards waiting: a folder that is missing may be a disk that is not mounted.
func (b *Book) reach() bool {
	dir := b.home.ArchiveDir
	parent := filepath.Dir(dir)
	if dir == b.home.Data("archive") || !isEmpty(dir) {
		return true
	}
	for at := parent; at != b.home.UserDir && at != filepath.Dir(at); at = filepath.Dir(at) {
		if exists(filepath.Join(at, ".obsidian")) || exists(filepath.Join(at, ".stfolder")) {
			return true // the vault itself is here
		}
	}
	switch {
	case b.used():
		return false // our notes were here, and have gone with their disk
	case exists(dir):
		return !holdsMounts(parent)
	}
	return exists(parent) && parent != b.home.UserDir && !holdsMounts(parent) && (!isEmpty(parent) || !holdsMounts(filepath.Dir(parent)))
}

// holdsMounts reports whether the folders in dir are, by custom, mount points.
func holdsMounts(dir string) bool {
	above := filepath.Dir(dir)
	return dir == "/" || among(filepath.Base(dir), "mnt media Volumes mounts gvfs CloudStorage") || above == "/media" || above == "/run/media"
}

// deliver moves the waiting notes into the archive.
func (v *visit) deliver() error {
	waiting, err := notesIn(v.spool())
	if err != nil || len(waiting) == 0 {
		return err
	}
	for _, n := range waiting {
		path, _ := filepath.Rel(v.spool(), n.Path)
		note, err := readSource(n.Path)
		if err != nil {
			return err
		}
		doc := parse(note.raw, n.owner(), v.lang)
		blocks := slices.DeleteFunc(doc.of(), func(b *block) bool { return b.entry.Kind == KindOther })
		if err = ErrUnreachable; len(blocks) == 0 {
			err = nil
		} else if v.reach() {
			err = v.addToNote(v.home.ArchiveDir, path, note.raw, doc.lang, blocks)
		}
		if err != nil {
			v.saved.Notices = append(v.saved.Notices, fmt.Sprintf("%s: %v; archived entries wait in %s", v.home.Abbreviate(v.home.ArchiveDir), err, v.home.Abbreviate(v.spool())))
			return nil
		}
		if err := os.Remove(n.Path); err != nil {
			return err
		}
	}
	return os.RemoveAll(v.spool())
}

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

func (b *Book) readNote(n Note) ([]Entry, error) {
	file, err := readSource(n.Path)
	doc := parse(file.raw, n.owner(), preferredLanguage(b.home))
	doc.archive = true
	return doc.entries(n.Path), err
}

// Completed returns every completed task, archived or not. With
// [ErrUnreachable] it still returns those on this machine.
func (b *Book) Completed() ([]Entry, error) {
	files, err := b.All()
	notes, unreached := b.Notes()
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
		if !strings.HasPrefix(filepath.Base(n.Path), filepath.Base(filepath.Dir(n.Path))+"-") {
			continue // the person's own note
		}
		entries, err := b.readNote(n)
		if err != nil {
			return nil, err
		}
		done = append(done, (&File{Entries: entries}).Of(KindDone)...)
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
	entries, err := b.readNote(n)
	fixes := (&File{Entries: entries}).Of(KindFix)
	for i := range fixes {
		fixes[i].Archived = !hot
	}
	return fixes, err
}
