package index

import (
	"math/bits"

	"github.com/RoaringBitmap/roaring/v2"
)

// match is what a head, or a body with its head, has of the query.
type match struct {
	row, rows uint32
	score     float32
	covers    uint64
}

// pass ranks some segments. It merges their lists by row, so it needs no memory for each document.
type pass struct {
	*Searcher
	ranking        *Ranking
	groups, others best

	number   int // of the segment
	favoured *roaring.Bitmap
	favour   float32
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

func (p *pass) cursors(i int) (cursors []cursor, err error) {
	seg := p.segments[i]
	var covered uint64
	lists := 0
	for _, c := range p.clauses {
		if lists += len(c.lists[i]); len(c.lists[i]) > 0 {
			covered |= c.Covers
		}
	}
	if covered&p.ranking.Required != p.ranking.Required {
		return nil, nil
	}
	cursors = make([]cursor, 0, lists)
	for n, c := range p.clauses {
		for _, list := range c.lists[i] {
			next := cursor{in: Decoder{Data: list.postings}, clause: n, closeness: c.Terms[list.term]}
			if next.closeness == 0 {
				continue
			} else if list.postings == nil {
				if next.in.Data, err = seg.need(key(seg.Prefix, keyPostings, list.term)); err != nil {
					return nil, err
				}
			}
			next.next(&p.scale)
			cursors = append(cursors, next)
		}
	}
	return cursors, nil
}

func (p *pass) segment(i int) error {
	seg := p.segments[i]
	cursors, err := p.cursors(i)
	if err != nil || len(cursors) == 0 {
		return err
	}
	p.number, p.favoured, p.favour = i, roaring.New(), 1
	if seg.Favoured != "" {
		if p.favoured, err = seg.facet(seg.Favoured); err != nil {
			return err
		} else if seg.allowed != nil {
			p.favoured.And(seg.allowed)
		}
	}
	if !p.favoured.IsEmpty() {
		p.favour = p.ranking.Favour
	}
	p.merge(seg, newMerger(cursors))
	for _, c := range cursors {
		if c.in.Err != nil {
			return c.in.Err
		}
	}
	return nil
}

func saturate(frequency float32) float32 {
	return frequency * (saturation + 1) / (frequency + saturation)
}

// merge scores each group as its postings go by. A body scores what it adds to its head.
func (p *pass) merge(seg *Segment, lists *merger) {
	inHead, here := make([]float32, len(p.clauses)), make([]float32, len(p.clauses))
	present := make([]int, 0, len(p.clauses))
	var head, body match // of the group; body is its best so far
	simple := len(p.clauses) == 1 && seg.Texts[fieldBody] == 0
	for {
		if simple && p.groups.full {
			p.skipLosers(lists)
		}
		c := lists.first()
		place, span := c.place, c.span
		row, isBody := place>>1, place&1 != 0
		if !isBody || row-span != head.row || place == exhausted {
			if body.score > 0 {
				p.keep(&p.groups, seg, body, true)
			} else if head.score = p.total(head); head.score > 0 {
				p.keep(&p.groups, seg, head, false)
			}
			if place == exhausted {
				return
			}
			for n := range inHead {
				inHead[n] = 0
			}
			if head, body.score = (match{row: row, rows: span + 1}), 0; isBody {
				head.row -= span
			}
		}
		for present = present[:0]; c.place == place; c = lists.first() {
			if here[c.clause] == 0 {
				present = append(present, c.clause)
			}
			here[c.clause] += c.frequency
			c.next(&p.scale)
			lists.sink(c.place)
		}
		m := head
		for _, n := range present {
			c := p.clauses[n]
			if m.covers |= c.Covers; isBody {
				m.score += c.Value * (saturate(inHead[n]+here[n]) - saturate(inHead[n]))
			} else {
				m.score, inHead[n] = m.score+c.Value*saturate(here[n]), here[n]
			}
			here[n] = 0
		}
		if !isBody {
			head = m
		} else if m.row, m.rows, m.score = row, 1, p.total(m); seg.Allows(int(row)) {
			if m.score > body.score {
				body, m = m, body
			}
			if m.score > 0 {
				p.keep(&p.others, seg, m, true)
			}
		}
	}
}

// skipLosers passes over the postings of a lone clause that cannot beat what is
// kept, where no body could add to them. For a common word that is nearly all.
func (p *pass) skipLosers(lists *merger) {
	const rounding = 1.0001
	c, rival := lists.first(), lists.rival()
	clause := p.clauses[0]
	floor := float32(p.groups.floor.Score) * rounding / (clause.Value * p.favour * p.ranking.Coverage[bits.OnesCount64(clause.Covers)])
	// This is saturate(frequency) <= floor, without a division.
	for c.place < rival && c.frequency*(saturation+1-floor) <= floor*saturation {
		c.next(&p.scale)
	}
	lists.sink(c.place)
}

func (p *pass) total(m match) float32 {
	if m.covers&p.ranking.Required != p.ranking.Required {
		return 0
	}
	return m.score * p.ranking.Coverage[bits.OnesCount64(m.covers)]
}

// keep adds a match by the first of its rows that is favoured, or else allowed.
func (p *pass) keep(b *best, seg *Segment, m match, inBody bool) {
	// Rows and segments come in order, so a tie goes to what is there.
	if b.full && float64(m.score*p.favour) <= b.floor.Score {
		return
	}
	row, favoured := firstWithin(p.favoured, m)
	var allowed bool
	switch {
	case favoured:
		m.score *= p.favour
	case seg.allowed == nil:
		row = int(m.row)
	default:
		if row, allowed = firstWithin(seg.allowed, m); !allowed {
			return
		}
	}
	b.add(Candidate{Segment: p.number, Row: row, Score: float64(m.score), Covers: m.covers, InBody: inBody})
}

func firstWithin(set *roaring.Bitmap, m match) (int, bool) {
	if m.rows == 1 || set.IsEmpty() {
		return int(m.row), set.Contains(m.row)
	}
	next := set.NextValue(m.row)
	return int(next), next >= 0 && next < int64(m.row+m.rows)
}
