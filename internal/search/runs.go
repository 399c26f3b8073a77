package search

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"shellmem/internal/index"
	"shellmem/internal/store"
)

// tally counts the runs of one command in one project.
type tally struct {
	runs, failures int
	part           store.Part // of the latest
	latest         index.Row
}

func (p *pass) tallies(head string) (map[uint32]*tally, error) {
	byProject := map[uint32]*tally{}
	var live []index.Row
	for _, part := range p.parts {
		if part.Shelf != "" {
			continue
		}
		err := part.Runs(head, func(_ int, row index.Row) {
			if part.Segment == p.livePart {
				live = append(live, row)
			} else if len(live) > 0 && row.Time >= live[len(live)-1].Time && p.isLive(row) {
				return // saved while it ran, and counted already
			}
			t := byProject[row.Project]
			if t == nil || row.Time > t.latest.Time {
				t = cmp.Or(t, &tally{})
				t.part, t.latest, byProject[row.Project] = part, row, t
			}
			if t.runs++; row.Failed {
				t.failures++
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return byProject, nil
}

func (p *pass) isLive(row index.Row) bool {
	r, _ := p.reader.RecordAt(row.Ref, false) // one that cannot be read is counted
	return p.liveIDs[r.ID]
}

// countRuns says how often each command was run and failed. A command that
// matches by its line alone also gets a hit in each other project that ran it,
// if that ranks high enough.
func (p *pass) countRuns(hits []*found) ([]*found, error) {
	// With no words, a score is a time.
	timed := len(p.clauses) == 0
	known := map[string]map[uint32]*tally{}
	all, shown := slices.Clone(hits), map[string]bool{}
	for _, f := range hits {
		shown[f.identity] = true
	}
	for _, f := range hits {
		if f.Kind != Command {
			continue
		}
		byProject, counted := known[f.head]
		if !counted {
			var err error
			if byProject, err = p.tallies(f.head); err != nil {
				return nil, err
			}
			known[f.head] = byProject
		}
		if f.count(byProject); !f.headMatches {
			continue
		}
		score := f.Score
		for _, t := range slices.SortedFunc(maps.Values(byProject), func(a, b *tally) int { return cmp.Compare(b.latest.Time, a.latest.Time) }) {
			own := t.latest.Project == f.project
			if own && int64(t.latest.Time) <= f.Date.Unix() || own && f.Snippet != "" {
				continue
			} else if !own && timed {
				score = float64(t.latest.Time)
			} else if !own {
				score *= sameCommand
			}
			if !own && len(all) >= p.query.Limit && score <= all[p.query.Limit-1].Score {
				continue
			}
			other, err := p.load(t.part, t.latest.Ref, false)
			if err != nil {
				return nil, err
			} else if other == nil || !own && shown[other.identity] {
				continue
			}
			other.count(byProject)
			if other.covers, other.Score = f.covers, math.Min(score, f.Score); own {
				other.Score = f.Score
				*f = *other
				continue
			}
			at, _ := slices.BinarySearchFunc(all, other, byScore)
			all, shown[other.identity] = slices.Insert(all, at, other), true
		}
	}
	return all, nil
}

func (f *found) count(byProject map[uint32]*tally) {
	if t := byProject[f.project]; t != nil {
		f.Runs, f.Failures, f.Elsewhere = t.runs, t.failures, len(byProject)-1
	}
}
