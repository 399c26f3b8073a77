package search

import (
	"sync"

	"shellmem/internal/index"
	"shellmem/internal/parallel"
)

// candidate is one of the index's, with as much of it as has been read.
type candidate struct {
	index.Candidate
	row            index.Row
	hit            *found // nil if it is not to be shown
	hasRow, hasHit bool
}

func (p *pass) readRow(c *candidate) (err error) {
	if !c.hasRow {
		c.row, err = p.parts[c.Segment].Row(c.Row)
		c.hasRow = err == nil
	}
	return err
}

func (p *pass) readHit(c *candidate) (err error) {
	if !c.hasHit {
		c.hit, err = p.load(p.parts[c.Segment], c.row.Ref, c.InBody)
		c.hasHit = err == nil
	}
	return err
}

// gather reads candidates until it has want that are no repeats.
func (p *pass) gather(top []index.Candidate, want int) (pool []*found, err error) {
	candidates := make([]candidate, len(top))
	for i := range top {
		candidates[i].Candidate = top[i]
	}
	// In parallel, which of two repeats is kept depends on timing. So that round
	// only does the reading, and the next finds nearly all that it needs.
	ahead, inOrder := newSieve(want), newSieve(want)
	err = parallel.Each(len(candidates), func(_, i int) error { return p.sift(ahead, &candidates[i]) })
	for i := 0; i < len(candidates) && err == nil; i++ {
		err = p.sift(inOrder, &candidates[i])
	}
	for _, c := range inOrder.kept {
		if c.hit.covers, c.hit.Score = c.Covers, c.Score; len(p.clauses) > 0 {
			p.score(c.hit)
		}
		pool = append(pool, c.hit)
	}
	return pool, err
}

// sift reads as much of a candidate as the sieve needs.
func (p *pass) sift(s *sieve, c *candidate) error {
	if s.isFull() {
		return nil
	} else if err := p.readRow(c); err != nil || s.isDoneWith(c.row.Head) {
		return err
	}
	err := p.readHit(c)
	if c.hit != nil && c.hit.factor > 0 {
		s.add(c)
	}
	return err
}

// A sieve keeps the candidates that are no repeats. It is safe for concurrent use.
type sieve struct {
	mu         sync.Mutex
	want       int
	kept       []*candidate
	identities map[string]bool
	repeats    map[uint32]int // by head
}

// After this many repeats, the other outputs of a command are taken to be repeats too.
const maxRepeats = 4

func newSieve(want int) *sieve {
	return &sieve{want: want, identities: map[string]bool{}, repeats: map[uint32]int{}}
}

func (s *sieve) isFull() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.kept) >= s.want
}

func (s *sieve) isDoneWith(head uint32) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.repeats[head] >= maxRepeats
}

func (s *sieve) add(c *candidate) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.identities[c.hit.identity] {
		s.repeats[c.row.Head]++
		return
	}
	if s.identities[c.hit.identity], s.kept = true, append(s.kept, c); c.hit.InCommand {
		s.repeats[c.row.Head] = maxRepeats // no output adds to it
	}
}
