package store

import (
	"slices"

	"shellmem/internal/parallel"
	"shellmem/internal/session"
)

// A Sieve finds records by going through every one, with its output. A segment
// never changes, so when it is used again it reads only those that are new.
type Sieve struct {
	// Holds is called from several goroutines.
	Holds func(*session.Record) bool

	found map[segment][]uint32
}

// Sift yields, without their output, the records that the sieve holds.
func (r *Reader) Sift(s *Sieve, yield func(session.Record)) error {
	if s.found == nil {
		s.found = map[segment][]uint32{}
	}
	for _, seg := range r.meta.Segments {
		if _, done := s.found[seg]; !done {
			numbers, err := r.sift(seg, s.Holds)
			if err != nil {
				return err
			}
			s.found[seg] = numbers
		}
		for _, n := range s.found[seg] {
			e, err := r.entry(n, false)
			if err != nil {
				return err
			}
			yield(e.Record)
		}
	}
	return nil
}

func (r *Reader) sift(s segment, holds func(*session.Record) bool) ([]uint32, error) {
	const share = 16 * blockRecords
	found := make([][]uint32, (s.To-s.From+share-1)/share)
	err := parallel.Each(len(found), func(_, i int) error {
		from := s.From + uint32(i)*share
		return r.each(from, min(from+share, s.To), true, func(n uint32, record *session.Record) bool {
			if record.ID != "" && holds(record) {
				found[i] = append(found[i], n)
			}
			return true
		})
	})
	return slices.Concat(found...), err
}
