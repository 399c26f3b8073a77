package runbook

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"shellmem/internal/home"
	"shellmem/internal/session"
	"shellmem/internal/ui"
	"shellmem/memory"
	"shellmem/summarize"
	"shellmem/summarize/remedy"
	"shellmem/summarize/step"
)

// A Hinter offers the known fix for a failed command, once for each error.
// It keeps nothing of the runbook between calls. Not for concurrent use.
type Hinter struct {
	home  *home.Home
	shown map[string]bool // by signature
}

// NewHinter returns a Hinter for one session. It does no I/O.
func NewHinter(h *home.Home) *Hinter { return &Hinter{home: h, shown: map[string]bool{}} }

// Hint returns one plain line about the failure in r, or "". A runbook that
// cannot be read gives no hint: the prompt is no place to say so.
func (h *Hinter) Hint(r *session.Record) string {
	if !h.home.Config.Prompt.Hints {
		return ""
	}
	// The caller holds the person's terminal, which no hint is worth.
	defer func() { _ = recover() }()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true)) // as when a mapped file is cut short
	d := summarize.Diagnose(r)
	if d.Signature == "" || h.shown[d.Signature] {
		return ""
	}
	matches, err := lookUp(h.home, newQuery(r, d))
	// One that fails more often than it works is left to "why".
	if err != nil || len(matches) == 0 || matches[0].Demoted && matches[0].Failed > matches[0].Worked {
		return ""
	}
	h.shown[d.Signature] = true
	return matches[0].hint()
}

// A Match is an entry as it applies to the failure at hand.
type Match struct {
	Entry
	// Advice is the solution with placeholders for the values of the old error.
	Advice string `json:"advice"`
	// Caution says so if it was fixed in another account or cluster.
	Caution string `json:"caution,omitempty"`
}

// lookUp returns the entries for a failure, the most trustworthy first.
func lookUp(h *home.Home, q *query) ([]Match, error) {
	x := openIndex(h)
	defer x.close()
	return ranked(h, q, x.matching(q))
}

func ranked(h *home.Home, q *query, entries []*Entry) ([]Match, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	outcomes, err := openLedger(h)
	if err != nil {
		return nil, err
	}
	defer outcomes.close()
	entries = slices.DeleteFunc(entries, func(e *Entry) bool { return e.Signature != "" && q.Refutes(e.Problem) })
	matches := make([]Match, len(entries))
	for i, e := range entries {
		outcomes.rate(e)
		matches[i] = Match{*e, remedy.Generalize(e.Solution, e.ownValues(), q.record), caution(e.Where, q.Where)}
	}
	slices.SortStableFunc(matches, func(a, b Match) int {
		return cmp.Or(last(a.Demoted, b.Demoted), (b.Worked-b.Failed)-(a.Worked-a.Failed))
	})
	return matches, nil
}

// caution compares the accounts and clusters of then and now.
func caution(then, now string) string {
	was, is := strings.Split(then, step.WhereSeparator), strings.Split(now, step.WhereSeparator)
	gone := slices.DeleteFunc(slices.Clone(was), func(w string) bool { return w == "" || slices.Contains(is, w) })
	if len(gone) == 0 {
		return ""
	}
	text := "that was on " + strings.Join(gone, ", ")
	if come := slices.DeleteFunc(is, func(w string) bool { return w == "" || slices.Contains(was, w) }); len(come) > 0 {
		text += "; you are on " + strings.Join(come, ", ")
	}
	return text
}

// Seen says when and where the entry was written: "seen 2026-03-12 in acme-vpn".
func (e Entry) Seen() string {
	text := "seen " + cmp.Or(e.Date, "before")
	if e.Project != memory.Global.Name {
		text += " in " + e.Project
	}
	return text
}

// Warnings are what to know before following the advice.
func (m Match) Warnings() []string {
	var warnings []string
	if m.Destructive {
		warnings = append(warnings, "destructive")
	}
	if m.Demoted {
		warnings = append(warnings, "failed last time")
	}
	if m.Caution != "" {
		warnings = append(warnings, m.Caution)
	}
	return warnings
}

func (m Match) hint() string {
	const width = 240
	text := fmt.Sprintf("%s, fixed by: %s   ", ui.Line(m.Seen(), width), ui.Line(m.Advice, width))
	for _, warning := range m.Warnings() {
		text += "[" + ui.Line(warning, width) + "] "
	}
	return text + "(shellmem why)"
}
