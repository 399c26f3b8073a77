package search

import (
	"cmp"
	"maps"
	"slices"

	"shellmem/internal/index"
	"shellmem/internal/parallel"
	"shellmem/internal/store"
)

// tally counts the runs of the hits' commands, by head.
func (p *pass) tally(hits []*found) (map[string]*index.Tallies, error) {
	byHead := map[string]*index.Tallies{}
	for _, f := range hits {
		if f.Kind == Command {
			byHead[f.head] = new(index.Tallies)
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
	heads := slices.Collect(maps.Keys(byHead))
	return byHead, parallel.Each(len(heads), func(_, i int) error {
		for _, part := range p.parts {
			except := twice
			if part.Segment == p.livePart {
				except = nil
			}
			if err := byHead[heads[i]].Count(part.Segment, heads[i], except); err != nil {
				return err
			}
		}
		return nil
	})
}

// countRuns says how often each command was run and failed. A command that
// matches by its line alone is shown by its latest run, and also gets a hit in
// each other project that ran it, if that ranks high enough.
func (p *pass) countRuns(hits []*found, limit int) ([]*found, error) {
	byHead, err := p.tally(hits)
	if err != nil {
		return nil, err
	}
	all := slices.Clone(hits)
	for _, f := range hits {
		byProject := byHead[f.head]
		if f.count(byProject); !f.InCommand {
			continue
		}
		if own := byProject.Of(f.project); own != nil && f.Snippet == "" && int64(own.Latest.Time) > f.Date.Unix() {
			if latest, err := p.latestRun(f, own, byProject, f.Score); err != nil {
				return nil, err
			} else if latest != nil {
				*f = *latest
			}
		}
		if all, err = p.addElsewhere(all, f, byProject, limit); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (p *pass) addElsewhere(all []*found, f *found, byProject *index.Tallies, limit int) ([]*found, error) {
	score := f.Score
	for _, t := range slices.SortedStableFunc(slices.Values(byProject.List), func(a, b index.Tally) int { return cmp.Compare(b.Latest.Time, a.Latest.Time) }) {
		if t.Latest.Project == f.project || slices.ContainsFunc(all, func(shown *found) bool { return shown.project == t.Latest.Project && shown.head == f.head }) {
			continue
		}
		if score *= sameCommand; len(p.clauses) == 0 {
			score = float64(t.Latest.Time) // with no words, a score is a time
		}
		if len(all) >= limit && score <= all[limit-1].Score {
			break
		}
		if other, err := p.latestRun(f, &t, byProject, score); err != nil {
			return nil, err
		} else if other != nil {
			at, _ := slices.BinarySearchFunc(all, other, byScore)
			all = slices.Insert(all, at, other)
		}
	}
	return all, nil
}

// latestRun makes a hit like f of the latest run in a tally.
func (p *pass) latestRun(f *found, t *index.Tally, byProject *index.Tallies, score float64) (*found, error) {
	run, err := p.load(store.Part{Segment: t.In}, t.Latest.Ref, false)
	if run != nil {
		run.covers, run.Score = f.covers, score
		run.count(byProject)
	}
	return run, err
}

func (f *found) count(byProject *index.Tallies) {
	if t := byProject.Of(f.project); t != nil {
		f.Runs, f.Failures, f.Elsewhere = t.Runs, t.Failures, len(byProject.List)-1
	}
}
