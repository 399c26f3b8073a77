package brief

import (
	"slices"
	"time"

	"shellmem/internal/session"
)

// The rank of each section's first item. Later items rank lower by a step, so
// that no long list takes the room of another's head: even a small budget
// says which account, what ran, what was ruled out and what is pending.
const (
	rankContext   = 0
	rankRuledOut  = 1
	rankTask      = 1
	rankLeftOff   = 2
	rankFailing   = 2
	rankDid       = 3
	rankAbout     = 4
	rankFixed     = 5
	rankActive    = 5
	rankChecked   = 6
	rankDecision  = 7
	rankNote      = 8
	rankReference = 9
	rankWorktree  = 10
	rankOther     = 12
	rankRunbook   = 14
	rankEarlier   = 16
	rankDone      = 24

	sessionStep = 3 // between one session and the next older
)

func (s *section) add(text phrase, rank, step int) *item {
	it := &item{text: text, rank: rank + step*len(s.items)}
	s.items = append(s.items, it)
	return it
}

// addFacts adds a session's facts, grouped by the question that they answer.
// The title stands in when there are none, as in a row written by hand.
func (s *section) addFacts(of *session.Summary, facts []session.Fact, behind int) {
	if of.Stated {
		s.items = append(s.items, &item{label: label{text: "Summary"}, text: say(stated, of.Title), rank: behind})
	} else if len(of.Facts)+len(of.Notes) == 0 && of.Title != "" {
		s.items = append(s.items, &item{label: label{text: "Summary"}, text: say(recorded, of.Title), rank: behind + rankDid})
	}
	for _, group := range []struct {
		kind       session.FactKind
		label      label
		rank, step int
	}{
		{session.FactContext, label{"Context", neutral, true}, rankContext, 3},
		{session.FactStory, label{"Story", neutral, false}, rankChecked, 4},
		{session.FactLeftOff, label{"Left off", urgent, false}, rankLeftOff, 3},
		{session.FactFailing, label{"Failing", bad, false}, rankFailing, 3},
		{session.FactFixed, label{"Fixed", good, false}, rankFixed, 4},
		{session.FactChecked, label{"Checked", neutral, true}, rankChecked, 4},
		{session.FactDid, label{"Did", neutral, true}, rankDid, 3},
		{session.FactAsked, label{"Talked", neutral, false}, rankDid, 3},
		{session.FactNext, label{"Next", neutral, false}, rankFixed, 4},
	} {
		alike := slices.DeleteFunc(slices.Clone(facts), func(f session.Fact) bool { return f.Kind != group.kind })
		for i, f := range alike {
			place := len(alike) - 1 - i // the latest matters most
			if group.kind == session.FactContext {
				place = i
			}
			it := &item{label: group.label, text: factText(f), under: steps(f.Fix), rank: behind + group.rank + group.step*place}
			s.items = append(s.items, it)
		}
	}
}

func factText(f session.Fact) phrase {
	text := say(typed, f.Command).then(" — ", say(recorded, f.Detail))
	if f.Model {
		text = text.then(" ", say(aside, "(model)"))
	}
	return text
}

func steps(commands []string) phrase {
	var all phrase
	for _, command := range commands {
		all = all.then(", then ", say(typed, command))
	}
	return all
}

// OfSession is a briefing of one session alone, with the notes typed in it.
func OfSession(name string, s *session.Summary, host string, budget Budget) *Briefing {
	sec := &section{name: name, heading: heading(s, host, time.Now()), noun: "line", command: ShowCommand(s.Session)}
	sec.addFacts(s, s.Facts, 0)
	for _, kind := range []struct {
		kind session.NoteKind
		text string
	}{
		{session.NoteRuledOut, "Ruled out"}, {session.NoteDecision, "Decided"}, {session.NoteTodo, "To do"},
		{session.NoteDone, "Done"}, {session.NotePlain, "Notes"}, {session.NoteRemember, "Notes"},
	} {
		for _, n := range s.Notes {
			if n.Kind == kind.kind {
				sec.items = append(sec.items, &item{label: label{text: kind.text}, text: say(stated, n.Text), rank: rankTask})
			}
		}
	}
	b := &Briefing{sections: []*section{sec}}
	b.fit(budget.orDefault())
	return b
}
