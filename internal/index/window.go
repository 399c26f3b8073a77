package index

import (
	"math"
	"math/bits"

	"github.com/bits-and-blooms/bitset"
)

// A segment is ranked a window of rows at a time, so that what is added up for
// each row stays in the processor's cache. A row has two places: twice its
// number for the head that starts there, and the next for its body.
const (
	windowRows   = 1024
	windowPlaces = 2 * windowRows

	// Two more places stand for texts outside the window.
	carriedHead = windowPlaces     // the last head of the windows before
	nowhere     = windowPlaces + 1 // one that has nothing of the query
)

// column holds, by place, how often a text has a clause, scaled by its length.
type column [nowhere + 1]float32

type placeSet [windowPlaces / 64]uint64

// window is what the postings say of some rows.
type window struct {
	start uint32
	spans [windowPlaces]uint32
	// The places that have any clause, and those with enough of one to be among the best.
	marked, promising placeSet

	carriedRow uint32 // of carriedHead
	groupEnd   uint32 // the row after the group of the last promising head
}

const evenPlaces = 0x5555555555555555 // those of heads

// A bar is, by field, the frequency that makes a place promising if it is exceeded.
type bar [4]float32

// add notes a posting, given its row in the window and its field.
func (w *window) add(into *column, least *bar, row, field, span uint32, frequency float32) {
	place := (2*row + field&1) % windowPlaces // of the fields, only fieldBody is odd
	frequency += into[place]
	into[place], w.spans[place] = frequency, span
	w.marked[place/64] |= 1 << (place % 64)
	// Positive numbers compare as their bits do, which takes no branch.
	w.promising[place/64] |= uint64((math.Float32bits(least[field&3])-math.Float32bits(frequency))>>31) << (place % 64)
}

// groupOf returns the first row of the group of a place.
func (w *window) groupOf(place uint32) uint32 { return w.start + place/2 - w.spans[place]&-(place&1) }

// partsOf returns the places that are scored together for one: a body and its
// head, or a head alone. Heads and bodies come in no order, so it tells them
// apart without a branch.
func (w *window) partsOf(place uint32) (head, body uint32) {
	group, body := w.groupOf(place), nowhere^(place^nowhere)&-(place&1)
	switch {
	case group >= w.start:
		return 2 * (group - w.start) % windowPlaces, body
	case group == w.carriedRow:
		return carriedHead, body
	}
	return nowhere, body
}

// widen makes promising the other places in the group of a promising head: a
// body may complete what its head began.
func (w *window) widen() {
	for i, marked := range &w.marked {
		others := marked &^ w.promising[i]
		first := w.start + uint32(32*i) // the row of the lowest two bits
		upToEnd := func() uint64 { return 1<<(2*max(int(w.groupEnd)-int(first), 0)) - 1 }
		within, heads := upToEnd(), w.promising[i]&evenPlaces
		if others == 0 && heads != 0 {
			heads = 1 << (bits.Len64(heads) - 1) // only the last can reach further
		}
		for ; heads != 0; heads &= heads - 1 {
			bit := uint32(bits.TrailingZeros64(heads))
			w.groupEnd = first + bit/2 + w.spans[uint32(64*i)+bit] + 1
			within |= upToEnd() >> bit << bit
		}
		w.promising[i] |= others & within
	}
}

// keepTo leaves promising only the allowed rows and, if there are groups, every head.
func (w *window) keepTo(allowed *bitset.BitSet, groups bool) {
	for i, due := range &w.promising {
		if due == 0 {
			continue
		}
		// Each bit of 32 rows moves to the place of its head.
		heads := allowed.GetWord64AtBit(uint(w.start)+uint(32*i)) & math.MaxUint32
		heads = (heads | heads<<16) & 0x0000ffff0000ffff
		heads = (heads | heads<<8) & 0x00ff00ff00ff00ff
		heads = (heads | heads<<4) & 0x0f0f0f0f0f0f0f0f
		heads = (heads | heads<<2) & 0x3333333333333333
		heads = (heads | heads<<1) & evenPlaces
		if w.promising[i] &= heads | heads<<1; groups {
			w.promising[i] |= due & evenPlaces
		}
	}
}

// lastHead returns the place of the last head that has any clause.
func (w *window) lastHead() (place uint32, ok bool) {
	for i := len(w.marked) - 1; i >= 0; i-- {
		if set := w.marked[i] & evenPlaces; set != 0 {
			return uint32(64*i + bits.Len64(set) - 1), true
		}
	}
	return 0, false
}
