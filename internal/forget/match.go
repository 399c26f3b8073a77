package forget

import (
	"slices"
	"strings"

	"shellmem/internal/session"
)

// matcher ignores letter case, because the index holds words in lower case.
func matcher(text string) func(string) bool {
	text = strings.ToLower(text)
	return func(in string) bool { return strings.Contains(strings.ToLower(in), text) }
}

func recordHolds(r *session.Record, holds func(string) bool) bool {
	for _, value := range r.Context {
		if holds(value) {
			return true
		}
	}
	return slices.ContainsFunc([]string{r.Command, r.Expanded, r.Cwd, r.Project, r.Output}, holds)
}

// summaryHolds finds what no record does any longer, once old output has been dropped.
func summaryHolds(s *session.Summary, holds func(string) bool) bool {
	texts := slices.Concat([]string{s.Title, s.Branch, s.Worktree}, s.Tags, s.Tickets)
	for _, f := range s.Facts {
		texts = append(append(texts, f.Command, f.Detail), f.Fix...)
	}
	for _, n := range s.Notes {
		texts = append(texts, n.Text)
	}
	for _, f := range s.Fixes {
		texts = append(append(texts, f.Problem, f.Signature), f.Steps...)
	}
	for _, h := range s.Hosts {
		texts = append(texts, h.Target)
	}
	return slices.ContainsFunc(texts, holds)
}
