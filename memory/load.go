package memory

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"shellmem/internal/project"
	"shellmem/internal/session"
)

const maxFileSize = 16 << 20

// source is a file as it was read. A missing one has no bytes.
type source struct {
	path     string
	raw      []byte
	modified time.Time
}

func readSource(path string) (source, error) {
	s := source{path: path}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	s.modified = info.ModTime()
	if s.raw, err = os.ReadFile(path); errors.Is(err, fs.ErrNotExist) {
		return source{path: path}, nil
	}
	return s, err
}

// readHot is [readSource] for a file that must be small enough to be hot memory.
func readHot(path string) (source, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileSize {
		return source{}, fmt.Errorf("%s is over %d MiB, too large for a memory file\nmove most of it to another note", path, maxFileSize>>20)
	}
	return readSource(path)
}

// Draft is a hot file being changed. Nothing is written until the change is complete.
type Draft struct {
	*visit
	project project.Project
	file    source
	doc     *document
	only    []Kind  // if only some sections were read
	tombs   *ledger // loaded on first need

	fresh    bool     // there is no file yet, and doc is only headings
	foreign  bool     // the file at our path belongs to another project
	blocked  string   // why the file must be left alone
	base     []byte   // if blocked, the document before any waiting update
	waiting  bool     // updates were waiting
	copies   []source // merged into doc, and to be removed
	unmerged []string // what was wrong with the copies that stay
	notices  []string
	leaving  []*block // for the archive
	latest   *block   // the entry that this change is about, which is never evicted
}

// cutConflict takes a sync engine's addition off a file's name.
func cutConflict(name string) (original string, isCopy bool) {
	if before, _, ok := strings.Cut(name, ".sync-conflict-"); ok {
		return before, true
	}
	if before, after, ok := strings.Cut(name, " ("); ok && strings.Contains(strings.ToLower(after), "conflicted copy") {
		return before, true
	}
	return name, false
}

func (v *visit) waitingFile(p project.Project, extension string) string {
	return filepath.Join(v.home.Data("waiting"), string(p.ID)+extension)
}

func (v *visit) hasWaiting(p project.Project) bool {
	return slices.Contains(v.list(v.home.Data("waiting")), string(p.ID)+".md")
}

// load reads a project's file, and merges into it whatever else belongs there.
// With some kinds given, the draft is only for looking at those.
func (v *visit) load(p project.Project, only ...Kind) (*Draft, error) {
	file, err := readHot(v.Path(p))
	if err != nil {
		return nil, err
	}
	relatives := v.relatives(p)
	ours, theirs, marked := conflictSides(file.raw)
	if marked || relatives != nil || v.hasWaiting(p) {
		only = nil
	}
	d := &Draft{visit: v, project: p, file: file, only: only, doc: parse(file.raw, p, v.lang, only...)}
	if marked && d.inMerge() {
		d.blocked, d.doc = "it is in an unfinished Git merge", parse(ours, p, v.lang)
		if err := d.mergeIn(parse(theirs, p, v.lang)); err != nil {
			return nil, err
		}
	} else if err := d.dropReturned(); err != nil {
		return nil, err
	}
	d.foreign = v.claimedByOther(p, d.doc)
	if d.fresh = d.foreign || len(bytes.TrimSpace(file.raw)) == 0; d.fresh {
		d.doc = newDocument(p, v.lang)
	}
	for _, path := range relatives {
		if err := d.takeCopy(path); err != nil {
			return nil, err
		}
	}
	if d.blocked != "" {
		d.base = d.doc.bytes()
	}
	return d, d.takeWaiting()
}

func (d *Draft) ledger() (*ledger, error) {
	var err error
	if d.tombs == nil {
		d.tombs, err = d.visit.ledger(d.project)
	}
	return d.tombs, err
}

func (d *Draft) mergeIn(other *document) error {
	l, err := d.ledger()
	if err == nil {
		d.notices = append(d.notices, mergeCopy(d.doc, other, l)...)
	}
	return err
}

func ownerOf(doc *document) session.ProjectID {
	return session.ProjectID(doc.ownerMark().get(fieldProject))
}

