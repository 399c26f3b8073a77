package store

import (
	"cmp"
	"maps"
	"slices"

	"shellmem/internal/index"
	"shellmem/internal/session"
)

// Part is one segment of the index, for the length of a [View].
type Part struct {
	*index.Segment
	Shelf string // empty for records
	id    uint32
}

// Parts returns the whole index: the shelves, then the records, latest first.
func (r *Reader) Parts() []Part {
	var parts []Part
	add := func(shelf string, segments []segment) {
		from := len(parts)
		for _, s := range slices.Backward(segments) {
			source := r.data
			if all, ok := source.keyValues.(tables); ok {
				source.keyValues = all.spanning(s.prefix())
			}
			parts = append(parts, Part{&index.Segment{Info: s.Info, Source: source, Prefix: s.prefix()}, shelf, s.ID})
		}
		slices.SortStableFunc(parts[from:], func(a, b Part) int { return cmp.Compare(b.Last, a.Last) })
	}
	for _, name := range slices.Sorted(maps.Keys(r.meta.Shelves)) {
		add(name, r.meta.Shelves[name].Segments)
	}
	add("", r.meta.Segments)
	return parts
}

// Ref returns what the rows of a record refer to it by, if it is stored.
func (r *Reader) Ref(id session.ID) (ref uint32, ok bool, err error) {
	return r.number(id, nil)
}

// RecordAt returns the record that a row of the index refers to. Its ID is
// empty if it has been removed.
func (r *Reader) RecordAt(ref uint32, output bool) (session.Record, error) {
	e, err := r.entry(ref, output)
	return e.Record, err
}

// PassageAt returns the passage that a row of a shelf's part refers to.
func (r *Reader) PassageAt(part Part, ref uint32) (Passage, error) {
	return new(passageReader).read(r.data, part.id, ref)
}
