package memory

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"shellmem/internal/cmdline"
	"shellmem/internal/textfile"
	"shellmem/memory/page"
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
		if exists(filepath.Join(at, ".obsidian")) || exists(filepath.Join(at, ".stfolder")) || exists(filepath.Join(at, ".git")) {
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
	return dir == "/" || cmdline.Among(filepath.Base(dir), "mnt media Volumes mounts gvfs CloudStorage") || above == "/media" || above == "/run/media"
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
		doc := page.Parse(note.raw, n.owner(), v.lang)
		blocks := slices.DeleteFunc(doc.Of(), func(b *page.Block) bool { return b.Entry.Kind == KindOther })
		if err = ErrUnreachable; len(blocks) == 0 {
			err = nil
		} else if v.reach() {
			err = v.addToNote(v.home.ArchiveDir, path, note.raw, doc.Lang, blocks)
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
