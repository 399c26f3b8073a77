package memory

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/internal/parallel"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/memory/page"
	"shellmem/memory/wording"
)

// Selector says what to forget. Whatever fits any part of it goes.
type Selector struct {
	Sessions []session.ID // their summaries, and all that was typed or derived in them
	Records  []session.ID // the facts, notes and fixes that came from them
	// Touched are sessions that lose some records. Their summaries go, since a
	// title may quote any record; save the new ones afterwards.
	Touched []session.ID
	Project *project.Project
	Text    string // in any letter case
	// Derived is texts that the touched sessions' references and runbook rows go
	// for. Those of other sessions were derived from other commands.
	Derived []string
}

// Scrubbed is what goes from one file.
type Scrubbed struct {
	Path  string
	Lines []string
}

// Forgotten is what [Book.Forget] removed, or would.
type Forgotten struct {
	Files     []Scrubbed
	Unreached []string
}

// Forget removes things from the hot files, their conflict copies and backups,
// what is waiting, and the archive. It makes no backup.
func (b *Book) Forget(s Selector, dryRun bool) (result Forgotten, err error) {
	err = b.write(func(v *visit) error {
		f := forgetter{visit: v, Selector: s, dryRun: dryRun, named: map[session.ID]bool{}, hidden: map[string][]fs.DirEntry{}}
		defer func() { result = f.result }()
		return f.run()
	})
	return result, err
}

type forgetter struct {
	*visit
	Selector
	dryRun  bool
	named   map[session.ID]bool // true for a session or record, false for a touched session
	aliases project.Aliases
	sieve   sieve
	hidden  map[string][]fs.DirEntry // by folder
	result  Forgotten
}

func (f *forgetter) run() (failed error) {
	for i, id := range slices.Concat(f.Touched, f.Sessions, f.Records) {
		f.named[id] = i >= len(f.Touched)
	}
	delete(f.named, "")
	if f.Project != nil {
		f.aliases = f.projects.Aliases(*f.Project)
	}
	f.Text = strings.ToLower(f.Text)
	f.sieve = f.newSieve()
	suspects := parallel.Ahead(f.suspectNotes)
	failed = errors.Join(f.hotFiles(), f.besides())
	notes, err := suspects()
	if errors.Is(err, ErrUnreachable) {
		f.result.Unreached, err = append(f.result.Unreached, "the archive, "+f.home.Abbreviate(f.home.ArchiveDir)+": forget again when it is back"), nil
	}
	for _, n := range notes {
		failed = errors.Join(failed, f.note(n))
	}
	if f.dryRun {
		return errors.Join(failed, err)
	}
	failed = errors.Join(failed, os.RemoveAll(f.digestDir()))
	if len(f.result.Unreached) == 0 && !f.reach() {
		err = removeFile(f.usedFile()) // we emptied it, and it has not gone away
	}
	return errors.Join(failed, err)
}

// suspectNotes is [Book.Notes] without those that the sieve rules out.
func (f *forgetter) suspectNotes() (suspects []Note, err error) {
	notes, err := f.Notes()
	paths := make([]string, len(notes))
	for i, n := range notes {
		paths[i] = n.Path
	}
	for i, suspect := range f.sieve.sift(paths) {
		if suspect {
			suspects = append(suspects, notes[i])
		}
	}
	return suspects, err
}

// besides scrubs what is kept beside the hot files: backups, waiting updates, last sessions and overflow.
func (f *forgetter) besides() (failed error) {
	var paths []string
	for _, dir := range slices.Concat([]string{filepath.Join(f.home.Data("backups"), "memory"), f.home.Data("waiting")}, f.hostDirs()) {
		failed = errors.Join(failed, filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
			if err == nil && !d.IsDir() && cmdline.Among(filepath.Ext(path), ".md .base "+lastExtension) {
				paths = append(paths, path)
			} else if !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			return nil
		}))
	}
	for i, suspect := range f.sieve.sift(paths) {
		dir, name := filepath.Split(paths[i])
		whole := f.owns(filepath.Base(dir)) || f.owns(strings.TrimSuffix(name, filepath.Ext(name)))
		if f.Project != nil && slices.Contains(f.overflowFiles(*f.Project), paths[i]) {
			_, doc, _ := f.readOverflow(*f.Project, paths[i]) // scrub reports the error
			whole = doc != nil
		}
		if whole || suspect {
			_, err := f.scrub(paths[i], whole)
			failed = errors.Join(failed, err)
		}
	}
	return failed
}

