package index

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"
)

// vacant is the reference in a row whose document was removed. Nothing else
// names that row, though it may lie between two others of its group.
const vacant = math.MaxUint32

// Remove takes out all that the segment knows of the documents that gone
// selects, and changes only the keys that knew of them. It goes by the rows and
// not by the text, which an earlier version may have cut into other words. The
// other rows keep their numbers, and the average lengths stay as they were.
func (s *Segment) Remove(gone func(ref uint32) bool, e Editor) (Info, error) {
	r := removal{Editor: e, prefix: s.Prefix, info: s.Info, gone: roaring.New(), shrunk: map[uint32]extent{}}
	if err := r.vacate(gone); err != nil || r.gone.IsEmpty() {
		return r.info, err
	}
	if err := r.groups(); err != nil {
		return r.info, err
	}
	return r.info, errors.Join(r.terms(), r.facets())
}

type removal struct {
	Editor
	prefix []byte
	info   Info
	mu     sync.Mutex // for a change to the fields
	rows   []byte
	gone   *roaring.Bitmap
	shrunk map[uint32]extent // by the row that a group began with
	// touched has the rows whose postings may change, and ends with the last of them.
	touched []bool
}

// extent is the rows of a group, of which the first and the last are not vacant.
type extent struct{ first, rows uint32 }

func (r *removal) isVacant(row uint32) bool { return decodeRow(r.rows[row*rowSize:]).Ref == vacant }

func (r *removal) touch(first, end uint32) {
	r.touched = append(r.touched, make([]bool, max(0, int(end)-len(r.touched)))...)
	for row := first; row < end; row++ {
		r.touched[row] = true
	}
}

func (r *removal) vacate(gone func(ref uint32) bool) error {
	r.rows = make([]byte, 0, r.info.Rows*rowSize)
	err := r.Walk(key(r.prefix, keyRows, ""), func(_, chunk []byte) bool {
		r.rows = append(r.rows, chunk...)
		return true
	})
	if err != nil || len(r.rows) != r.info.Rows*rowSize {
		return cmp.Or(err, ErrCorrupt)
	}
	for row := range uint32(r.info.Rows) {
		if gone(decodeRow(r.rows[row*rowSize:]).Ref) {
			Row{Ref: vacant}.append(r.rows[:row*rowSize])
			r.gone.Add(row)
			r.touch(row, row+1)
			r.info.Vacant++
		}
	}
	first := uint64(0)
	for chunk := range slices.Chunk(r.rows, rowsPerChunk*rowSize) {
		if r.gone.IntersectsWithInterval(first, first+rowsPerChunk) {
			err = errors.Join(err, r.Sink(chunkKey(r.prefix, int(first/rowsPerChunk)), chunk))
		}
		first += rowsPerChunk
	}
	return err
}

