package index

import (
	"encoding/binary"
	"math"
)

// A posting says that a text has a term. It is written as a varint of the gap,
// the field and two flags; then the span and the frequency, if flagged; then
// the length. In a list, a head comes before the body of its own row.
type posting struct {
	gap uint32 // rows since the posting before
	// The span of a head is its number of further rows, and that of a body is
	// its distance from the head.
	span              uint32
	field             field
	frequency, length uint8 // at most 127, so one byte each; see packLength
}

const (
	hasFrequency = 1 << iota
	hasSpan
	fieldShift = 2
	gapShift   = 4
)

func (p posting) append(list []byte) []byte {
	first := uint64(p.gap)<<gapShift | uint64(p.field)<<fieldShift
	if p.span > 0 {
		first |= hasSpan
	}
	if p.frequency > 1 {
		first |= hasFrequency
	}
	list = binary.AppendUvarint(list, first)
	if p.span > 0 {
		list = binary.AppendUvarint(list, uint64(p.span))
	}
	if p.frequency > 1 {
		list = append(list, p.frequency)
	}
	return append(list, p.length)
}

func readPosting(in *Decoder) posting {
	first := in.Uint()
	p := posting{gap: uint32(first >> gapShift), field: field(first >> fieldShift & 3), frequency: 1}
	if first&hasSpan != 0 {
		p.span = uint32(in.Uint())
	}
	if first&hasFrequency != 0 {
		p.frequency = uint8(in.Uint())
	}
	p.length = uint8(in.Uint())
	return p
}

// Lengths are exact up to exactLength, and then in steps of lengthStep.
const exactLength, lengthStep = 32, 1.08

func packLength(n int) byte {
	if n <= exactLength {
		return byte(n)
	}
	return byte(min(exactLength+math.Round(math.Log(float64(n)/exactLength)/math.Log(lengthStep)), math.MaxInt8))
}

// cursor reads one posting list.
type cursor struct {
	in        Decoder
	closeness float32
	row       uint32 // of the last posting read
	next      uint32 // the row of the one to come is not before this
}

const exhausted = math.MaxUint32

// pour adds the postings that fall in the window to a clause's column, and marks their places.
func (c *cursor) pour(w *window, into *column, least *bar, scale *lengthScale) {
	for {
		c.pourUsual(w, into, least, scale)
		if len(c.in.Data) == 0 {
			c.next = exhausted
			return
		}
		rest := c.in
		p := readPosting(&rest)
		if c.next = c.row + p.gap; c.next-w.start >= windowRows {
			return
		}
		c.in, c.row = rest, c.next
		w.add(into, least, c.row-w.start, uint32(p.field), p.span, c.closeness*float32(p.frequency)*scale[p.field&3][p.length&math.MaxInt8])
	}
}

// pourUsual stops at a posting that is beyond the window, near the end of the
// list, or has a varint of more than two bytes.
//
// A common word has a million postings, and no processor guesses their sizes.
// So they are taken apart with masks and no branch, unlike in [readPosting].
func (c *cursor) pourUsual(w *window, into *column, least *bar, scale *lengthScale) {
	data, at, row, closeness := c.in.Data, 0, c.row-w.start, c.closeness
	for at <= len(data)-8 {
		b := (*[8]byte)(data[at : at+8])
		first := uint32(b[0])
		long, spanned, counted := first>>7, first>>1&1, first&1
		high, low := uint32(b[1])&-long, uint32(b[1+long])&-spanned
		longSpan := low >> 7
		spanHigh := uint32(b[2+long]) & -longSpan
		next := row + (first&0x7f|high<<7)>>gapShift
		if (high|spanHigh)&0x80 != 0 || next >= windowRows {
			break
		}
		last := 1 + long + spanned + counted + longSpan
		frequency, f := 1+(uint32(b[(last-1)&7])-1)&-counted, first>>fieldShift&3
		row, at = next, at+int(last)+1
		w.add(into, least, row, f, low&0x7f|spanHigh<<7, closeness*float32(int32(frequency))*scale[f][b[last&7]&math.MaxInt8])
	}
	c.in.Data, c.row = data[at:], w.start+row
}
