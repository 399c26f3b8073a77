package memory

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"shellmem/internal/project"
	"shellmem/memory/merge"
	"shellmem/memory/page"
)

// Note is a Markdown file in the archive, ours or the person's.
type Note struct {
	Path    string
	Project string // the name of the folder that it is filed under, if any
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
		notes = append(notes, Note{Path: path, Project: filedUnder(root, path)})
		return nil
	})
	return notes, err
}

func filedUnder(root, path string) string {
	folder, name, nested := strings.Cut(strings.TrimPrefix(path, root+"/"), "/")
	if folder == runbookFolder {
		folder, _, _ = strings.CutLast(name, "-runbook-")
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
	doc := page.Parse(file.raw, n.owner(), preferredLanguage(b.home), only)
	doc.Archive = true
	return (&File{Entries: doc.Entries(n.Path)}).Of(only), err
}

// FixFiles lists the files that can hold runbook rows, without reading them.
func (b *Book) FixFiles() []string {
	paths := []string{b.home.GlobalFile}
	dirs := []string{b.projectsDir(), filepath.Join(b.home.ArchiveDir, runbookFolder), filepath.Join(b.spool(), runbookFolder)}
	for _, dir := range append(dirs, FoldersOf(b.home).Overflow()...) {
		for _, name := range slices.Sorted(slices.Values(b.home.Watcher.Names(dir, names))) {
			base, ok := strings.CutSuffix(name, ".md")
			if _, isCopy := merge.CutConflict(base); ok && !isCopy {
				paths = append(paths, dir+"/"+name)
			}
		}
	}
	return paths
}

// ReadFixes returns the runbook rows of one file from [Book.FixFiles].
func (b *Book) ReadFixes(path string) ([]Entry, error) {
	n := Note{Path: path, Project: filedUnder(filepath.Dir(filepath.Dir(path)), path)}
	hot := path == b.home.GlobalFile || filepath.Dir(path) == b.projectsDir()
	if path == b.home.GlobalFile {
		n.Project = Global.Name
	} else if hot || strings.HasSuffix(filepath.Dir(path), overflowFolder) {
		n.Project = strings.TrimSuffix(filepath.Base(path), ".md")
	}
	fixes, err := b.readNote(n, KindFix)
	for i := range fixes {
		fixes[i].Archived = !hot
	}
	return fixes, err
}