func (r *removal) groups() error {
	prose := r.gone.GetCardinality() // each is a group with no name
	least, greatest := uint64(r.gone.Minimum()), uint64(r.gone.Maximum())
	err := r.EditPages(key(r.prefix, keyGroups, ""), func(_, entry []byte) ([]byte, error) {
		in := Decoder{Data: entry}
		old := extent{uint32(in.Uint()), uint32(in.Uint())}
		end := uint64(old.first) + uint64(old.rows)
		if in.Err != nil || end > uint64(r.info.Rows) {
			return nil, ErrCorrupt
		} else if end <= least || uint64(old.first) > greatest || !r.gone.IntersectsWithInterval(uint64(old.first), end) {
			return entry, nil
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		prose -= r.gone.CardinalityInRange(uint64(old.first), end)
		now := old
		for now.rows > 0 && r.isVacant(now.first) {
			now = extent{now.first + 1, now.rows - 1}
		}
		for now.rows > 0 && r.isVacant(now.first+now.rows-1) {
			now.rows--
		}
		if r.shrunk[old.first] = now; now.first != old.first {
			r.touch(old.first, uint32(end)) // each body says how far its head is
		} else if now != old {
			r.touch(old.first, old.first+1)
		}
		if now.rows == 0 {
			r.info.Groups--
			return nil, nil
		}
		return appendGroup(nil, int(now.first), int(now.rows), r.rows), nil
	})
	r.info.Groups -= int(prose)
	return err
}

func (r *removal) terms() error {
	long, lost := key(r.prefix, keyPostings, ""), map[string]uint64{}
	err := r.Edit(long, func(key, list []byte) ([]byte, error) {
		list, groups, err := r.postings(list)
		if groups > 0 {
			r.mu.Lock()
			defer r.mu.Unlock()
			lost[string(key[len(long):])] = groups
		}
		return list, err
	})
	if err != nil {
		return err
	}
	return r.EditPages(key(r.prefix, keyTerms, ""), func(name, entry []byte) (_ []byte, err error) {
		in := Decoder{Data: entry}
		groups, list, fewer := in.Uint(), in.Data, uint64(0)
		if len(list) == 0 {
			fewer = lost[string(name)]
		} else {
			list, fewer, err = r.postings(list)
		}
		if err != nil || fewer >= groups {
			return nil, err
		} else if fewer == 0 && bytes.Equal(list, in.Data) {
			return entry, nil
		}
		return append(binary.AppendUvarint(nil, groups-fewer), list...), nil
	})
}

// firstTouched finds the first posting in a row that is touched. It returns where
// the one before begins, if there is one, and the row that its gap counts from.
func (r *removal) firstTouched(list []byte) (start int, from uint32, found bool) {
	touched := r.touched
	for at, row := 0, uint32(0); at < len(list); {
		gap, size := skimPosting(list[at:])
		if int(row+gap) >= len(touched) {
			break
		} else if touched[row+gap] {
			return start, from, true
		}
		start, from, at, row = at, row, at+size, row+gap
	}
	return 0, 0, false
}

// skimPosting reads only a posting's gap and size. A removal meets every posting
// of its segment, so like [cursor.pourUsual] it takes no branch on their sizes.
func skimPosting(list []byte) (gap uint32, size int) {
	if len(list) >= 8 {
		word := binary.LittleEndian.Uint64(list)
		ends := ^word & 0x8080808080808080 // of varints, as the frequency and the length are too
		first := word & (ends ^ (ends - 1))
		ends &= ends - 1
		ends &= ends - word&hasFrequency
		if ends &= ends - word/hasSpan&1; ends != 0 && first < 1<<32 {
			return uint32(first&0x7f|first>>1&(0x7f<<7)|first>>2&(0x7f<<14)|first>>3&(0x7f<<21)) >> gapShift, bits.TrailingZeros64(ends)/8 + 1
		}
	}
	in := Decoder{Data: list}
	gap = readPosting(&in).gap
	return gap, len(list) - len(in.Data)
}

// postings returns what stays of a list, which is nil if nothing does, and how many groups it loses.
func (r *removal) postings(old []byte) (list []byte, lost uint64, err error) {
	start, row, found := r.firstTouched(old)
	if !found {
		return old, 0, nil
	} else if start > 0 {
		list = append(make([]byte, 0, len(old)), old[:start]...)
	}
	const none = math.MaxUint32
	written, lastGroup, lastKept := row, uint32(none), uint32(none)
	in := Decoder{Data: old[start:]}
	for len(in.Data) > 0 {
		p := readPosting(&in)
		row += p.gap
		group, place, stays := row, row, true
		if p.field == fieldBody {
			group -= p.span
		}
		if int(row) < len(r.touched) && r.touched[row] {
			switch now, shrunk := r.shrunk[group]; {
			case !shrunk:
				stays = false // prose
			case p.field == fieldBody:
				stays, p.span = !r.isVacant(row), row-now.first
			default:
				stays, place, p.span = now.rows > 0, now.first, now.rows-1
			}
		}
		if group != lastGroup {
			lost, lastGroup = lost+1, group
		}
		if !stays {
			continue
		} else if group != lastKept {
			lost, lastKept = lost-1, group
		}
		p.gap, written = place-written, place
		if list = p.append(list); int(row) >= len(r.touched) {
			return append(list, in.Data...), lost, in.Err // the distances do not change from here on
		}
	}
	return list, lost, in.Err
}

func (r *removal) facets() error {
	return r.Edit(key(r.prefix, keyFacet, ""), func(_, data []byte) ([]byte, error) {
		rows := roaring.New()
		if _, err := rows.FromBuffer(data); err != nil {
			return nil, errors.Join(ErrCorrupt, err)
		} else if !rows.Intersects(r.gone) {
			return data, nil
		}
		if rows = roaring.AndNot(rows, r.gone); rows.IsEmpty() {
			return nil, nil
		}
		rows.RunOptimize()
		return rows.ToBytes()
	})
}
