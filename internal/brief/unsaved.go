package brief

import (
	"cmp"
	"slices"
	"sync"

	"shellmem/internal/home"
	"shellmem/internal/journal"
	"shellmem/internal/records"
	"shellmem/internal/session"
	"shellmem/memory"
	"shellmem/summarize"
)

// rereadBytes is the most of a journal's saved part that is summarized again.
// Past it, as in a terminal that has been open for weeks, the saved summary stands for that part.
const rereadBytes = 64 << 10

// unsaved summarizes what the journals have and the project's hot file lacks.
func (v *view) unsaved(h *home.Home, book *memory.Book, worth func(journal.Status) bool) ([]session.Summary, error) {
	journals, err := journal.List(h.JournalDir())
	if err != nil {
		return nil, err
	}
	hot := sync.OnceValues(func() (*memory.File, error) { return book.Read(v.Project) })
	var here []session.Summary
	for _, j := range journals {
		status, err := j.Status()
		if v.open[j.Session] = err == nil && !status.Ended; err != nil || status.Saved && !status.Ended || !worth(status) {
			continue
		}
		list, err := v.news(j, status)
		if records.Unreadable(err) {
			return nil, err
		}
		for _, s := range summarize.Session(list) {
			if s.Project != v.Project.ID {
				if !s.Trivial() {
					v.elsewhere = append(v.elsewhere, s)
				}
				continue
			}
			// An assistant's session may have been saved, closed and resumed.
			if status.SavedSize > rereadBytes || s.Author != session.User {
				file, err := hot()
				if err != nil {
					return nil, err
				}
				s = joined(file.Sessions, s, list)
			}
			here = append(here, s)
		}
	}
	return here, nil
}

// news returns the records to summarize, or none if the hot files already say
// all that they would: the usual case, which then costs only a glance.
func (v *view) news(j journal.Journal, status journal.Status) ([]session.Record, error) {
	wanted := func(root string) bool { return v.Overview || v.projects.At(root).ID == v.Project.ID }
	list, err := j.ReadUnsaved(wanted)
	if err != nil || !slices.ContainsFunc(list, func(r session.Record) bool { return r.State != session.Running || !records.Own(&r) }) {
		return nil, err
	}
	if status.SavedSize > 0 && status.SavedSize <= rereadBytes {
		c, err := j.ReadProjects(wanted)
		if err != nil {
			return nil, err
		}
		list = c.Records
	}
	for i := range list {
		p := v.projects.At(list[i].Project)
		list[i].ProjectID, v.names[p.ID] = p.ID, p.Name
	}
	return list, nil
}

// joined puts the saved summary of a session before that of its latest records.
func joined(saved []session.Summary, latest session.Summary, from []session.Record) session.Summary {
	i := slices.IndexFunc(saved, func(s session.Summary) bool { return s.Session == latest.Session && s.Started.Before(latest.Started) })
	if i < 0 {
		return latest
	}
	earlier := saved[i]
	facts := slices.DeleteFunc(slices.Clone(earlier.Facts), func(f session.Fact) bool {
		if f.Kind == session.FactContext {
			return slices.ContainsFunc(latest.Facts, func(again session.Fact) bool { return again.Detail == f.Detail })
		}
		// What was running at the save has been recorded again since.
		return superseded(f, []*session.Summary{&latest}) || slices.ContainsFunc(from, func(r session.Record) bool { return r.ID == f.Record })
	})
	if !latest.Stated {
		latest.Title, latest.Stated = cmp.Or(earlier.Title, latest.Title), earlier.Stated
	}
	latest.Facts, latest.Started = append(facts, latest.Facts...), earlier.Started
	latest.Commands, latest.ActiveMS = latest.Commands+earlier.Commands, latest.ActiveMS+earlier.ActiveMS
	return latest
}