// claimedByOther reports whether another machine, before it knew of p, gave
// p's name to a project of its own and wrote this file for it.
func (v *visit) claimedByOther(p project.Project, doc *document) bool {
	owner := ownerOf(doc)
	if owner == "" || p.ID == Global.ID || slices.Contains(v.projects.Aliases(p).IDs, owner) {
		return false
	}
	other, ok := v.projects.ByID(owner)
	return ok && slices.Contains(v.projects.Aliases(other).Names, p.Name)
}

// relatives are the other files that may hold a project's entries: conflict
// copies, and files under a name that another machine gave it.
func (v *visit) relatives(p project.Project) []string {
	path := v.Path(p)
	dir, own := filepath.Dir(path), filepath.Base(path)
	extension := filepath.Ext(own)
	known := []string{strings.TrimSuffix(own, extension)}
	if p.ID != Global.ID {
		known = v.projects.Aliases(p).Names
	}
	var paths []string
	for _, name := range known[1:] {
		if slices.Contains(v.list(dir), name+extension) {
			paths = append(paths, filepath.Join(dir, name+extension))
		}
	}
	for _, name := range v.conflicted(dir) {
		base, ok := strings.CutSuffix(name, extension)
		if base, isCopy := cutConflict(base); ok && isCopy && name != own && slices.Contains(known, base) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	slices.Sort(paths)
	return paths
}

func (d *Draft) takeCopy(path string) error {
	s, err := readHot(path)
	text, _ := decode(s.raw)
	_, _, marked := conflictSides(s.raw)
	switch {
	case err != nil:
		d.unmerged = append(d.unmerged, err.Error())
		return nil
	case strings.Contains(text, "\x00") || marked:
		d.unmerged = append(d.unmerged, path+" is not plain Markdown, so it was not merged")
		return nil
	case s.modified.IsZero():
		return nil // taken earlier in this visit
	}
	other := parse(s.raw, d.project, d.lang)
	ids, owner, current := d.projects.Aliases(d.project).IDs, ownerOf(other), ownerOf(d.doc)
	name, _ := cutConflict(strings.TrimSuffix(filepath.Base(path), ".md"))
	ours := slices.Contains(ids, owner)
	if !ours && d.project.ID != Global.ID && (name != d.project.Name || owner != "" && owner != current) {
		if _, known := d.projects.ByID(owner); !known && name == d.project.Name {
			d.unmerged = append(d.unmerged, path+" belongs to a project that this machine has not heard of yet")
		}
		return nil
	}
	if ours && current != "" && !slices.Contains(ids, current) {
		d.blocked, d.fresh = "another machine wrote it for a project that this one has not heard of yet", true
	}
	if d.fresh {
		d.doc, d.fresh = other, false
	} else if err := d.mergeIn(other); err != nil {
		return err
	}
	if d.doc.mergeProperties(other) {
		d.copies = append(d.copies, s)
	} else {
		d.unmerged = append(d.unmerged, path+" has other properties at its top; its entries were merged, so copy over the properties you want")
	}
	return nil
}

// mergeProperties reports whether d now has all of the other version's YAML.
func (d *document) mergeProperties(other *document) bool {
	ours, theirs := d.first(formFront), other.first(formFront)
	covers := func(a, b *block) bool {
		return !slices.ContainsFunc(b.lines, func(line string) bool {
			return !slices.ContainsFunc(a.lines, func(have string) bool { return chomp(have) == chomp(line) })
		})
	}
	switch {
	case theirs == nil || ours != nil && covers(ours, theirs):
	case ours == nil:
		d.put(0, formFront, place{}, theirs.lines...)
	case covers(theirs, ours):
		d.rewrite(ours, theirs.lines...)
	default:
		return false
	}
	return true
}

// takeWaiting applies the updates that were made while the file was blocked.
func (d *Draft) takeWaiting() error {
	if !d.hasWaiting(d.project) {
		return nil
	}
	updated, err := readSource(d.waitingFile(d.project, ".md"))
	if err != nil || updated.raw == nil {
		return err
	}
	base, err := readSource(d.waitingFile(d.project, ".base"))
	if err != nil {
		return err
	}
	d.notices = append(d.notices, mergeChanges(d.doc, parse(base.raw, d.project, d.lang), parse(updated.raw, d.project, d.lang))...)
	d.waiting, d.fresh = true, false
	return nil
}
