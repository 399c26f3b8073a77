// Package about puts together all that is known of one topic: fixes,
// references, open tasks and a timeline, each line with its source.
package about

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"shellmem/internal/home"
	"shellmem/internal/model"
	"shellmem/internal/project"
	"shellmem/internal/search"
	"shellmem/memory"
)

// Section is a part of an answer.
type Section string

// The sections, in the order that they are shown.
const (
	Summary    Section = "summary"
	Fixes      Section = "fixes"
	References Section = "references"
	Tasks      Section = "tasks"
	Timeline   Section = "timeline"
)

// most is how many lines a section may have.
func (s Section) most() int {
	if s == Timeline {
		return 16
	}
	return 8
}

// Line is one thing that is known. Its text is untrusted.
type Line struct {
	Section Section     `json:"section"`
	Kind    search.Kind `json:"kind,omitempty"`
	// Source is a file's path, or the ID of a record or a session.
	Source  string    `json:"source,omitempty"`
	Line    int       `json:"line,omitempty"`
	Project string    `json:"project,omitempty"`
	Date    time.Time `json:"date,omitzero"`
	Text    string    `json:"text"`
	Details []string  `json:"details,omitempty"`
	// Cites numbers, from 1, the other lines that a line of the summary rests on.
	Cites []int `json:"cites,omitempty"`

	isCommand bool
}

// Answer is what is known of a topic.
type Answer struct {
	Topic string
	// Lines are in the order of their sections, and Summary is the model's.
	Lines, Summary []Line
	Left           int // lines that did not fit
	Notices        []string
}

// candidates is how many hits of each kind are considered.
const candidates = 24

// Topic answers a query, whose Text is the topic. The model is asked if one is
// configured; if it fails, the rest of the answer still comes, with a notice.
func Topic(ctx context.Context, h *home.Home, projects *project.Registry, q search.Query) (*Answer, error) {
	q.Limit, q.EachKind = candidates, true
	result, err := search.Find(ctx, h, projects, q)
	if err != nil {
		return nil, err
	}
	g := gatherer{book: memory.Open(h, projects), entries: map[string][]memory.Entry{}}
	hits := withoutEchoes(slices.DeleteFunc(result.Hits, func(hit search.Hit) bool { return !hit.OnTopic }))
	if t, ok := parseTicket(result.Words); ok {
		if hits, err = g.addTicket(h, projects, t, q, hits); err != nil {
			return nil, err
		}
	}
	for i := range hits {
		g.addHit(&hits[i])
	}
	a := &Answer{Topic: result.Words, Notices: result.Notices}
	a.arrange(g.lines)
	if client := model.New(h); client != nil && len(a.Lines) > 0 {
		if err := a.summarize(ctx, client); err != nil {
			a.Notices = append(a.Notices, fmt.Sprintf("there is no summary, because the model failed: %v", err))
		}
	}
	return a, nil
}

// arrange keeps the best lines of each section, and puts the timeline in order.
func (a *Answer) arrange(lines []Line) {
	for _, section := range []Section{Fixes, References, Tasks, Timeline} {
		of := slices.DeleteFunc(slices.Clone(lines), func(l Line) bool { return l.Section != section })
		kept := takeTurns(of, section.most())
		if section == Timeline {
			slices.SortStableFunc(kept, func(x, y Line) int { return x.Date.Compare(y.Date) })
		}
		a.Lines, a.Left = append(a.Lines, kept...), a.Left+len(of)-len(kept)
	}
}

// takeTurns picks n lines so that no kind of source crowds out another.
func takeTurns(lines []Line, n int) []Line {
	counts, turns := map[search.Kind]int{}, make([]int, len(lines))
	for i, l := range lines {
		turns[i] = counts[l.Kind]
		counts[l.Kind]++
	}
	var kept []Line
	for turn := 0; len(kept) < min(n, len(lines)); turn++ {
		for i, l := range lines {
			if turns[i] == turn && len(kept) < n {
				kept = append(kept, l)
			}
		}
	}
	return kept
}

func (a *Answer) summarize(ctx context.Context, client *model.Client) error {
	sources := make([]string, len(a.Lines))
	for i, l := range a.Lines {
		sources[i] = fmt.Sprintf("%s, %s: %s", l.Section, l.day(), strings.Join(append([]string{l.Text}, l.Details...), "; "))
	}
	task := fmt.Sprintf("In at most four sentences, say what was done about %q, what worked and what is still open.", a.Topic)
	claims, err := client.Claims(ctx, task, sources)
	for _, claim := range claims {
		l := Line{Section: Summary, Text: claim.Text}
		for _, i := range claim.Sources {
			l.Cites = append(l.Cites, i+1)
		}
		a.Summary = append(a.Summary, l)
	}
	return err
}
