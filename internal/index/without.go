package index

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"

	"github.com/RoaringBitmap/roaring/v2"

	"shellmem/internal/parallel"
)

// Walk yields in order the keys with the prefix, and their values.
type Walk func(prefix []byte, yield func(key, value []byte) bool) error

// Without writes under prefix a copy of the segment that knows nothing of the
// documents that gone selects. It renumbers the rows and reads no text, which
// is some twenty times faster than [Build]. The average lengths stay as they were.
// The sink is called from several goroutines.
func (s *Segment) Without(gone func(ref uint32) bool, walk Walk, prefix []byte, sink Sink) (Info, error) {
	c := segmentCopy{from: s, places: make([]uint32, 1, s.Rows+1), info: s.Info}
	var rows []byte
	err := s.Allowed(0, s.Rows, func(n int, row Row) {
		if !gone(row.Ref) {
			rows = row.append(rows)
		} else {
			c.lastGone = uint32(n)
		}
		c.places = append(c.places, uint32(len(rows)/rowSize))
	})
	if err != nil {
		return Info{}, err
	}
	c.info.Rows = len(rows) / rowSize
	rest := parallel.Ahead(func() (Info, error) {
		groups, err := c.groups()
		return c.info, errors.Join(err, c.facets(walk, prefix, sink), writeGroups(groups, rows, prefix, sink), writeRows(rows, prefix, sink))
	})
	termsErr := parallel.Each(math.MaxUint8+1, func(_, first int) error { return c.terms(string([]byte{byte(first)}), prefix, sink) })
	info, err := rest()
	return info, errors.Join(err, termsErr)
}

type segmentCopy struct {
	from *Segment
	info Info
	// places has, for each old row and for the end, how many rows before it
	// stay: the new number of a row that stays.
	places   []uint32
	lastGone uint32
}

// kept counts the rows that stay, from first up to end.
func (c *segmentCopy) kept(first, end uint32) uint32 { return c.places[end] - c.places[first] }

func (c *segmentCopy) groups() (groups []namedGroup, err error) {
	prose := c.info.Rows // each is a group with no name
	err = ScanPages(c.from.Source, key(c.from.Prefix, keyGroups, ""), "", func(name, value []byte) bool {
		in := Decoder{Data: value}
		first := uint32(in.Uint())
		if rows := int(c.kept(first, first+uint32(in.Uint()))); rows > 0 {
			groups, prose = append(groups, namedGroup{string(name), int(c.places[first]), rows}), prose-rows
		}
		return true
	})
	c.info.Groups = len(groups) + prose
	return groups, err
}

// terms copies those that begin with start.
func (c *segmentCopy) terms(start string, prefix []byte, sink Sink) error {
	pages := Pages{Prefix: key(prefix, keyTerms, ""), Sink: sink}
	var list, entry []byte
	var copyErr error
	err := ScanPages(c.from.Source, key(c.from.Prefix, keyTerms, ""), start, func(name, value []byte) bool {
		in := Decoder{Data: value}
		groups := in.Uint()
		if len(in.Data) == 0 {
			in.Data, in.Err = c.from.need(key(c.from.Prefix, keyPostings, string(name)))
		}
		if list, groups = c.postings(list[:0], &in, groups); in.Err != nil || groups == 0 {
			copyErr = in.Err
			return copyErr == nil
		}
		if entry = binary.AppendUvarint(entry[:0], groups); len(list) <= inlinePostings {
			entry = append(entry, list...)
		} else {
			copyErr = sink(key(prefix, keyPostings, string(name)), bytes.Clone(list))
		}
		copyErr = errors.Join(copyErr, pages.Add(string(name), entry))
		return copyErr == nil
	})
	return errors.Join(err, copyErr, pages.Flush())
}

// postings appends those of in that stay. Of the groups that they were in, it returns how many are left.
func (c *segmentCopy) postings(list []byte, in *Decoder, groups uint64) (_ []byte, left uint64) {
	var row, lastPlace uint32
	const none = math.MaxUint32
	lastGroup, lastKept := uint32(none), uint32(none)
	for len(in.Data) > 0 {
		p := readPosting(in)
		row += p.gap
		group, end := row, row+1
		if p.field == fieldBody {
			group -= p.span
		} else {
			end += p.span
		}
		if group > row || int(end) >= len(c.places) {
			in.Err = ErrCorrupt
			break
		}
		if group != lastGroup {
			groups, lastGroup = groups-1, group
		}
		if c.kept(row, end) == 0 {
			continue
		} else if group != lastKept {
			groups, lastKept = groups+1, group
		}
		p.gap, p.span, lastPlace = c.places[row]-lastPlace, c.kept(group, end)-1, c.places[row]
		if list = p.append(list); group > c.lastGone {
			return append(list, in.Data...), groups // the distances do not change from here on
		}
	}
	return list, groups
}

func (c *segmentCopy) facets(walk Walk, prefix []byte, sink Sink) error {
	facets, start := map[string]*roaring.Bitmap{}, key(c.from.Prefix, keyFacet, "")
	var readErr error
	err := walk(start, func(key, value []byte) bool {
		old, rows := roaring.New(), roaring.New()
		if _, err := old.FromBuffer(value); err != nil {
			readErr = errors.Join(ErrCorrupt, err)
			return false
		}
		for row := range roaring.Values(old) {
			if c.kept(row, row+1) > 0 {
				rows.Add(c.places[row])
			}
		}
		if !rows.IsEmpty() {
			facets[string(key[len(start):])] = rows
		}
		return true
	})
	return errors.Join(err, readErr, writeFacets(facets, prefix, sink))
}
