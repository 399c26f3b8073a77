package search

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sync"

	"shellmem/internal/index"
	"shellmem/internal/store"
)

// tally is a count of runs, and the part that the latest is in.
type tally struct {
	index.Tally
	part *store.Part
}

// tallies are a command's, by project.
type tallies map[uint32]*tally

func (all tallies) add(more tally) {
	t := all[more.Latest.Project]
	if t == nil {
		all[more.Latest.Project] = new(more)
		return
	}
	if t.Runs, t.Failures = t.Runs+more.Runs, t.Failures+more.Failures; more.Latest.Time > t.Latest.Time {
		t.part, t.Latest = more.part, more.Latest
	}
}

// tally counts the runs of the hits' commands, by head.
func (p *pass) tally(hits []*found) (map[string]tallies, error) {
	byHead := map[string]tallies{}
	for _, f := range hits {
		if f.Kind == Command {
			byHead[f.head] = tallies{}
		}
	}
	// A command that was saved while it ran is in the store and in its journal.
	twice := map[uint32]bool{}
	for i := range p.live {
		if byHead[store.Head(&p.live[i])] != nil {
			if ref, stored, err := p.reader.Ref(p.live[i].ID); err != nil {
				return nil, err
			} else if stored {
				twice[ref] = true
			}
		}
	}
	var mu sync.Mutex
	return byHead, index.Each(len(p.parts), func(_, i int) error {
		part, except := p.parts[i], twice
		if part.Shelf != "" {
			return nil
		} else if part.Segment == p.livePart {
			except = nil
		}
		for head, all := range byHead {
			counts, err := part.Runs(head, except)
			if err != nil {
				return err
			}
			mu.Lock()
			for _, t := range counts {
				all.add(tally{t, &p.parts[i]})
			}
			mu.Unlock()
		}
		return nil
	})
}

// countRuns says how often each command was run and failed. A command that
// matches by its line alone also gets a hit in each other project that ran it,
// if that ranks high enough.
func (p *pass) countRuns(hits []*found) ([]*found, error) {
	// With no words, a score is a time.
	timed := len(p.clauses) == 0
	byHead, err := p.tally(hits)
	if err != nil {
		return nil, err
	}
	all, shown := slices.Clone(hits), map[string]bool{}
	for _, f := range hits {
		shown[f.identity] = true
	}
	for _, f := range hits {
		if f.Kind != Command {
			continue
		}
		byProject := byHead[f.head]
		if f.count(byProject); !f.headMatches {
			continue
		}
		score := f.Score
		for _, t := range slices.SortedFunc(maps.Values(byProject), func(a, b *tally) int { return cmp.Compare(b.Latest.Time, a.Latest.Time) }) {
			own := t.Latest.Project == f.project
			if own && int64(t.Latest.Time) <= f.Date.Unix() || own && f.Snippet != "" {
				continue
			} else if !own && timed {
				score = float64(t.Latest.Time)
			} else if !own {
				score *= sameCommand
			}
			if !own && len(all) >= p.query.Limit && score <= all[p.query.Limit-1].Score {
				continue
			}
			other, err := p.load(*t.part, t.Latest.Ref, false)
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

func (f *found) count(byProject tallies) {
	if t := byProject[f.project]; t != nil {
		f.Runs, f.Failures, f.Elsewhere = t.Runs, t.Failures, len(byProject)-1
	}
}
