package index

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/bits-and-blooms/bitset"
)

// pass ranks one segment after another. It adds up the postings of a window,
// and then scores only the places that could beat the best so far.
type pass struct {
	*Searcher
	ranking *Ranking
	top     *leaders
	window
	columns []*column // by clause, made when first needed

	seg      *Segment
	number   int
	favoured *bitset.BitSet
	favour   float32
	floor    float32 // what a score must exceed
	leader   match   // of the group being read
}

// lane is the lists of one clause in one segment.
type lane struct {
	*Clause
	column  *column
	cursors []cursor
	size    int    // bytes of postings
	next    uint32 // the least of the cursors'
	used    bool   // the column is not all zeros
	// ceiling bounds the score of a text that has only this lane and those before.
	ceiling float32
}

// byTime ranks for a query that has filters and no words.
func (p *pass) byTime() error {
	seg, i := p.seg, p.number
	floor := p.top.floor(i)
	if float64(seg.Last) <= floor {
		return nil
	}
	var head uint32
	return seg.Allowed(0, seg.Rows, func(n int, row Row) {
		if row.Head != head && float64(row.Time) > floor {
			floor = p.top.addGroup(Candidate{Segment: i, Row: n, Score: float64(row.Time)})
		}
		head = row.Head
	})
}

// lanes returns the clauses that a segment has, the minor ones and then the commonest first.
func (p *pass) lanes() ([]lane, error) {
	var lanes []lane
	for n, c := range p.clauses {
		l := lane{Clause: c, cursors: make([]cursor, 0, len(c.lists[p.number]))}
		for _, list := range c.lists[p.number] {
			if list.closeness == 0 {
				continue
			}
			postings, err := p.seg.postings(list)
			if err != nil {
				return nil, err
			}
			l.cursors, l.size = append(l.cursors, cursor{in: Decoder{Data: postings}, closeness: list.closeness}), l.size+len(postings)
		}
		if l.size > 0 {
			if p.columns[n] == nil {
				p.columns[n] = new(column)
			}
			l.column = p.columns[n]
			lanes = append(lanes, l)
		}
	}
	slices.SortStableFunc(lanes, func(a, b lane) int {
		if a.Minor == b.Minor {
			return cmp.Compare(b.size, a.size)
		} else if a.Minor {
			return -1
		}
		return 1
	})
	var most float32
	var covers uint64
	for i := range lanes {
		most, covers = most+lanes[i].Value*(saturation+1), covers|lanes[i].Covers
		if !lanes[i].Minor {
			lanes[i].ceiling = p.total(most, covers)
		}
	}
	return lanes, nil
}

func (p *pass) byScore() error {
	lanes, err := p.lanes()
	if err != nil || len(lanes) == 0 {
		return err
	}
	p.favour, p.window = 1, window{carriedRow: exhausted}
	if p.favoured, err = p.seg.having(p.seg.Favoured); err != nil {
		return err
	} else if p.favoured.Any() {
		p.favour = p.ranking.Favour
	}
	for p.fill(lanes) {
		p.sweep(lanes)
		p.drain(lanes)
	}
	p.endGroup()
	for _, l := range lanes {
		l.column[carriedHead] = 0
		for _, c := range l.cursors {
			err = cmp.Or(err, c.in.Err)
		}
	}
	return err
}

// mayEnter reports whether a score would beat the floor if it were favoured.
func (p *pass) mayEnter(score float32) bool { return score*p.favour > p.floor }

// fill moves the window to the next postings and adds them up. It reports
// whether any that are left can matter.
func (p *pass) fill(lanes []lane) bool {
	p.floor = float32(max(p.top.floor(p.number), 0))
	start, promising := uint32(exhausted), false
	for i := range lanes {
		l := &lanes[i]
		start, promising = min(start, l.next), promising || l.next != exhausted && p.mayEnter(l.ceiling)
	}
	if !promising && start >= p.groupEnd {
		return false
	}
	p.start = start
	enough, never := p.bar(lanes), bar{math.MaxFloat32, math.MaxFloat32, math.MaxFloat32}
	for i := range lanes {
		l, least := &lanes[i], &never
		if l.next-start >= windowRows {
			continue
		} else if p.mayEnter(l.ceiling) {
			least = &enough
		}
		l.next, l.used = exhausted, true
		for j := range l.cursors {
			c := &l.cursors[j]
			if c.next-start < windowRows {
				c.pour(&p.window, l.column, least, &p.scale)
			}
			l.next = min(l.next, c.next)
		}
	}
	return true
}

// bar returns a frequency that a text must exceed, in one of the lanes that can
// lift it over the floor, even if it has the most of all the others.
func (p *pass) bar(lanes []lane) (least bar) {
	var covers uint64
	var given, open float32
	for i := range lanes {
		if covers |= lanes[i].Covers; p.mayEnter(lanes[i].ceiling) {
			open += lanes[i].Value
		} else {
			given += lanes[i].Value * (saturation + 1)
		}
	}
	const rounding = 0.999
	if share := (rounding*p.floor/(p.favour*p.total(1, covers)) - given) / open; share > 0 && share < saturation+1 {
		least[fieldBody] = share * saturation / (saturation + 1 - share)
	}
	// Where there are bodies, any head may be completed by one.
	if p.seg.Texts[fieldBody] == 0 {
		least[fieldHead], least[fieldProse] = least[fieldBody], least[fieldBody]
	}
	return least
}

// sweep scores the promising places in order. A body is scored together with its head.
func (p *pass) sweep(lanes []lane) {
	if p.seg.Texts[fieldBody] > 0 {
		p.widen()
	}
	if p.seg.allowed != nil {
		p.keepTo(p.seg.allowed, p.seg.Texts[fieldHead] > 0)
	}
	for i, due := range &p.promising {
		for ; due != 0; due &= due - 1 {
			place := uint32(64*i+bits.TrailingZeros64(due)) % windowPlaces
			head, body := p.partsOf(place)
			var score float32
			var covers uint64
			for n := range lanes {
				l := &lanes[n]
				frequency := l.column[head] + l.column[body]
				score += l.Value * saturate(frequency)
				covers |= l.Covers & uint64(-int64(math.Float32bits(frequency))>>63) // unless it is zero
			}
			if score = p.total(score, covers); p.mayEnter(score) {
				p.offer(place, match{score: score, covers: covers})
			}
		}
	}
}

// drain empties the window, but for the head whose group may go on in the next.
func (p *pass) drain(lanes []lane) {
	head, carries := p.lastHead()
	if carries {
		p.carriedRow = p.start + head/2
	}
	for i := range lanes {
		l := &lanes[i]
		if carries {
			l.column[carriedHead] = l.column[head]
		}
		if l.used {
			clear(l.column[:windowPlaces])
			l.used = false
		}
	}
	p.promising, p.marked = placeSet{}, placeSet{}
}

func saturate(frequency float32) float32 {
	return frequency * (saturation + 1) / (frequency + saturation)
}

func (p *pass) total(score float32, covers uint64) float32 {
	if covers&p.ranking.Required != p.ranking.Required {
		return 0
	}
	return score * p.ranking.Coverage[bits.OnesCount64(covers)]
}
