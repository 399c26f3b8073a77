package memory

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"math"
	"path/filepath"
	"slices"
	"time"

	"shellmem/internal/project"
	"shellmem/internal/textfile"
	"shellmem/memory/ledger"
	"shellmem/memory/merge"
	"shellmem/memory/page"
)

const maxFileSize = 16 << 20

// source is a file as it was read. A missing one has no bytes.
type source struct {
	path     string
	raw      []byte
	modified time.Time
}

func readSource(path string) (source, error) { return readUpTo(path, math.MaxInt64) }

// readHot is [readSource] for a file that must be small enough to be hot memory.
func readHot(path string) (source, error) { return readUpTo(path, maxFileSize) }

func readUpTo(path string, limit int64) (source, error) {
	s := source{path: path}
	f, err := textfile.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return s, err
	} else if info.Size() > limit {
		return source{}, fmt.Errorf("%s is over %d MiB, too large for a memory file\nmove most of it to another note", path, limit>>20)
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = content.ReadFrom(f)
	s.raw, s.modified = content.Bytes(), info.ModTime()
	return s, err
}

// Draft is a hot file being changed. Nothing is written until the change is complete.
type Draft struct {
	*visit
	project project.Project
	file    source
	doc     *page.Document
	only    []Kind // if only some sections were read

	known      *ledger.Ledger                 // loaded on first need
	ahead      func() (*ledger.Ledger, error) // gives it, if it is being read already
	unobserved iter.Seq[string]               // the keys that the file had, until it has been told them
	origins    []ledger.Origin                // of the file and its conflict copies

	fresh      bool     // there is no file yet, and doc is only headings
	foreign    bool     // the file at our path belongs to another project
	blocked    string   // why the file must be left alone
	base       []byte   // if blocked, the document before any waiting update
	waiting    bool     // updates were waiting
	copies     []source // merged into doc, and to be removed
	unmerged   []string // what was wrong with the copies that stay
	notices    []string
	onlyMarked bool          // nothing has changed but the mark of its version
	leaving    []*page.Block // for the archive
	overflow   []*page.Block // for other hosts to archive
	latest     *page.Block   // the entry that this change is about, which is never evicted
}

func (v *visit) waitingFile(p project.Project, extension string) string {
	return filepath.Join(v.home.Data("waiting"), string(p.ID)+extension)
}

func (v *visit) hasWaiting(p project.Project) bool {
	return slices.Contains(v.list(v.home.DataDir+"/waiting"), string(p.ID)+".md")
}

// load reads a project's file, and merges into it whatever else belongs there.
// With some kinds given, the draft is only for looking at those.
func (v *visit) load(p project.Project, only ...Kind) (*Draft, error) {
	d := &Draft{visit: v, project: p, only: only}
	return d, d.read()
}

func (d *Draft) read() error {
	v, p := d.visit, d.project
	v.listRelatives(p)
	file, err := readHot(v.Path(p))
	if err != nil {
		return err
	}
	d.file, d.doc = file, page.Parse(file.raw, p, v.lang, d.only...)
	relatives := v.relatives(p)
	ours, theirs, marked := merge.ConflictSides(file.raw)
	if d.only != nil && (marked || relatives != nil || v.hasWaiting(p) || v.projects.Namesakes(p) != nil) {
		d.only, d.doc = nil, page.Parse(file.raw, p, v.lang)
	}
	if marked && d.inMerge() {
		err = d.takeSides(ours, theirs)
	} else if d.doc, err = d.ownPart(file, d.doc); err == nil {
		err = d.dropReturned()
	}
	if err != nil {
		return err
	}
	d.foreign = v.claimedByOther(p, d.doc)
	if d.fresh = d.foreign || len(bytes.TrimSpace(file.raw)) == 0; d.fresh {
		d.doc = page.New(p, v.lang)
	} else {
		d.origins = append(d.origins, version{file, d.doc}.origin())
	}
	if err := d.takeCopies(relatives); err != nil {
		return err
	}
	if d.blocked != "" {
		d.base = d.doc.Bytes()
	}
	return d.takeWaiting()
}

func (d *Draft) ledger() (*ledger.Ledger, error) {
	var err error
	if d.ahead != nil {
		d.known, err = d.ahead()
	} else if d.known == nil {
		d.known, err = d.visit.ledger(d.project)
	}
	return d.tombs(), err
}

// tombs is the ledger of a draft that is open for a change. Most changes ask
// it nothing, and it then learns what the file had while the disk is busy.
func (d *Draft) tombs() *ledger.Ledger {
	if d.unobserved != nil {
		d.known.Observe(d.unobserved, d.file.modified)
		d.unobserved = nil
		for _, o := range d.origins {
			d.known.ObserveDescent(o)
		}
	}
	return d.known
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
	d.notices = append(d.notices, merge.Changes(d.doc, page.Parse(base.raw, d.project, d.lang), page.Parse(updated.raw, d.project, d.lang))...)
	d.waiting, d.fresh = true, false
	return nil
}

// hostFiles lists every host's file of one kind for a project, under any of its ids.
func (v *visit) hostFiles(p project.Project, extension string) []string {
	var paths []string
	for _, dir := range v.hostDirs() {
		for _, id := range v.projects.Aliases(p).IDs {
			paths = append(paths, dir+"/"+string(id)+extension)
		}
	}
	return paths
}

func (v *visit) ledger(p project.Project) (*ledger.Ledger, error) {
	overflow, err := v.overflowed(p)
	if err != nil {
		return nil, err
	}
	return ledger.Load(filepath.Join(project.HostDir(v.home), string(p.ID)+ledger.Extension), v.hostFiles(p, ledger.Extension), overflow, v.now)
}
