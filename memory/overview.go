package memory

import (
	"cmp"
	"slices"
	"strings"

	"shellmem/internal/markdown"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/memory/merge"
	"shellmem/memory/page"
	"shellmem/memory/wording"
)

// historyRows bounds this host's rows in the global history. The projects' own
// files and the archive have every session.
const historyRows = 60

// activity is one session of a project, for the global file.
type activity struct {
	project project.Project
	*session.Summary
}

func (a activity) headline() string { return a.project.Name + wording.Wrap(": ", a.Title, "") }

// applyActivity keeps the global file's active projects and session history. The sessions come oldest first.
func (d *Draft) applyActivity(sessions []activity) {
	latest := map[session.ProjectID]*session.Summary{}
	for _, a := range sessions {
		latest[a.project.ID] = a.Summary
	}
	for i, a := range sessions {
		if len(sessions)-i <= historyRows && !d.aged(a.Ended) {
			d.addHistory(a)
		}
		if latest[a.project.ID] == a.Summary && d.now.Sub(a.Ended) < activeFor {
			d.markActive(a)
		}
	}
}

func (d *Draft) addHistory(a activity) {
	id := page.Hash("history", string(a.Session), string(a.project.ID))
	old := d.doc.ByID[id]
	if d.tombs().Removed(page.KeySession+id) || old != nil && !old.Ours() {
		return
	}
	var row page.Cells
	row[page.ColumnDate], row[page.ColumnTags] = page.Day(a.Ended), page.TagList(a.Summary)
	row[page.ColumnText] = markdown.Inline(a.headline()) + " *(" + d.doc.CreditSession(a.Session) + ")*"
	m := d.derivedMark(id, a.Summary, a.headline()).With(page.FieldProject, string(a.project.ID))
	if old != nil && old.Form == page.FormRow && page.Day(old.Entry.Date) == row[page.ColumnDate] {
		d.doc.Rewrite(old, row.Line(old.Layout(), m))
		return
	} else if old != nil {
		d.doc.Remove(old)
	}
	d.doc.AddRow(KindSession, row, m)
}

// projectLines returns the lines about a project under "Active projects", the person's first.
func (d *Draft) projectLines(p project.Project) []*page.Block {
	return d.linesAbout(p, d.doc.Of(KindProject))
}

func (v *visit) linesAbout(p project.Project, lines []*page.Block) (own []*page.Block) {
	ids := v.projects.Aliases(p).IDs
	for _, b := range lines {
		if slices.Contains(ids, b.Project) || b.Project == "" && strings.EqualFold(b.Entry.Name, p.Name) {
			own = append(own, b)
		}
	}
	slices.SortStableFunc(own, func(a, b *page.Block) int { return merge.CompareVersions(b, a) })
	return own
}

func (d *Draft) markActive(a activity) {
	if a.project.ID == project.CatchAll {
		return
	}
	id, lines := page.Hash("active", string(a.project.ID)), d.projectLines(a.project)
	if len(lines) > 0 {
		id = lines[0].Entry.ID
	}
	it := page.Item{Light: P3.Emoji(), Body: markdown.Inline(a.headline()), Credit: d.doc.CreditSession(a.Session)}
	it.Mark = d.derivedMark(id, a.Summary, a.headline()).With(page.FieldProject, string(a.project.ID)).With(page.FieldDate, a.Ended.Local().Format(page.MomentLayout))
	if len(lines) == 0 {
		// Only a session that began after the line was deleted brings the project back.
		if !d.tombs().Removed(page.KeyDerived+id) || d.tombs().RemovedBefore(page.KeyDerived+id, a.Started) {
			d.doc.AddItem(KindProject, 0, it)
		}
		return
	}
	for _, extra := range lines[1:] {
		if extra.Ours() {
			d.drop(extra)
		}
	}
	if b := lines[0]; b.Ours() && b.Mark.Get(page.FieldDate) <= it.Mark.Get(page.FieldDate) {
		old := page.ParseItem(b.Lines[0], KindProject)
		it.Bullet, it.Light = old.Bullet, cmp.Or(old.Light, it.Light)
		it.Mark = it.Mark.With(page.FieldPinned, old.Mark.Get(page.FieldPinned))
		if a.Title == "" { // the last news is still the best
			old.Mark = old.Mark.With(page.FieldDate, it.Mark.Get(page.FieldDate))
			it = old
		}
		d.doc.RewriteFirst(b, it.String())
	}
}
