package save

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"time"

	"shellmem/internal/lock"
	"shellmem/internal/model"
	"shellmem/internal/runbook"
	"shellmem/internal/session"
	"shellmem/internal/store"
	"shellmem/memory"
)

// saveBatch returns an error that stops every session. One that concerns a
// single session is left in its work.
func (t *Turn) saveBatch(batch []*work, result *Result) error {
	// The learner reads its past while the journals are read.
	openLearner := sync.OnceValues(func() (*runbook.Learner, error) { return runbook.OpenLearner(t.home) })
	go func() { _, _ = openLearner() }()
	for todo := batch; len(todo) > 0; {
		part, err := t.readSome(todo)
		if err != nil {
			return err
		}
		// The store is written and synced meanwhile.
		summarized, stored := make(chan struct{}), make(chan error, 1)
		if slices.ContainsFunc(part, func(s *work) bool { return len(s.whole) > 0 }) {
			go func() {
				stored <- store.Update(t.home, func(w *store.Writer) error { return putAll(w, part, summarized) })
			}()
		} else {
			stored <- nil
		}
		learner, err := openLearner()
		if err == nil {
			t.summarize(learner, part)
		}
		close(summarized)
		if todo = todo[len(part):]; len(todo) == 0 && err == nil {
			t.rememberEach(batch, result)
			if err := learner.Close(); err != nil {
				result.Notices = append(result.Notices, "known fixes were not updated: "+err.Error())
			}
		}
		if err := cmp.Or(<-stored, err); err != nil {
			return err
		} else if len(todo) > 0 {
			time.Sleep(pause)
		}
	}
	for _, s := range batch {
		if s.err == nil {
			s.err = t.finish(s)
		}
		if result.Records += s.added; s.err == nil && len(s.summaries) > 0 {
			result.Sessions++
		}
		s.summaries = nil
	}
	return nil
}

func putAll(w *store.Writer, part []*work, summarized <-chan struct{}) (err error) {
	for _, s := range part {
		if s.added, err = w.Put(s.fresh...); err != nil {
			return err
		}
		s.fresh = nil
	}
	<-summarized
	for _, s := range part {
		for _, summary := range s.summaries {
			if err := w.PutSummary(summary); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Turn) summarize(learner *runbook.Learner, part []*work) {
	sessions := make([][]session.Record, len(part))
	for i, s := range part {
		sessions[i], s.whole = s.whole, nil
	}
	for i, summaries := range learner.SummarizeAll(sessions) {
		s := part[i]
		if s.err = cmp.Or(s.err, t.enroll(summaries, sessions[i])); s.err == nil {
			s.summaries = summaries
		}
		if t.Progress != nil {
			t.Progress(s.place, s.of)
		}
	}
}

// enroll registers the projects in which a session did something.
func (t *Turn) enroll(summaries []session.Summary, whole []session.Record) error {
	for i := range summaries {
		s := &summaries[i]
		if _, done := t.enrolled[s.Project]; done || s.Trivial() && len(s.Fixes)+len(s.Hosts) == 0 {
			continue
		}
		root := whole[slices.IndexFunc(whole, func(r session.Record) bool { return r.ProjectID == s.Project })].Project
		p, err := t.projects.Enroll(root)
		if err != nil {
			return err
		}
		t.enrolled[s.Project] = p.ID
	}
	return nil
}

// rememberEach writes the batch to memory at once or, if that fails, a session
// at a time, so that one project's unwritable file does not hold back the others.
func (t *Turn) rememberEach(batch []*work, result *Result) {
	var all []session.Summary
	for _, s := range batch {
		all = append(all, s.summaries...)
	}
	err := t.remember(all, result)
	const worthSplitting = 64
	for _, s := range batch {
		if err != nil && s.err == nil {
			if s.err = err; len(batch) > 1 && len(batch) <= worthSplitting && !errors.Is(err, lock.ErrBusy) {
				s.err = t.remember(slices.Clone(s.summaries), result) // the store may still be reading them
			}
		}
	}
}

func (t *Turn) remember(summaries []session.Summary, result *Result) error {
	for i, s := range summaries {
		// The folder may have gained or lost its remote since its records were stored.
		summaries[i].Project = cmp.Or(t.enrolled[s.Project], s.Project)
	}
	saved, err := memory.Open(t.home, t.projects).Save(summaries)
	result.Changed, result.Notices = append(result.Changed, saved.Changed...), append(result.Notices, saved.Notices...)
	return err
}

// finish notes in the journal that the session is safe.
func (t *Turn) finish(s *work) error {
	if s.contents == nil {
		return nil
	}
	if s.contents.Ended && model.New(t.home) != nil {
		_ = stateOf(t.home).narrate.add([]session.ID{s.id}) // the model is never worth a failed save
	}
	// Marked even when it is to go: it stays if it has grown meanwhile.
	err := s.journal.MarkSaved(s.contents)
	if err == nil && s.contents.Ended {
		err = s.journal.Remove(s.contents)
	}
	return err
}
