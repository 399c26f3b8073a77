package memory

import (
	"path/filepath"
	"slices"
	"strings"

	"shellmem/internal/project"
	"shellmem/memory/ledger"
	"shellmem/memory/merge"
	"shellmem/memory/page"
)

// relatives are the other files that may hold a project's entries: conflict
// copies, and files under a name that another machine gave it.
func (v *visit) relatives(p project.Project) []string {
	if p.ID == Global.ID {
		return slices.Sorted(slices.Values(v.copiesOf(filepath.Dir(v.home.GlobalFile), filepath.Base(v.home.GlobalFile))))
	}
	var paths []string
	dir := v.projectsDir()
	for i, name := range v.projects.Aliases(p).Names {
		if paths = append(paths, v.copiesOf(dir, name+".md")...); i > 0 && slices.Contains(v.list(dir), name+".md") {
			paths = append(paths, dir+"/"+name+".md")
		}
	}
	slices.Sort(paths)
	return paths
}

// takeCopies merges the relatives that are the project's into the draft.
func (d *Draft) takeCopies(paths []string) error {
	var versions []version
	for _, path := range paths {
		if other, err := d.readCopy(path); err != nil {
			return err
		} else if other.doc != nil {
			versions = append(versions, other)
		}
	}
	if versions == nil {
		return nil
	}
	l, err := d.ledger()
	if err != nil {
		return err
	}
	var rivals []ledger.Version
	for _, other := range versions {
		// A file under another name has a history of its own.
		if dir, name := filepath.Split(other.path); !strings.Contains(name, partedSign) && dir+d.originalOf(filepath.Clean(dir), name) == d.file.path {
			_, certain := merge.CutConflict(name)
			if rivals = append(rivals, ledger.Version{Doc: other.doc, Raw: other.raw, Origin: other.origin(), Extract: !certain}); certain {
				d.origins = append(d.origins, other.origin())
			}
		}
	}
	if !d.fresh {
		rivals = append(rivals, ledger.Version{Doc: d.doc, Raw: d.file.raw, Origin: version{d.file, d.doc}.origin()})
	}
	if d.blocked == "" {
		l.InferRemovals(rivals)
	}
	for _, other := range versions {
		whole := d.fresh || merge.Properties(d.doc, other.doc)
		if d.fresh {
			d.doc, d.fresh = other.doc, false
		} else {
			d.notices = append(d.notices, merge.Copy(d.doc, other.doc, l)...)
		}
		if whole {
			d.copies = append(d.copies, other.source)
		} else {
			d.unmerged = append(d.unmerged, other.path+" has other properties at its top; its entries were merged, so copy over the properties you want")
		}
	}
	return nil
}

// readCopy returns no document for a file that is not to be merged.
func (d *Draft) readCopy(path string) (version, error) {
	s, err := readHot(path)
	if err != nil {
		d.unmerged = append(d.unmerged, err.Error())
		return version{}, nil
	}
	text, _ := page.Decode(s.raw)
	ours, theirs, marked := merge.ConflictSides(s.raw)
	if side := d.ownSide(ours, theirs); side != nil {
		d.blocked = d.home.Abbreviate(path) + ", which has its entries, is in an unfinished Git merge"
		return version{s, side}, nil
	} else if marked || strings.Contains(text, "\x00") {
		d.unmerged = append(d.unmerged, path+" is not plain Markdown, so it was not merged")
		return version{}, nil
	} else if s.modified.IsZero() {
		return version{}, nil // taken earlier in this visit
	}
	other, err := d.ownPart(s, page.Parse(s.raw, d.project, d.lang))
	if err != nil {
		return version{}, err
	}
	ids, owner, current := d.projects.Aliases(d.project).IDs, other.OwnerID(), d.doc.OwnerID()
	sameName := d.originalOf(filepath.Dir(path), filepath.Base(path)) == filepath.Base(d.file.path)
	owned := slices.Contains(ids, owner)
	if !owned && d.project.ID != Global.ID && (!sameName || owner != "" && owner != current) {
		if _, known := d.projects.ByID(owner); !known && sameName {
			d.unmerged = append(d.unmerged, path+" belongs to a project that this machine has not heard of yet")
		}
		return version{}, nil
	}
	if owned && current != "" && !slices.Contains(ids, current) {
		d.blocked, d.fresh = "another machine wrote it for a project that this one has not heard of yet", true
	}
	return version{s, other}, nil
}

// version is a hot file or one of its relatives, as it was read.
type version struct {
	source
	doc *page.Document
}

// originalOf returns the name of the file that one in dir is a conflict copy of, or else its own.
func (v *visit) originalOf(dir, file string) string {
	extension := filepath.Ext(file)
	name := strings.TrimSuffix(file, extension)
	original, isCopy := merge.CutConflict(name)
	if !isCopy {
		if original, isCopy = merge.CutNumber(name); !isCopy || !v.isVersion(dir+"/"+file, dir+"/"+original+extension, original) {
			return file
		}
	}
	return original + extension
}

// isVersion reports whether a file says that it is of a project that has had
// the name or, if it names none, has the original's title or one of its entries.
func (v *visit) isVersion(path, originalPath, name string) bool {
	file, _ := readHot(path) // what cannot be read shows no likeness
	doc := page.Parse(file.raw, Global, v.lang)
	if owner := doc.OwnerID(); owner != "" {
		p, known := v.projects.ByID(owner)
		return known && slices.Contains(v.projects.Aliases(p).Names, name) && v.Path(p) != path
	}
	if file, _ = readHot(originalPath); file.raw == nil {
		file.raw = page.New(project.Project{Name: name}, doc.Lang).Bytes()
	}
	original := page.Parse(file.raw, Global, v.lang)
	return slices.ContainsFunc(doc.Blocks, func(b *page.Block) bool {
		same := original.ByID[b.Entry.ID]
		return same != nil && (b.Level == 1 || !b.Silent()) && same.Gist() == b.Gist()
	})
}

// copiesOf lists the conflict copies of a file in dir.
func (v *visit) copiesOf(dir, file string) (paths []string) {
	suspects := v.listings.get(dir+"/*", func() []string {
		return slices.DeleteFunc(slices.Clone(v.list(dir)), func(name string) bool { return !strings.Contains(name, "onfli") && !strings.Contains(name, " ") })
	})
	for _, name := range suspects {
		if name != file && strings.HasPrefix(name, strings.TrimSuffix(file, filepath.Ext(file))) && v.originalOf(dir, name) == file {
			paths = append(paths, dir+"/"+name)
		}
	}
	return paths
}
