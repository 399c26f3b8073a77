// Package brief says where the person left off in a project.
//
// It reads the hot files and the open journals, never the store, and writes
// nothing. A briefing fits its budget by dropping whole items, the least
// important first, and says what it dropped. Recorded text reaches Markdown
// only inside code spans, and a terminal only without control codes.
package brief

import "slices"

// Briefing is what recall shows, ready to be written for a terminal or as Markdown.
type Briefing struct {
	title    phrase
	sections []*section
	// hint is the next step, for a project of which nothing is known.
	hint string
}

// section is one session, or one kind of remembered entry.
type section struct {
	name    string // "Pending", "Last session"
	heading phrase // what follows the name of a session
	items   []*item
	noun    string // what its items are counted as when left out
	command string // shows them all
}

// item is shown whole or not at all.
type item struct {
	label label // only in a session
	text  phrase
	under phrase // a second line: the fix
	rank  int    // the lowest is dropped last

	dropped bool
	line    string // as Markdown, once measured
}

// label is the question that a session's item answers.
type label struct {
	text string
	tone tone
	// joined items are short, and share a line on a terminal.
	joined bool
}

type tone int

const (
	neutral tone = iota
	good
	bad
	urgent
)

// phrase is a run of text in which each part keeps its origin.
type phrase []span

type span struct {
	voice voice
	text  string
	// dated replaces text in Markdown, which may be read on another day.
	dated string
}

// voice says who wrote a span, and so how far it can be trusted.
type voice int

const (
	ours     voice = iota // shellmem's own words
	aside                 // ours too: a source, a date
	stated                // a person's or an assistant's entry
	typed                 // a recorded command
	recorded              // anything else that came from a terminal
)

func say(v voice, text string) phrase {
	if text == "" {
		return nil
	}
	return phrase{{voice: v, text: text}}
}

// then adds more after a separator, which is left out beside an empty phrase.
func (p phrase) then(separator string, more phrase) phrase {
	if len(p) > 0 && len(more) > 0 {
		p = append(slices.Grow(p, 1+len(more)), span{voice: ours, text: separator})
	}
	return append(p, more...)
}

func (s *section) shown() []*item {
	var shown []*item
	for _, it := range s.items {
		if !it.dropped {
			shown = append(shown, it)
		}
	}
	return shown
}
