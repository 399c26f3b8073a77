package memory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/textfile"
	"shellmem/memory/ledger"
	"shellmem/memory/merge"
	"shellmem/memory/page"
)

// Two machines that are apart may give one name to two projects. The earlier
// keeps it. A sync engine then leaves the two files side by side, but Git
// makes one of them, whose entries the ledgers can tell apart again.

// partedSign is in the name of a file that has a project's share of a mixed one.
const partedSign = ".sync-conflict-parted-"

// claimedByOther reports whether another machine, before it knew of p, gave
// p's name to a project of its own and wrote this file for it.
func (v *visit) claimedByOther(p project.Project, doc *page.Document) bool {
	owner := doc.OwnerID()
	if owner == "" || p.ID == Global.ID || slices.Contains(v.projects.Aliases(p).IDs, owner) {
		return false
	}
	other, ok := v.projects.ByID(owner)
	return ok && slices.Contains(v.projects.Aliases(other).Names, p.Name)
}

func (v *visit) isOwner(p project.Project, id string) bool {
	return slices.Contains(v.projects.Aliases(p).IDs, session.ProjectID(id))
}

// ownSide returns the project's side of a Git conflict with a namesake, and nil for any other.
func (d *Draft) ownSide(ours, theirs []byte) *page.Document {
	if ours == nil || d.projects.Namesakes(d.project) == nil {
		return nil
	}
	a, b := page.Parse(ours, d.project, d.lang), page.Parse(theirs, d.project, d.lang)
	if d.claimsName(a.OwnerID()) {
		a, b = b, a
	}
	if d.isOwner(d.project, string(a.OwnerID())) && d.claimsName(b.OwnerID()) {
		return a
	}
	return nil
}

func (d *Draft) claimsName(id session.ProjectID) bool {
	return slices.ContainsFunc(d.projects.Namesakes(d.project), func(other project.Project) bool { return d.isOwner(other, string(id)) })
}

// ownPart returns doc, which was parsed from file, without what is a namesake's.
func (d *Draft) ownPart(file source, doc *page.Document) (*page.Document, error) {
	parts, err := d.parts(d.project, file)
	for _, part := range parts {
		if part.Owner.ID == d.project.ID {
			return part, nil
		}
	}
	return doc, err
}

// parts returns each project's share of a file in which p and its namesakes
// are mixed, and nothing for a file of one project.
func (v *visit) parts(p project.Project, file source) ([]*page.Document, error) {
	namesakes := v.projects.Namesakes(p)
	if namesakes == nil {
		return nil, nil
	}
	candidates := slices.Concat(namesakes, []project.Project{p})
	all := make([]*ledger.Ledger, len(candidates))
	for i, candidate := range candidates {
		var err error
		if all[i], err = v.ledger(candidate); err != nil {
			return nil, err
		}
	}
	whole := merge.Untangle(page.Parse(file.raw, p, v.lang), all...)
	var inside []project.Project
	var ledgers []*ledger.Ledger
	for i, candidate := range candidates {
		l := all[i]
		// Whoever resolved the conflict may have deleted one of the two marks.
		homeless := v.Path(candidate) == file.path || !exists(v.Path(candidate))
		if slices.ContainsFunc(whole.Blocks, func(b *page.Block) bool {
			if b.Form == page.FormOwner {
				return v.isOwner(candidate, b.Mark.Get(page.FieldProject))
			}
			return homeless && !b.Silent() && l.Knows(b.Key()) && !slices.ContainsFunc(all, func(other *ledger.Ledger) bool { return other != l && other.Knows(b.Key()) })
		}) {
			inside, ledgers = append(inside, candidate), append(ledgers, l)
		}
	}
	if len(inside) < 2 {
		return nil, nil
	}
	// What nobody has seen yet was typed by hand, and stays where it was typed.
	holder := max(0, slices.IndexFunc(inside, func(p project.Project) bool { return v.Path(p) == file.path }))
	parts := make([]*page.Document, len(inside))
	for i, owner := range inside {
		doc := page.Parse(whole.Bytes(), owner, v.lang)
		doc.Remove(slices.DeleteFunc(slices.Clone(doc.Blocks), func(b *page.Block) bool {
			if b.Form == page.FormOwner {
				return v.isOwner(owner, b.Mark.Get(page.FieldProject))
			}
			key := cmp.Or(b.Twin, b).Key()
			return b.Keys() == nil || b.Level == 1 || ledgers[i].Knows(key) || i == holder && !slices.ContainsFunc(ledgers, func(l *ledger.Ledger) bool { return l.Knows(key) })
		})...)
		if doc.OwnerID() == "" {
			doc.SetOwnerMark(page.Mark("").With(page.FieldProject, string(owner.ID)))
		}
		parts[i] = page.Parse(doc.Bytes(), owner, v.lang)
	}
	return parts, nil
}

// separate parts the files in which p is mixed with a namesake. The share of
// a project that has lost the name is left as a conflict copy of its new file.
func (v *visit) separate(p project.Project) error {
	if v.projects.Namesakes(p) == nil {
		return nil
	}
	for _, path := range append(v.relatives(p), v.Path(p)) {
		file, _ := readHot(path) // loading it reports the error
		if _, _, marked := merge.ConflictSides(file.raw); marked {
			continue
		}
		parts, err := v.parts(p, file)
		if err == nil && parts != nil {
			err = v.writeParts(p, file, parts)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (v *visit) writeParts(p project.Project, file source, parts []*page.Document) error {
	defer v.listings.drop()
	if err := v.backUpCopy(p, file); err != nil {
		return err
	}
	var staying []byte
	var names []string
	for _, part := range parts {
		path := v.Path(part.Owner)
		if names = append(names, part.Owner.Name); path == file.path {
			staying = part.Bytes()
		} else if err := textfile.Write(strings.TrimSuffix(path, ".md")+partedSign+page.Hash(string(file.raw))+".md", part.Bytes()); err != nil {
			return err
		}
	}
	v.saved.Notices = append(v.saved.Notices, fmt.Sprintf("%s held the memory of %s, which now have a file each", v.home.Abbreviate(file.path), strings.Join(names, " and ")))
	if staying == nil {
		return removeFile(file.path)
	}
	return textfile.WriteIf(file.path, staying, file.unchanged)
}
