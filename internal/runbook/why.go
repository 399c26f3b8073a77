package runbook

import (
	"errors"
	"slices"
	"strings"

	"shellmem/internal/home"
	"shellmem/internal/project"
	"shellmem/internal/records"
	"shellmem/internal/session"
	"shellmem/memory"
	"shellmem/summarize"
	"shellmem/summarize/lex"
)

// The reasons for having nothing to explain.
var (
	ErrNoFailure = errors.New("no command has failed yet")
	ErrNotFailed = errors.New("that command did not fail")
)

// An Explanation is what is known about one error.
type Explanation struct {
	Failure *session.Record // nil if only its text was given
	Error   string          // the line that states it
	Matches []Match         // the most trustworthy first
	// Story is the commands around the first match when it was found, as far
	// as the library that was asked can reach them.
	Story []session.Record
}

// Why explains the command whose ID starts with prefix or, given "", the last that failed.
// only narrows the fixes as in [List].
func Why(h *home.Home, library *records.Library, prefix string, only *project.Project) (Explanation, error) {
	var r session.Record
	var err error
	if prefix != "" {
		r, err = library.Record(prefix)
	} else if r, err = library.Last(summarize.Failure); errors.Is(err, records.ErrNoRecord) {
		err = ErrNoFailure
	}
	if err != nil {
		return Explanation{}, err
	}
	if !summarize.Failure(&r) {
		return Explanation{}, ErrNotFailed
	}
	q := queryFor(&r)
	q.only = only
	e := Explanation{Failure: &r, Error: q.Line}
	if e.Matches, err = lookUp(h, q); err != nil {
		return e, err
	}
	return e, e.tell(h, library)
}

// WhyText explains an error from its text alone, whole or in a few words.
func WhyText(h *home.Home, library *records.Library, text string, only *project.Project) (Explanation, error) {
	q := newQuery(&session.Record{Output: text}, summarize.DiagnoseText(text))
	q.only, q.asked = only, true
	e := Explanation{Error: q.Line}
	if q.Line == "" {
		return e, nil
	}
	var err error
	if e.Matches, err = lookUp(h, q); err != nil {
		return e, err
	}
	return e, e.tell(h, library)
}

// recalled returns the entries that have all of a few words. More than that is
// pasted, and must stand in the entry as it is.
func (x *index) recalled(q *query) []*Entry {
	const typedWords = 5
	if !q.asked {
		return nil
	}
	text := strings.ToLower(strings.TrimSpace(q.record.Output))
	pasted := len(strings.Fields(text)) > typedWords || strings.ContainsAny(q.record.Output, ":\n")
	if len(q.line) == 0 || pasted && len(q.line) < 3 || strings.Contains(text, "\n") {
		return nil
	}
	present, sketch := newWordSet(slices.Values(q.line)), sketchOf(q.line)
	return x.foremost(q, func(k *key) bool { return k.sketch&sketch == sketch && present.count(k) >= len(q.line) }, func(e *Entry) bool {
		if pasted {
			return strings.Contains(strings.ToLower(e.Problem), text)
		}
		return lex.HasAll(problemWords(e.Problem), q.line)
	})
}

// tell finds the commands from the best match's failure to its success.
func (e *Explanation) tell(h *home.Home, library *records.Library) error {
	const read, shown = 200, 12
	if len(e.Matches) == 0 {
		return nil
	}
	m := e.Matches[0]
	if m.Failure == "" || m.Project != memory.Global.Name && library.Excludes(m.Project) {
		return nil
	}
	failure, after, err := library.Onward(string(m.Failure), records.Query{Session: m.Session, Limit: read, Where: func(r *session.Record) bool {
		return r.ID != m.Failure && r.Kind == session.KindCommand
	}})
	if errors.Is(err, records.ErrNoRecord) {
		return nil // recorded on another machine, or out of reach
	} else if err != nil {
		return err
	}
	outcomes, err := openLedger(h)
	if err != nil {
		return err
	}
	defer outcomes.close()
	successes := outcomes.attempts(m.ID, worked)
	passed := slices.IndexFunc(after, func(r session.Record) bool { return !r.Failed() && successes.include(r.ID) })
	kept := after[:0]
	for i := 0; i < len(after) && (i <= passed || passed < 0 && len(kept) < shown); i++ {
		if !summarize.Noise(&after[i]) {
			kept = append(kept, after[i])
		}
	}
	after = kept
	// Of a long hunt, the end and the steps of the fix matter most.
	for i := len(after) - shown; i >= 0; i-- {
		if !m.Includes(&after[i]) {
			after = slices.Delete(after, i, i+1)
		}
	}
	e.Story = append([]session.Record{failure}, after...)
	return nil
}

// Includes reports whether a recorded command is a step of the solution.
func (e Entry) Includes(r *session.Record) bool {
	command := strings.Join(strings.Fields(r.Effective()), " ")
	return !r.Failed() && slices.ContainsFunc(strings.Split(e.Solution, " && "), func(step string) bool { return strings.Contains(command, step) })
}
