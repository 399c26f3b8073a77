package memory

import (
	"bytes"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shellmem/internal/markdown"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/textfile"
)

// Selector says what to forget. Whatever fits any part of it goes.
type Selector struct {
	Sessions []session.ID // their summaries, and all that was typed or derived in them
	Records  []session.ID // the facts, notes and fixes that came from them
	// Touched are sessions that lose some records. Their summaries go, since a
	// title may quote any record; save the new ones afterwards.
	Touched []session.ID
	Project *project.Project
	Match   func(text string) bool
	// Derived is like Match, but only for derived references and runbook rows.
	Derived func(text string) bool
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
		f := forgetter{visit: v, Selector: s, dryRun: dryRun, named: map[session.ID]bool{}}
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
	for _, p := range f.scope(nil) {
		failed = errors.Join(failed, f.hot(p))
	}
	for _, dir := range slices.Concat([]string{filepath.Join(f.home.Data("backups"), "memory"), f.home.Data("waiting")}, f.hostDirs()) {
		failed = errors.Join(failed, filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
			if errors.Is(err, fs.ErrNotExist) || err == nil && (d.IsDir() || !among(filepath.Ext(path), ".md .base .last")) {
				return nil
			} else if err != nil {
				return err
			}
			_, err = f.scrub(path, f.owns(filepath.Base(filepath.Dir(path))) || f.owns(strings.TrimSuffix(d.Name(), filepath.Ext(path))))
			return err
		}))
	}
	notes, err := f.Notes()
	if errors.Is(err, ErrUnreachable) {
		f.result.Unreached, err = append(f.result.Unreached, "the archive, "+f.home.Abbreviate(f.home.ArchiveDir)+": forget again when it is back"), nil
	}
	for _, n := range notes {
		failed = errors.Join(failed, f.note(n))
	}
	if len(f.result.Unreached) == 0 && !f.reach() {
		err = removeFile(f.usedFile()) // we emptied it, and it has not gone away
	}
	return errors.Join(failed, err)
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
	if owner := ownerOf(parse(file.raw[:min(len(file.raw), 4<<10)], Global, f.lang)); owner != "" {
		_, err := f.scrub(n.Path, f.owns(string(owner)))
		return err
	}
	if bytes.Equal(file.raw, projectNote(n.Project)) {
		_, err = f.scrub(n.Path, slices.Contains(f.aliases.Names, n.Project))
	} else if text, _ := decode(file.raw); f.matches(text) {
		f.result.Unreached = append(f.result.Unreached, "your own note "+f.home.Abbreviate(n.Path))
	}
	return err
}

