package index

import (
	"errors"
	"slices"
	"time"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/bits-and-blooms/bitset"
)

// Segment is an index being read. Once its filters are set, it is safe for concurrent use.
type Segment struct {
	Info
	Source Source
	Prefix []byte
	// Favoured is the facet of the documents that rank a little higher.
	Favoured string

	allowed *bitset.BitSet // nil for all
	common  string         // a facet that every allowed row has
}

func (s *Segment) need(key []byte) ([]byte, error) {
	value, err := s.Source.Get(key)
	if err == nil && value == nil {
		err = ErrCorrupt
	}
	return value, err
}

// Row returns what is known of the document in row n.
func (s *Segment) Row(n int) (Row, error) {
	chunk, err := s.need(chunkKey(s.Prefix, n/rowsPerChunk))
	if err != nil {
		return Row{}, err
	}
	if at := n % rowsPerChunk * rowSize; at+rowSize <= len(chunk) {
		return decodeRow(chunk[at:]), nil
	}
	return Row{}, ErrCorrupt
}

func (s *Segment) postings(list postingList) ([]byte, error) {
	if list.inline != nil {
		return list.inline, nil
	}
	return s.need(key(s.Prefix, keyPostings, list.name))
}

// Allowed yields the rows from first up to end that the filters let through.
func (s *Segment) Allowed(first, end int, yield func(n int, row Row)) error {
	next := func(from int) int {
		if n, ok := firstWithin(s.allowed, uint32(from), uint32(end)); ok {
			return int(n)
		}
		return end
	}
	n := next(first)
	if n == end {
		return nil
	}
	chunkStart := n - n%rowsPerChunk
	err := s.Source.Scan(key(s.Prefix, keyRows, ""), chunkKey(s.Prefix, n/rowsPerChunk), func(chunk []byte) bool {
		for ; n < min(end, chunkStart+len(chunk)/rowSize); n++ {
			if s.allows(n) {
				yield(n, decodeRow(chunk[(n-chunkStart)*rowSize:]))
			}
		}
		chunkStart += rowsPerChunk
		return n < end && n == chunkStart
	})
	if err == nil && n < end {
		return ErrCorrupt
	}
	return err
}

func (s *Segment) allows(n int) bool { return s.allowed == nil || s.allowed.Test(uint(n)) }

// Empty reports whether the filters let nothing through.
func (s *Segment) Empty() bool { return s.Rows == 0 || s.allowed != nil && s.allowed.None() }

// having returns the allowed rows that have any of the facets.
func (s *Segment) having(anyOf ...string) (*bitset.BitSet, error) {
	if s.common != "" && slices.Contains(anyOf, s.common) {
		return s.allowed, nil
	}
	rows := &bitset.BitSet{}
	for _, facet := range anyOf {
		data, err := s.Source.Get(facetKey(s.Prefix, facet))
		if err != nil {
			return nil, err
		} else if data == nil {
			continue
		}
		stored := roaring.New()
		if _, err := stored.FromBuffer(data); err != nil {
			return nil, errors.Join(ErrCorrupt, err)
		}
		if rows.Len() == 0 {
			rows = stored.ToBitSet()
		} else {
			rows.InPlaceUnion(stored.ToBitSet())
		}
	}
	if s.allowed != nil {
		rows.InPlaceIntersection(s.allowed)
	}
	return rows, nil
}

// HasFacet reports whether any document has a facet that begins with prefix.
func (s *Segment) HasFacet(prefix string) (found bool, err error) {
	start := facetKey(s.Prefix, prefix)
	err = s.Source.Scan(start, start, func([]byte) bool { found = true; return false })
	return found, err
}

// Require filters out the documents that have none of the facets.
func (s *Segment) Require(anyOf ...string) (err error) {
	if s.allowed, err = s.having(anyOf...); len(anyOf) == 1 {
		s.common = anyOf[0]
	}
	return err
}

// Between filters out the documents before since or not before until. Either may be zero.
func (s *Segment) Between(since, until time.Time) error {
	inside := func(second int64) bool {
		return (since.IsZero() || second >= since.Unix()) && (until.IsZero() || second < until.Unix())
	}
	if s.Empty() || inside(s.First) && inside(s.Last) {
		return nil
	}
	rows := bitset.New(uint(s.Rows))
	var err error
	if (since.IsZero() || s.Last >= since.Unix()) && (until.IsZero() || s.First < until.Unix()) {
		err = s.Allowed(0, s.Rows, func(n int, row Row) {
			if inside(int64(row.Time)) {
				rows.Set(uint(n))
			}
		})
	}
	s.allowed = rows
	return err
}
