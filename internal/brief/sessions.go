package brief

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"shellmem/internal/session"
	"shellmem/internal/ui"
)

const (
	maxDetailed = 4
	// substantial is the weight of a session that was a piece of work, not a glance.
	substantial = 6
	// sameSitting is how long before a piece of work another terminal still belongs to it.
	sameSitting = 2 * time.Hour
)

// weight is how much a session has to tell.
func weight(s *session.Summary) int {
	total := len(s.Notes)
	for _, f := range s.Facts {
		switch f.Kind {
		case session.FactContext:
		case session.FactLeftOff, session.FactFailing, session.FactFixed:
			total += 2
		default:
			total++
		}
	}
	return total
}

// detailed picks the sessions that are shown in full, the latest first. A
// glance at a project must not hide the day of work before it, nor one
// terminal its neighbour, and the reader knows what they have just done.
func (v *view) detailed() []*session.Summary {
	var chosen []*session.Summary
	var since time.Time
	for i := range v.sessions {
		s := &v.sessions[i]
		if s.Ended.Before(since) {
			break
		}
		if !v.inWorktree(s) || weight(s) == 0 && s.Title == "" {
			continue
		}
		if chosen = append(chosen, s); since.IsZero() && weight(s) >= substantial && s.Session != v.Current {
			since = s.Started.Add(-sameSitting)
		}
	}
	for len(chosen) > maxDetailed {
		lightest := len(chosen) - 1
		for i := lightest; i > 0; i-- {
			if weight(chosen[i]) < weight(chosen[lightest]) {
				lightest = i
			}
		}
		chosen = slices.Delete(chosen, lightest, lightest+1)
	}
	return chosen
}

func (v *view) sessionSections(detailed []*session.Summary) []*section {
	var sections []*section
	past := 0
	for n, s := range detailed {
		name := "Earlier session"
		switch {
		case s.Session == v.Current && s.Session != "":
			name = "This session"
		case v.open[s.Session]:
			name = "Open session"
		case past == 0:
			name, past = "Last session", 1
		}
		sec := &section{name: name, heading: heading(s, v.host, v.now), noun: "session line", command: ShowCommand(s.Session)}
		if s.Branch != "" && s.Branch != v.branch {
			sec.heading = sec.heading.then(" · ", say(ours, "branch").then(" ", say(recorded, s.Branch)))
		}
		facts := slices.DeleteFunc(slices.Clone(s.Facts), func(f session.Fact) bool { return superseded(f, detailed[:n]) })
		for _, f := range facts {
			v.fixed[f.Record] = v.fixed[f.Record] || f.Kind == session.FactFixed && f.Record != ""
		}
		sec.addFacts(s, facts, n*sessionStep)
		sections = append(sections, sec)
	}
	return sections
}

// otherSessions gives a line each to the other worktrees and to the sessions not detailed.
func (v *view) otherSessions(detailed []*session.Summary) []*section {
	others := &section{name: "Before", noun: "session", command: "session list"}
	worktrees := &section{name: "Worktrees", noun: "worktree", command: "session list"}
	seen := map[string]bool{}
	for i := range v.sessions {
		s := &v.sessions[i]
		text := say(recorded, s.Title).then(" · ", moment(s.Ended, v.now)).then(" · ", identifier(s.Session))
		switch {
		case slices.Contains(detailed, s) || s.Title == "":
		case v.inWorktree(s):
			others.add(text, rankEarlier, 3)
		case !seen[s.Worktree]:
			seen[s.Worktree] = true
			worktrees.add(say(recorded, cmp.Or(s.Worktree, v.Project.Root)).then(" · ", say(recorded, s.Branch)).then(": ", text), rankWorktree, 3)
		}
	}
	return []*section{worktrees, others}
}

// superseded reports whether a later session has said the same, or has run the
// command again, so that its own result is the one that counts.
func superseded(f session.Fact, later []*session.Summary) bool {
	if f.Kind == session.FactContext {
		return false // each session says where it worked
	}
	for _, s := range later {
		if slices.ContainsFunc(s.Fixes, func(fix session.Fix) bool { return fix.Failure == f.Record && f.Kind == session.FactFailing }) {
			return true
		}
		for _, again := range s.Facts {
			open := f.Kind == session.FactFailing || f.Kind == session.FactLeftOff
			if again.Command == f.Command && (open && f.Command != "" && again.Kind != session.FactLeftOff || again.Kind == f.Kind && again.Detail == f.Detail) {
				return true
			}
		}
	}
	return false
}

func heading(s *session.Summary, host string, now time.Time) phrase {
	h := identifier(s.Session).then(" · ", moment(s.Ended, now))
	if took := time.Duration(s.ActiveMS) * time.Millisecond; took >= time.Minute {
		h = h.then(" · ", say(aside, ui.Span(took)))
	}
	if s.Commands > 0 {
		h = h.then(" · ", say(aside, ui.Count(s.Commands, "command")))
	}
	if s.Author != session.User && s.Author != "" {
		h = h.then(" · ", say(ours, "by").then(" ", say(stated, string(s.Author))))
	}
	if s.Host != host && s.Host != "" {
		h = h.then(" · ", say(ours, "on").then(" ", say(stated, s.Host)))
	}
	return h
}

func moment(t, now time.Time) phrase {
	if t.IsZero() {
		return nil
	}
	return phrase{{voice: aside, text: ui.When(t, now), dated: t.In(now.Location()).Format("2006-01-02 15:04")}}
}

// identifier quotes an imported ID, which may be any text.
func identifier(id session.ID) phrase {
	if id.Short() == string(id) {
		return say(recorded, string(id))
	}
	return say(aside, id.Short())
}

// ShowCommand is the shellmem command that shows a session, or finds one whose
// ID could not be pasted into a shell.
func ShowCommand(id session.ID) string {
	if id == "" || strings.ContainsFunc(string(id), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' }) {
		return "session list"
	}
	return "session show " + id.Short()
}