func (f *forgetter) hot(p project.Project) error {
	// Noting what is there now makes tombstones of what goes.
	d, err := f.open(p)
	if err != nil {
		return err
	}
	dir, name := filepath.Split(f.Path(p))
	leftovers, _ := filepath.Glob(filepath.Join(dir, "."+name+"[0-9]*")) // of a write that was killed
	changed := false
	for _, path := range leftovers {
		if _, err := f.scrub(path, f.owns(string(p.ID))); err != nil {
			return err
		}
	}
	for _, path := range append(f.relatives(p), f.Path(p)) {
		whole := false
		if f.owns(string(p.ID)) {
			file, err := readSource(path)
			if err != nil {
				return err
			}
			owner := ownerOf(parse(file.raw, p, f.lang))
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
	for _, b := range d.doc.of() {
		if whole, touched := f.named[b.entry.Session]; touched && !whole && b.isSummary() {
			d.tombs.release(b.keys()...)
		}
	}
	after, err := f.load(p)
	if err != nil {
		return err
	}
	d.tombs.observe(after.doc, f.now)
	return d.tombs.save()
}

// isSummary reports whether a block retells a session as a whole.
func (b *block) isSummary() bool {
	return b.entry.Derived && (b.entry.Kind == KindSession || b.entry.Kind == KindProject)
}

// matches looks at text as it is written, and as it reads.
func (f *forgetter) matches(text string) bool {
	if f.Match == nil {
		return false
	}
	for line := range strings.Lines(text) {
		_, m := cutMark(line)
		hidden, _ := url.QueryUnescape(string(m))
		if f.Match(line) || f.Match(markdown.Plain(strings.ReplaceAll(line, `\|`, "|"))) || hidden != "" && f.Match(hidden) {
			return true
		}
	}
	return f.Match(text)
}

func (f *forgetter) scrub(path string, whole bool) (changed bool, err error) {
	file, err := readSource(path)
	if err != nil || file.raw == nil {
		return false, err
	}
	doc := parse(file.raw, Global, f.lang)
	var gone []string
	for _, b := range slices.Clone(doc.blocks) {
		before := b.lines
		if whole {
			doc.remove(b)
		} else {
			f.scrubBlock(doc, b)
		}
		for _, line := range before {
			if !isBlank(line) && !slices.Contains(b.lines, line) {
				gone = append(gone, plainLine(line))
			}
		}
	}
	if len(gone) == 0 && !whole {
		return false, nil
	}
	f.result.Files = append(f.result.Files, Scrubbed{path, gone})
	switch {
	case f.dryRun:
		return true, nil
	case whole:
		err = os.Remove(path)
		_ = os.Remove(filepath.Dir(path)) // only if that leaves it empty
		return true, err
	}
	return true, textfile.Write(path, doc.bytes())
}

func (f *forgetter) scrubBlock(doc *document, b *block) {
	e := b.entry
	whole, touched := f.named[e.Session]
	ofProject := e.Kind != "" && f.owns(b.mark.get(fieldProject)) || e.Kind == KindProject && b.mark == "" && slices.Contains(f.aliases.Names, e.Name)
	switch {
	case b.form == formOwner || b.known || b.form == formTableHead && e.Kind == "":
	case whole || f.named[e.Record] || touched && b.isSummary() || ofProject:
		if b.pinned() && !ofProject {
			f.blankStatus(doc, b)
		} else {
			doc.remove(b)
		}
	case f.Derived != nil && e.Derived && (e.Kind == KindReference && f.Derived(e.Text) || e.Kind == KindFix && (f.Derived(e.Text) || f.Derived(e.Solution))):
		doc.remove(b)
	case b.form == formSession:
		f.scrubSession(doc, b)
	case !f.matches(strings.Join(b.lines, "")):
	case len(b.lines) > 1 && !f.matches(b.lines[0]) && slices.ContainsFunc(b.lines, f.matches):
		doc.rewrite(b, slices.DeleteFunc(slices.Clone(b.lines), f.matches)...)
	default:
		doc.remove(b)
	}
}

// blankStatus keeps the state that the person gave a project, without the session's title.
func (f *forgetter) blankStatus(doc *document, b *block) {
	it := parseItem(b.lines[0], KindProject)
	it.body, it.credit = markdown.Inline(b.entry.Name), ""
	it.mark = it.mark.with(fieldSession, "").with(fieldDate, "").with(fieldSum, checksum(b.entry.Name))
	doc.rewriteFirst(b, it.String())
}

func (f *forgetter) scrubSession(doc *document, b *block) {
	about := slices.IndexFunc(b.lines, isAbout)
	if f.matches(b.lines[about]) {
		doc.remove(b)
		return
	}
	lines := slices.Clone(b.lines[:about+1])
	untitled := f.matches(lines[0])
	if untitled {
		if lines[0], _, _ = strings.Cut(chomp(lines[0]), titleRule); f.matches(lines[0]) {
			doc.remove(b)
			return
		}
	}
	for _, line := range b.lines[about+1:] {
		if !f.matches(line) && !f.named[parseFact(chomp(line)).Record] {
			lines = append(lines, line)
		}
	}
	if !slices.Equal(lines, b.lines) {
		doc.rewrite(b, lines...)
	}
	if untitled {
		doc.remark(b, b.mark.with(fieldSum, checksum("")))
	}
}
