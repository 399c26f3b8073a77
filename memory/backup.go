package memory

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shellmem/internal/project"
	"shellmem/internal/textfile"
	"shellmem/memory/merge"
	"shellmem/memory/page"
)

// Each change leaves the file as it was before, and as it was after, so that
// undo can take back the change alone and keep what was typed since.
const (
	stampLayout  = "20060102-150405.000000"
	suffixBefore = ".before.md"
	suffixAfter  = ".after.md"
	suffixUndone = ".undone.md"
	suffixCopy   = ".conflict.md"
	keptBackups  = 20
)

// ErrNothingToUndo means that there is no backup to go back to.
var ErrNothingToUndo = errors.New("nothing to undo")

func (b *Book) backupDir(p project.Project) string {
	return filepath.Join(b.home.Data("backups"), "memory", string(p.ID))
}

// stamps lists a project's backups of one kind, oldest first.
func stamps(files []string, suffix string) []string {
	var found []string
	for _, name := range files {
		if stamp, ok := strings.CutSuffix(name, suffix); ok {
			found = append(found, stamp)
		}
	}
	slices.Sort(found)
	return found
}

// backup is a file's text, and what ends its name among the backups.
type backup struct {
	suffix string
	data   []byte
}

// keep writes backups and drops the oldest of their kinds. They are not synced: the
// file that they back up is replaced atomically, so a crash needs no backup.
func (v *visit) keep(p project.Project, name string, backups ...backup) (err error) {
	dir := v.backupDir(p)
	files := names(dir)
	if len(files) == 0 {
		err = os.MkdirAll(dir, textfile.DirMode)
	}
	for _, b := range backups {
		old := stamps(files, b.suffix)
		// Never into an old backup's file: a snapshot may share it, and a power cut could leave its text under the new name.
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name+b.suffix), b.data, textfile.FileMode))
		for _, stamp := range old[:max(0, len(old)+1-keptBackups)] {
			err = errors.Join(err, removeFile(filepath.Join(dir, stamp+b.suffix)))
		}
	}
	return err
}

func (v *visit) backUp(p project.Project, before, after []byte) error {
	return v.keep(p, v.stamp, backup{suffixAfter, after}, backup{suffixBefore, before})
}

func (v *visit) backUpCopy(p project.Project, s source) error {
	return v.keep(p, v.stamp+"-"+page.Hash(s.path), backup{suffixCopy, s.raw})
}

func (v *visit) dropBackup(p project.Project, stamp string) error {
	path := filepath.Join(v.backupDir(p), stamp)
	return errors.Join(removeFile(path+suffixBefore), removeFile(path+suffixAfter))
}

// Undone is what [Book.Undo] did to one file.
type Undone struct {
	Path       string
	Back, Gone []Entry
}

// Undo takes back the last change to the files in scope; called again, the one
// before it. Edits made by hand since then stay.
func (b *Book) Undo(scope []project.Project) (undone []Undone, err error) {
	err = b.write(func(v *visit) error {
		var last string
		var touched []project.Project
		for _, p := range v.scope(scope) {
			if all := stamps(names(v.backupDir(p)), suffixBefore); len(all) > 0 && all[len(all)-1] >= last {
				if all[len(all)-1] > last {
					touched = nil
				}
				last, touched = all[len(all)-1], append(touched, p)
			}
		}
		if last == "" {
			return ErrNothingToUndo
		}
		for _, p := range touched {
			u, err := v.undo(p, last)
			if err != nil {
				return err
			}
			undone = append(undone, u)
		}
		return nil
	})
	return undone, err
}

func (v *visit) undo(p project.Project, stamp string) (Undone, error) {
	u := Undone{Path: v.Path(p)}
	d, err := v.open(p)
	before, err1 := readSource(filepath.Join(v.backupDir(p), stamp+suffixBefore))
	after, err2 := readSource(filepath.Join(v.backupDir(p), stamp+suffixAfter))
	if err = errors.Join(err, err1, err2); err != nil {
		return u, err
	} else if d.blocked != "" || d.foreign {
		return u, errors.New(u.Path + " cannot be changed until it is merged\nrun 'shellmem doctor' to see how")
	}
	data, emptied := before.raw, len(bytes.TrimSpace(d.file.raw)) == 0 && len(after.raw) > 0
	if emptied {
		data = after.raw // losing the whole file was the last change
	} else if !bytes.Equal(d.file.raw, after.raw) {
		doc := page.Parse(d.file.raw, p, v.lang)
		merge.Changes(doc, page.Parse(after.raw, p, v.lang), page.Parse(before.raw, p, v.lang))
		data = doc.Bytes()
	}
	if err := v.keep(p, v.stamp, backup{suffixUndone, d.file.raw}); err != nil {
		return u, err
	}
	if len(data) == 0 {
		err = removeFile(u.Path)
	} else {
		err = textfile.Write(u.Path, data)
	}
	if err == nil && !emptied {
		err = v.dropBackup(p, stamp)
	}
	if err != nil {
		return u, err
	}
	was, is := page.Parse(d.file.raw, p, v.lang), page.Parse(data, p, v.lang)
	u.Back, u.Gone = missingFrom(is, was), missingFrom(was, is)
	if len(d.copies) == 0 {
		d.tombs().Observe(is.Keys(), v.now)
	}
	return u, d.tombs().Save()
}

func missingFrom(d *page.Document, other *page.Document) []Entry {
	var missing []Entry
	for _, b := range d.Of() {
		if same := other.ByID[b.Entry.ID]; !b.Silent() && (same == nil || same.Version() != b.Version()) {
			missing = append(missing, *b.Entry)
		}
	}
	return missing
}

// EditByHand hands a project's file to an editor, creating it if need be, so
// that [Book.Undo] can take the edit back. No lock is held meanwhile.
func (b *Book) EditByHand(p project.Project, editor func(path string) error) error {
	var before source
	err := b.write(func(v *visit) (err error) {
		if p, err = v.enroll(p); err != nil {
			return err
		}
		if before, err = readSource(v.Path(p)); err != nil || before.raw != nil {
			return err
		}
		before.raw = page.New(p, v.lang).Bytes()
		return textfile.Write(before.path, before.raw)
	})
	if err != nil {
		return err
	}
	return errors.Join(editor(before.path), b.write(func(v *visit) error {
		after, err := readSource(before.path)
		if err != nil || bytes.Equal(after.raw, before.raw) {
			return err
		}
		if err := v.backUp(p, before.raw, after.raw); err != nil {
			return err
		}
		d, err := v.open(p)
		if err != nil {
			return err
		}
		if version := d.markVersion(); version != "" && d.onlyMarked && d.blocked == "" {
			if err := d.replace(d.doc.Bytes(), func() {}); err != nil {
				return err
			}
			d.tombs().Identify(version)
		}
		return d.tombs().Save()
	}))
}
