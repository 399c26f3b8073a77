package index

import (
	"math"
	"math/bits"
	"slices"
)

// cursor reads one posting list.
type cursor struct {
	in        Decoder
	clause    int
	closeness float32
	// The current posting. Its place is twice its row, plus one for a body, so
	// that a head comes just before the bodies of its group.
	place, span uint32
	frequency   float32
}

const exhausted = math.MaxUint32

func (c *cursor) next(scale *[fields][math.MaxInt8 + 1]float32) {
	data := c.in.Data
	if len(data) == 0 {
		c.place = exhausted
		return
	}
	var lead, length uint64
	if c.span, c.frequency = 0, c.closeness; len(data) > 1 && data[0]&(0x80|hasSpan|hasFrequency) == 0 {
		lead, length, c.in.Data = uint64(data[0]), uint64(data[1]), data[2:] // most postings of a common word
	} else {
		if lead = c.in.Uint(); lead&hasSpan != 0 {
			c.span = uint32(c.in.Uint())
		}
		if lead&hasFrequency != 0 {
			c.frequency *= float32(c.in.Uint())
		}
		length = c.in.Uint()
	}
	f := min(field(lead>>fieldShift&3), fields-1)
	c.frequency *= scale[f][length&math.MaxInt8]
	if c.place = c.place&^1 + uint32(lead>>rowShift)<<1; f == fieldBody {
		c.place++
	}
}

// A merger yields the cursors of a segment by place. A word with many longer
// forms has a thousand, so its heap holds only numbers: a place, then a cursor.
type merger struct {
	cursors []cursor
	heap    []uint64
}

func newMerger(cursors []cursor) *merger {
	// Two children that never rise spare sink the test for a last, lone one.
	m := &merger{cursors, make([]uint64, len(cursors), len(cursors)+2)}
	for i := range cursors {
		m.heap[i] = uint64(cursors[i].place)<<32 | uint64(i)
	}
	slices.Sort(m.heap)
	m.heap = append(m.heap, math.MaxUint64, math.MaxUint64)
	return m
}

func (m *merger) first() *cursor { return &m.cursors[uint32(m.heap[0])] }

// rival is the place of the second cursor.
func (m *merger) rival() uint32 { return uint32(min(m.heap[1], m.heap[2]) >> 32) }

// sink restores the order once the first cursor has moved on to place.
func (m *merger) sink(place uint32) {
	heap, i := m.heap, 0
	moved := uint64(place)<<32 | uint64(uint32(heap[0]))
	for child := 1; child+1 < len(heap); child = 2*i + 1 {
		left, right := heap[child], heap[child+1]
		if moved < min(left, right) {
			break
		}
		_, second := bits.Sub64(right, left, 0) // a branch here is guessed wrong half the time
		heap[i], i = min(left, right), child+int(second)
	}
	heap[i] = moved
}
