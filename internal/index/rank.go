package index

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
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
	p := pass{Searcher: s, ranking: ranking, groups: best{limit: limit}, others: best{limit: limit}}
	for i, seg := range s.segments {
		if seg.Empty() || ranking.Skip != nil && ranking.Skip(i) {
			continue
		} else if len(s.clauses) == 0 {
			err = p.latest(i)
		} else {
			err = p.segment(i)
		}
		if err != nil {
			return nil, false, err
		}
	}
	p.groups.trim()
	p.others.trim()
	top = append(p.groups.list, p.others.list...)
	slices.SortFunc(top, compareCandidates)
	return top, p.groups.full, nil
}

// cell accumulates what one document scores, in its head or in its body.
type cell struct {
	covers    uint64
	score     float32
	frequency float32 // of the current clause
	row       int32
	span      int32 // for a head its further rows, for a body its head's cell
	bestBody  int32 // plus one
	body      bool
}

// pass is one run over the segments. Cells are handed out as rows are met, so
// a rare word touches little memory.
type pass struct {
	*Searcher
	ranking        *Ranking
	groups, others best
	heads, bodies  []int32 // by row: its cell, plus one
	touched        []int32 // the cells of the current clause
}

// latest ranks by time alone, for a query that has filters and no words.
func (p *pass) latest(i int) error {
	seg := p.segments[i]
	if !p.groups.wants(Candidate{Segment: i, Score: float64(seg.Last)}) {
		return nil
	}
	var head uint32
	return seg.Allowed(0, seg.Rows, func(n int, row Row) {
		if row.Head != head {
			p.groups.add(Candidate{Segment: i, Row: n, Score: float64(row.Time)})
		}
		head = row.Head
	})
}

func (p *pass) segment(i int) error {
	var covered uint64
	groups := 0
	for _, c := range p.clauses {
		for _, list := range c.lists[i] {
			if c.Terms[list.term] > 0 {
				covered, groups = covered|c.Covers, groups+list.groups
			}
		}
	}
	if groups == 0 || covered&p.ranking.Required != p.ranking.Required {
		return nil
	}
	seg := p.segments[i]
	if len(p.heads) < seg.Rows {
		p.heads, p.bodies = make([]int32, seg.Rows), make([]int32, seg.Rows)
	}
	p.cells = slices.Grow(p.cells[:0], min(groups, seg.Rows))
	for _, c := range p.clauses {
		for _, list := range c.lists[i] {
			if err := p.read(seg, list, c.Terms[list.term]); err != nil {
				return err
			}
		}
		p.settle(c)
	}
	return p.collect(i)
}

func (p *pass) cell(slots []int32, row int32) int32 {
	if slots[row] == 0 {
		p.cells = append(p.cells, cell{row: row})
		slots[row] = int32(len(p.cells))
	}
	return slots[row] - 1
}

func (p *pass) read(seg *Segment, list postingList, closeness float32) (err error) {
	in := Decoder{Data: list.postings}
	if closeness == 0 {
		return nil
	} else if in.Data == nil {
		if in.Data, err = seg.need(key(seg.Prefix, keyPostings, list.term)); err != nil {
			return err
		}
	}
	var row int32
	for len(in.Data) > 0 {
		lead, span, frequency := in.Uint(), int32(0), closeness
		if row += int32(lead >> rowShift); lead&hasSpan != 0 {
			span = int32(in.Uint())
		}
		if lead&hasFrequency != 0 {
			frequency *= float32(in.Uint())
		}
		f, length := field(lead>>fieldShift&3), in.Uint()
		if uint(row) >= uint(seg.Rows) || f >= fields || length >= uint64(len(p.scale[0])) || f == fieldBody && uint32(span) > uint32(row) {
			return ErrCorrupt
		}
		var n int32
		if f != fieldBody {
			n = p.cell(p.heads, row)
		} else if seg.Allows(int(row)) {
			span, n = p.cell(p.heads, row-span), p.cell(p.bodies, row)
		} else {
			continue
		}
		c := &p.cells[n]
		if c.frequency == 0 {
			p.touched = append(p.touched, n)
		}
		c.frequency, c.span, c.body = c.frequency+frequency*p.scale[f][length], span, f == fieldBody
	}
	return in.Err
}

func saturate(frequency float32) float32 {
	return frequency * (saturation + 1) / (frequency + saturation)
}

// settle scores a clause. A body scores only what it adds to its head.
func (p *pass) settle(clause *Clause) {
	for _, n := range p.touched {
		c := &p.cells[n]
		if c.covers |= clause.Covers; c.body {
			inHead := p.cells[c.span].frequency
			c.score += clause.Value * (saturate(inHead+c.frequency) - saturate(inHead))
		} else {
			c.score += clause.Value * saturate(c.frequency)
		}
	}
	for _, n := range p.touched {
		p.cells[n].frequency = 0
	}
	p.touched = p.touched[:0]
}

func (p *pass) collect(i int) (err error) {
	seg, r := p.segments[i], p.ranking
	favoured := roaring.New()
	if seg.Favoured != "" {
		if favoured, err = seg.facet(seg.Favoured); err != nil {
			return err
		} else if seg.allowed != nil {
			favoured.And(seg.allowed)
		}
	}
	favour := 1.0
	if !favoured.IsEmpty() {
		favour = float64(r.Favour)
	}
	// place picks the row that stands for some, and says whether to keep it.
	place := func(b *best, c *cell, rows int32) {
		candidate := Candidate{Segment: i, Row: int(c.row), Score: float64(c.score) * favour, Covers: c.covers, InBody: c.body}
		if c.score == 0 || !b.wants(candidate) {
			return
		}
		if row, ok := firstWithin(favoured, c.row, rows); ok {
			candidate.Row = row
		} else if candidate.Score = float64(c.score); seg.allowed != nil {
			if candidate.Row, ok = firstWithin(seg.allowed, c.row, rows); !ok {
				return
			}
		}
		b.add(candidate)
	}
	total := func(c *cell) {
		if c.score *= r.Coverage[bits.OnesCount64(c.covers)]; c.covers&r.Required != r.Required {
			c.score = 0
		}
	}
	for n := range p.cells {
		c := &p.cells[n]
		if !c.body {
			continue
		}
		head := &p.cells[c.span]
		c.score, c.covers, p.bodies[c.row] = c.score+head.score, c.covers|head.covers, 0
		if total(c); head.bestBody == 0 {
			head.bestBody = int32(n) + 1
			continue
		}
		if rival := &p.cells[head.bestBody-1]; c.score > rival.score {
			head.bestBody, c = int32(n)+1, rival
		}
		place(&p.others, c, 1)
	}
	for n := range p.cells {
		if c := &p.cells[n]; !c.body {
			if p.heads[c.row] = 0; c.bestBody != 0 {
				place(&p.groups, &p.cells[c.bestBody-1], 1)
			} else {
				total(c)
				place(&p.groups, c, c.span+1)
			}
		}
	}
	return nil
}

func firstWithin(set *roaring.Bitmap, first, rows int32) (int, bool) {
	if rows == 1 || set.IsEmpty() {
		return int(first), set.Contains(uint32(first))
	}
	next := set.NextValue(uint32(first))
	return int(next), next >= 0 && next < int64(first+rows)
}
