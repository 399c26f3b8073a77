package forget

import (
	"errors"
	"fmt"
	"slices"

	"shellmem/internal/control"
	"shellmem/internal/history"
	"shellmem/internal/journal"
	"shellmem/internal/project"
	"shellmem/internal/records"
	"shellmem/internal/session"
	"shellmem/memory"
)

// recorders keeps open terminals from writing it again, as they would for a
// command that is still running.
func (r *Removal) recorders(plan *Plan) error {
	const recent = 10_000 // only the latest can still be in a recorder
	return control.Broadcast(r.home.JournalDir(), control.Request{Op: control.Forget, Text: r.target.Text, Records: plan.ids[max(0, len(plan.ids)-recent):]})
}

// journals rewrites them all: a line that is torn, or that a later one has
// replaced, may hold the text though no record does.
func (r *Removal) journals(plan *Plan) error {
	unwanted := r.unwanted(plan)
	all, err := journal.List(r.home.JournalDir())
	for _, j := range all {
		if r.holds == nil && !plan.touched[j.Session] {
			continue
		}
		if failed := j.Rewrite(func(rec *session.Record) bool { return !unwanted(rec) }); errors.Is(failed, journal.ErrNewer) {
			plan.Unreached = append(plan.Unreached, failed.Error())
		} else {
			err = errors.Join(err, failed)
		}
	}
	return errors.Join(err, journal.Tidy(r.home.JournalDir()))
}

func (r *Removal) markdown(plan *Plan, dryRun bool) error {
	selector := memory.Selector{Project: r.target.Project, Text: r.target.Text, Derived: plan.quoted}
	if r.target.Session != "" {
		selector.Sessions = []session.ID{r.target.Session}
	}
	if r.target.Project == nil {
		selector.Records, selector.Touched = plan.ids, plan.sessions()
	}
	done, err := memory.Open(r.home, r.projects).Forget(selector, dryRun)
	plan.Files, plan.Unreached = done.Files, append(plan.Unreached, done.Unreached...)
	return err
}

// imports keeps the shell's own history from bringing the commands back.
func (r *Removal) imports(plan *Plan) error {
	gaps, err := history.OpenGaps(r.home)
	if err != nil {
		return err
	}
	library := records.Open(r.home, r.projects, nil)
	for id := range plan.touched {
		whole, err := library.List(records.Query{Session: id})
		if err != nil {
			return err
		}
		gaps.Note(whole, func(rec *session.Record) bool { return plan.listed[rec.ID] })
	}
	return gaps.Save()
}

// registry removes a forgotten project's name and paths. A project that only
// has the text in them is named instead: its memory is not what was asked for.
func (r *Removal) registry(projects *project.Registry, plan *Plan) error {
	if r.target.Project != nil {
		return projects.Forget(*r.target.Project)
	}
	for _, p := range projects.All() {
		if r.holds != nil && p.ID != project.CatchAll && slices.ContainsFunc([]string{p.Name, p.Root, p.Remote}, r.holds) {
			plan.Unreached = append(plan.Unreached, fmt.Sprintf("the name, path or remote of project %s: remove it with 'shellmem forget --project'", p.Name))
		}
	}
	return nil
}
