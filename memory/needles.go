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
	hashes [1 << 10]uint64 // a bit for each hash, so that they stay in the nearest cache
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
			n.grams[g] = true
			n.hashes[hashGram(g)/64] |= 1 << (hashGram(g) % 64)
		}
	}
	return n
}

func (n *needles) mayBeIn(text []byte) bool {
	stride := n.stride
	if stride == 0 {
		return true
	}
	for at := n.skip(text, 0); at+gram <= len(text); at = n.skip(text, at+stride) {
		if n.grams[binary.LittleEndian.Uint64(text[at:])] {
			return true
		}
	}
	return false
}

// skip passes over the samples whose hash is unknown, in a loop with no call.
func (n *needles) skip(text []byte, at int) int {
	for stride, last := n.stride, len(text)-gram; 0 <= at && at <= last; at += stride {
		if h := hashGram(binary.LittleEndian.Uint64(text[at : at+gram : at+gram])); n.hashes[h/64]&(1<<(h%64)) != 0 {
			break
		}
	}
	return at
}
