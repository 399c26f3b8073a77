package index

import (
	"cmp"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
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
	// Skip, if set, leaves segments out.
	Skip func(segment int) bool
}

// best keeps the top candidates, sorting only when it has twice too many.
type best struct {
	limit int
	list  []Candidate
	floor Candidate
	full  bool
}

func (b *best) wants(c Candidate) bool { return !b.full || compareCandidates(c, b.floor) < 0 }

func (b *best) add(c Candidate) {
	if b.wants(c) {
		if b.list = append(b.list, c); len(b.list) >= 2*b.limit {
			b.trim()
		}
	}
}

func (b *best) trim() {
	if slices.SortFunc(b.list, compareCandidates); len(b.list) > b.limit {
		b.list, b.floor, b.full = b.list[:b.limit], b.list[b.limit-1], true
	}
}

// Top returns, best first, the best row of up to limit groups and as many of
// their other rows. It also reports whether more match.
func (s *Searcher) Top(limit int, ranking *Ranking) (top []Candidate, more bool, err error) {
	passes := make([]pass, runtime.GOMAXPROCS(0))
	for i := range passes {
		passes[i] = pass{Searcher: s, ranking: ranking, groups: best{limit: limit}, others: best{limit: limit}}
	}
	err = Each(len(s.segments), func(worker, i int) error {
		if s.segments[i].Empty() || ranking.Skip != nil && ranking.Skip(i) {
			return nil
		} else if len(s.clauses) == 0 {
			return passes[worker].latest(i)
		}
		return passes[worker].segment(i)
	})
	all := &passes[0]
	for _, p := range passes[1:] {
		all.groups.list, all.others.list = append(all.groups.list, p.groups.list...), append(all.others.list, p.others.list...)
		more = more || p.groups.full
	}
	all.groups.trim()
	all.others.trim()
	top = slices.Concat(all.groups.list, all.others.list)
	slices.SortFunc(top, compareCandidates)
	return top, more || all.groups.full, err
}

// Each calls do for the numbers up to n, in rising order on each of up to GOMAXPROCS workers.
func Each(n int, do func(worker, i int) error) error {
	var next atomic.Int64
	errs := make([]error, max(min(runtime.GOMAXPROCS(0), n/2), 1))
	work := func(worker int) {
		for i := next.Add(1) - 1; i < int64(n) && errs[worker] == nil; i = next.Add(1) - 1 {
			errs[worker] = do(worker, int(i))
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < len(errs); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	return errors.Join(errs...)
}
