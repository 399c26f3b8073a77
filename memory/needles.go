package memory

import "encoding/binary"

// Forgetting goes through years of notes, where the letters of an id are as
// common as any, and [bytes.Index] slows to a byte at a time.

// gram is how many bytes are compared at once.
const gram = 8

// needles rules out texts that hold none of some strings, however many. It
// knows each run of gram bytes in them, and so need sample a text only so often
// that no needle fits between two samples.
type needles struct {
	stride int // none if a needle is shorter than gram
	grams  map[uint64]bool
	hashes [1 << 16]bool
}

func hashGram(g uint64) uint16 { return uint16(g * 0x9e3779b97f4a7c15 >> 48) }

func newNeedles(all []string) *needles {
	n := &needles{stride: 2 * gram, grams: map[uint64]bool{}}
	for _, needle := range all {
		n.stride = max(min(n.stride, len(needle)-gram+1), 0)
	}
	for _, needle := range all {
		for at := range n.stride {
			g := binary.LittleEndian.Uint64([]byte(needle[at : at+gram]))
			n.grams[g], n.hashes[hashGram(g)] = true, true
		}
	}
	return n
}

func (n *needles) mayBeIn(text []byte) bool {
	stride := n.stride
	if stride == 0 {
		return true
	}
	for at := 0; at+gram <= len(text); at += stride {
		if g := binary.LittleEndian.Uint64(text[at : at+gram]); n.hashes[hashGram(g)] && n.grams[g] {
			return true
		}
	}
	return false
}
