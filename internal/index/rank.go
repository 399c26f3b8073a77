package index

import (
	"cmp"
	"runtime"
	"slices"
	"sync"

	"shellmem/internal/parallel"
)

// Candidate is a document that matches.
type Candidate struct {
	Segment, Row int
	Score        float64
	Covers       uint64
	InBody       bool // false if its head alone matches, as it then does for the whole group
}

func compareCandidates(a, b Candidate) int {
	switch {
	case a.Score > b.Score:
		return -1
	case a.Score < b.Score:
		return 1
	}
	return cmp.Or(a.Segment-b.Segment, a.Row-b.Row)
}

// Ranking says what makes one document better than another, beyond BM25.
type Ranking struct {
	Required uint64 // the words that a document must cover
	// Coverage multiplies a score by how many words are covered.
	Coverage [65]float32
	Favour   float32 // multiplies the scores of favoured documents
}

// best keeps the top candidates. Once it is full they are a heap, with the worst first.
type best struct {
	limit int
	list  []Candidate
	full  bool // one was left out
}

func (b *best) add(c Candidate) {
	if len(b.list) < b.limit {
		b.list = append(b.list, c)
		return
	}
	for i := len(b.list)/2 - 1; i >= 0 && !b.full; i-- {
		b.sink(i, b.list[i])
	}
	if b.full = true; compareCandidates(c, b.list[0]) < 0 {
		b.sink(0, c)
	}
}

// sink puts c in place i, or below those that are worse.
func (b *best) sink(i int, c Candidate) {
	for below := 2*i + 1; below < len(b.list); i, below = below, 2*below+1 {
		if below+1 < len(b.list) && compareCandidates(b.list[below+1], b.list[below]) > 0 {
			below++
		}
		if compareCandidates(b.list[below], c) <= 0 {
			break
		}
		b.list[i] = b.list[below]
	}
	b.list[i] = c
}

// floor is the score that a further row of a segment must exceed.
func (b *best) floor(segment int) float64 {
	switch {
	case !b.full:
		return -1
	case segment < b.list[0].Segment: // it would win a tie
		return b.list[0].Score * (1 - 1e-6)
	}
	return b.list[0].Score
}

// leaders are the best so far of all passes, so that each gains by what the others find.
type leaders struct {
	mu             sync.Mutex
	groups, others best
}

func (l *leaders) floor(segment int) float64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.groups.floor(segment)
}

// addGroup adds the best row of a group, and returns the floor.
func (l *leaders) addGroup(c Candidate) (floor float64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.groups.add(c)
	return l.groups.floor(c.Segment)
}

func (l *leaders) addOther(c Candidate) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.others.add(c)
}

// Scope says whether a segment is searched. If it names facets, only the
// documents that have one of them are.
type Scope func(segment int) (anyOf []string, ok bool)

// Top returns, best first, the best row of up to limit groups, and as many of
// their other rows that are no worse than the last of those. It also reports
// whether more match. Several may run at once.
func (s *Searcher) Top(limit int, ranking *Ranking, scope Scope) (top []Candidate, more bool, err error) {
	l := &leaders{groups: best{limit: limit}, others: best{limit: limit}}
	passes := make([]*pass, runtime.GOMAXPROCS(0))
	err = parallel.Each(len(s.segments), func(worker, i int) error {
		seg := *s.segments[i]
		anyOf, ok := scope(i)
		if ok && len(anyOf) > 0 {
			if err := seg.Require(anyOf...); err != nil {
				return err
			}
		}
		if !ok || seg.Empty() {
			return nil
		} else if passes[worker] == nil {
			passes[worker] = &pass{Searcher: s, ranking: ranking, top: l, columns: make([]*column, len(s.clauses))}
		}
		p := passes[worker]
		if p.seg, p.number = &seg, i; len(s.clauses) == 0 {
			return p.byTime()
		}
		return p.byScore()
	})
	top = slices.Concat(l.groups.list, l.others.list)
	slices.SortFunc(top, compareCandidates)
	if l.groups.full {
		top = top[:slices.Index(top, l.groups.list[0])+1]
	}
	return top, l.groups.full, err
}
