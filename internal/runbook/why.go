package runbook

import (
	"errors"
	"slices"
	"strings"

	"shellmem/internal/home"
	"shellmem/internal/project"
	"shellmem/internal/records"
	"shellmem/internal/session"
	"shellmem/summarize"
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
	return e, e.tell(library)
}

// WhyText explains an error from its text alone, whole or in a few words.
func WhyText(h *home.Home, library *records.Library, text string, only *project.Project) (Explanation, error) {
	q := newQuery(&session.Record{Output: text}, summarize.DiagnoseText(text))
	q.only = only
	e := Explanation{Error: q.Line}
	x, err := openIndex(h, false)
	if err != nil || q.Line == "" {
		return e, err
	}
	defer x.close()
	found := x.matching(q)
	if len(found) == 0 {
		found = slices.DeleteFunc(x.all(), func(entry Entry) bool { return !q.recalls(entry) })
	}
	if e.Matches, err = ranked(h, q, found); err != nil {
		return e, err
	}
	return e, e.tell(library)
}

// recalls compares texts, since without the command a signature can differ.
func (q *query) recalls(e Entry) bool {
	const typedWords = 5
	lacking := func(words, from []string) int {
		return len(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(from, word) }))
	}
	// A few words are a search. Pasted output must be the same error.
	if text := q.record.Output; len(strings.Fields(text)) <= typedWords && !strings.ContainsAny(text, ":\n") {
		return len(q.line) > 0 && lacking(q.line, problemWords(e.Problem)) == 0
	}
	command, line, _ := strings.Cut(e.Problem, ": ")
	if e.Signature == "" {
		return false
	}
	if summarize.DiagnoseText(line).Signature == q.Signature {
		return true
	}
	// The two may differ in what their commands supplied, unless that is all there is to the error.
	words, supplied := problemWords(line), problemWords(command)
	differing := lacking(words, q.line)
	return !q.Named && !strings.HasPrefix(line, "Job for ") && len(words)-differing > 2 &&
		lacking(words, slices.Concat(q.line, supplied)) == 0 && lacking(q.line, slices.Concat(words, supplied)) <= differing
}

// tell finds the commands from the best match's failure to its success.
func (e *Explanation) tell(library *records.Library) error {
	const read, shown = 200, 12
	if len(e.Matches) == 0 || e.Matches[0].Failure == "" {
		return nil
	}
	m := e.Matches[0]
	failure, err := library.Record(string(m.Failure))
	if errors.Is(err, records.ErrNoRecord) {
		return nil // recorded on another machine, or out of reach
	} else if err != nil {
		return err
	}
	after, err := library.List(records.Query{Session: m.Session, Since: failure.Started, Limit: read, Where: func(r *session.Record) bool {
		return r.ID != failure.ID && r.Kind == session.KindCommand && !summarize.Noise(r)
	}})
	if i := slices.IndexFunc(after, func(r session.Record) bool {
		return slices.ContainsFunc(m.uses, func(use outcome) bool { return use.worked && use.attempt == r.ID })
	}); i >= 0 {
		after = after[:i+1]
	} else {
		after = after[:min(len(after), shown)]
	}
	// Of a long hunt, the end and the steps of the fix matter most.
	for i := len(after) - shown; i >= 0; i-- {
		if !m.Includes(&after[i]) {
			after = slices.Delete(after, i, i+1)
		}
	}
	e.Story = append([]session.Record{failure}, after...)
	return err
}

// Includes reports whether a recorded command is a step of the solution.
func (e Entry) Includes(r *session.Record) bool {
	command := strings.Join(strings.Fields(r.Effective()), " ")
	return !r.Failed() && slices.ContainsFunc(strings.Split(e.Solution, " && "), func(step string) bool { return strings.Contains(command, step) })
}