func (f *forgetter) owns(id string) bool {
	return slices.Contains(f.aliases.IDs, session.ProjectID(id))
}

// note scrubs one of our archive notes. The person's own notes are only named.
func (f *forgetter) note(n Note) error {
	file, err := readSource(n.Path)
	if err != nil {
		return err
	}
	if owner := page.Parse(file.raw[:min(len(file.raw), 4<<10)], Global, f.lang).OwnerID(); owner != "" {
		_, err := f.scrub(n.Path, f.owns(string(owner)))
		return err
	}
	if bytes.Equal(file.raw, projectNote(n.Project)) {
		_, err = f.scrub(n.Path, slices.Contains(f.aliases.Names, n.Project))
	} else if text, _ := page.Decode(file.raw); f.matches(text) {
		f.result.Unreached = append(f.result.Unreached, "your own note "+f.home.Abbreviate(n.Path))
	}
	return err
}

func (f *forgetter) hotFiles() (failed error) {
	projects := f.scope(nil)
	var paths []string
	ends := make([]int, len(projects)+1)
	for i, p := range projects {
		paths = append(append(append(paths, f.leftovers(f.Path(p))...), f.relatives(p)...), f.Path(p))
		ends[i+1] = len(paths)
	}
	suspects := f.sieve.sift(paths)
	for i, p := range projects {
		if f.owns(string(p.ID)) || f.hasWaiting(p) || slices.Contains(suspects[ends[i]:ends[i+1]], true) {
			failed = errors.Join(failed, f.hot(p))
		}
	}
	return failed
}

func (f *forgetter) hot(p project.Project) error {
	leftovers, versions := f.leftovers(f.Path(p)), append(f.relatives(p), f.Path(p))
	// Noting what is there now makes tombstones of what goes.
	d, err := f.open(p)
	if err != nil {
		return err
	}
	changed := false
	for _, path := range leftovers {
		if _, err := f.scrub(path, f.owns(string(p.ID))); err != nil {
			return err
		}
	}
	for _, path := range versions {
		whole := false
		if f.owns(string(p.ID)) {
			file, err := readSource(path)
			if err != nil {
				return err
			}
			owner := page.Parse(file.raw, p, f.lang).OwnerID()
			_, enrolled := f.projects.ByID(owner)
			whole = !enrolled || f.owns(string(owner))
		}
		did, err := f.scrub(path, whole)
		if changed = changed || did; err != nil {
			return err
		}
	}
	if !changed || f.dryRun {
		return nil
	}
	for _, b := range d.doc.Of() {
		if whole, touched := f.named[b.Entry.Session]; touched && !whole && isSummary(b) {
			d.tombs().Release(b.Keys()...)
		}
	}
	after, err := f.load(p)
	if err != nil {
		return err
	}
	d.tombs().Observe(after.doc.Keys(), f.now)
	return d.tombs().Save()
}

// leftovers returns what killed writes have left of a file.
func (f *forgetter) leftovers(path string) (found []string) {
	dir, name := filepath.Split(path)
	if _, ok := f.hidden[dir]; !ok {
		files, _ := os.ReadDir(dir) // reading the file itself gives the error that matters
		f.hidden[dir] = slices.DeleteFunc(files, func(e fs.DirEntry) bool { return e.Name()[0] != '.' })
	}
	for _, file := range f.hidden[dir] {
		if number, ok := strings.CutPrefix(file.Name(), "."+name); ok && number != "" && strings.Trim(number, wording.Digits) == "" {
			found = append(found, dir+file.Name())
		}
	}
	return found
}
