package memory

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"shellmem/internal/parallel"
	"shellmem/internal/project"
	"shellmem/internal/textfile"
	"shellmem/memory/ledger"
	"shellmem/memory/merge"
)

var errOvertaken = errors.New("keeps changing; wait until the other program has finished with it")

// Batch makes several changes to one file in one write. If the file is edited
// meanwhile, change runs again on the new text.
func (b *Book) Batch(p project.Project, change func(*Draft) error) error {
	return b.write(func(v *visit) error {
		p, err := v.enroll(p)
		if err != nil {
			return err
		}
		return v.edit(p, change)
	})
}

// enroll makes a project's name permanent before a file is named after it.
func (v *visit) enroll(p project.Project) (project.Project, error) {
	if p.Root == "" || v.projects.At(p.Root).ID != p.ID {
		return p, nil
	}
	return v.projects.Enroll(p.Root)
}

func (v *visit) edit(p project.Project, change func(*Draft) error) error {
	for attempt := 1; ; attempt++ {
		var d *Draft
		err := v.separate(p)
		if err == nil {
			d, err = v.open(p)
		}
		if err == nil {
			err = change(d)
		}
		if err == nil {
			err = d.commit()
		}
		if !errors.Is(err, errOvertaken) || attempt == 10 {
			return err
		}
	}
}

// open loads a file, and notes what was deleted from it since the last look.
func (v *visit) open(p project.Project) (*Draft, error) {
	other := v.fork()
	d := &Draft{visit: v, project: p, ahead: parallel.Ahead(func() (*ledger.Ledger, error) { return other.ledger(p) })}
	unread := d.read()
	l, err := d.ledger()
	if err := cmp.Or(unread, err); err != nil {
		return nil, err
	}
	if d.fresh || len(v.hostDirs()) > 1 && d.gitIsBusy() {
		// A missing file may be on its way from another machine, and a rebase
		// goes through old versions: nobody deleted what they lack.
		l.ReleaseAll()
		d.origins = nil
	} else if d.blocked != "" {
		d.origins = nil
	}
	if !d.fresh {
		merge.FoldTwins(d.doc, l)
		d.unobserved = d.doc.Keys()
	}
	return d, nil
}

// commit writes in the order that loses nothing if it is cut short: the
// overflow, the archive, the backup, the file, the ledger, and only then removes the copies.
func (d *Draft) commit() error {
	var version string
	if d.blocked == "" {
		if err := d.takeOverflow(); err != nil {
			return err
		}
		// The mark may add a line, and making room changes the version.
		for version = d.markVersion(); d.fit(); {
			version = d.markVersion()
		}
		if err := d.writeOverflow(); err != nil {
			return err
		}
	}
	if err := d.archiveLeaving(); err != nil {
		return err
	}
	data, empty := d.doc.Bytes(), d.fresh && len(d.doc.Of()) == 0
	observe := sync.OnceFunc(func() {
		d.tombs().Observe(d.doc.Keys(), time.Time{})
		d.tombs().Identify(version)
	})
	switch {
	case d.blocked != "":
		d.notices = append(d.notices, "left alone, because "+d.blocked+"; its updates wait")
		d.listings.drop()
		d.held = append(d.held, d.project.ID)
		if d.waiting || !bytes.Equal(data, d.base) {
			if err := errors.Join(textfile.Write(d.waitingFile(d.project, ".base"), d.base), textfile.Write(d.waitingFile(d.project, ".md"), data)); err != nil {
				return err
			}
		}
	case empty:
		return d.tombs().Save()
	case !bytes.Equal(data, d.file.raw):
		err := d.replace(data, observe)
		if observe(); err != nil {
			return err
		}
	}
	observe()
	if err := d.tombs().Save(); err != nil {
		return err
	}
	for _, notice := range d.notices {
		d.saved.Notices = append(d.saved.Notices, d.home.Abbreviate(d.file.path)+": "+notice)
	}
	d.saved.Notices = append(d.saved.Notices, d.unmerged...)
	if d.blocked != "" {
		return nil
	}
	return d.clearMerged()
}

// replace has another processor call meanwhile, which may outlast it.
func (d *Draft) replace(data []byte, meanwhile func()) error {
	before := d.file.raw
	if d.foreign {
		// Under this name, the file's own project finds it as a conflict copy.
		aside := strings.TrimSuffix(d.file.path, ".md") + ".sync-conflict-" + d.stamp + ".md"
		if err := os.Rename(d.file.path, aside); err != nil {
			return err
		}
		d.listings.drop()
		before = nil
	}
	// The backup is made while the new file waits for the disk, and is complete before that takes the old one's place.
	backUp := sync.OnceValue(func() error {
		if d.onlyMarked {
			return nil // or undo would take back that, and not the last change
		}
		return d.backUp(d.project, before, data)
	})
	go func() {
		_ = backUp()
		meanwhile()
	}()
	old := source{path: d.file.path, raw: before}
	err := textfile.WriteIf(old.path, data, func() error { return cmp.Or(backUp(), old.unchanged()) })
	if err = cmp.Or(backUp(), err); err != nil {
		return errors.Join(err, d.dropBackup(d.project, d.stamp))
	}
	d.saved.Changed = append(d.saved.Changed, d.file.path)
	return nil
}

func (d *Draft) clearMerged() error {
	for _, s := range d.copies {
		if err := d.backUpCopy(d.project, s); err != nil {
			return err
		}
		if now, err := readSource(s.path); err != nil {
			return err
		} else if !bytes.Equal(now.raw, s.raw) {
			continue // it is merged again at the next save
		}
		if err := removeFile(s.path); err != nil {
			return err
		}
		d.saved.Notices = append(d.saved.Notices, "merged "+d.home.Abbreviate(s.path)+", which is now among the backups")
	}
	if !d.waiting {
		return nil
	}
	return errors.Join(removeFile(d.waitingFile(d.project, ".md")), removeFile(d.waitingFile(d.project, ".base")))
}

func removeFile(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// unchanged fails if the file is no longer as it was read.
func (s source) unchanged() error {
	if now, err := readSource(s.path); err != nil || bytes.Equal(now.raw, s.raw) {
		return err
	}
	return fmt.Errorf("%s %w", s.path, errOvertaken)
}
