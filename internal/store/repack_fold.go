package store

import (
	"bytes"
	"maps"
	"slices"

	"github.com/dgraph-io/badger/v4/y"
)

const (
	packedVersion = 1
	// Forgetting rewrites whole tables, and every write opens them all.
	packedTable = 12 << 20
)

// fold merges the loose tables into the packed ones that they overlap.
func (r *repacker) fold() error {
	r.meta.Loose, r.meta.Unpacked = 0, new(r.meta.Records)
	slices.SortFunc(r.packed, func(a, b *tableFile) int { return y.CompareKeys(a.opened.Smallest(), b.opened.Smallest()) })
	merged := slices.Clone(r.loose)
	for _, file := range r.packed {
		if overlaps, err := r.loose.overlap(file); err != nil {
			return err
		} else if overlaps || !r.link(file) {
			merged = append(merged, file)
		}
	}
	var needed int64
	for _, file := range merged {
		needed += file.opened.Size()
	}
	if err := r.next.needRoom(needed); err != nil {
		return err // rather than fill the disk to find out
	}
	out := tableCutter{repacker: r, id: slices.Max(slices.Collect(maps.Keys(r.levels)))}
	ahead := r.linked
	err := merged.walk(nil, nil, false, func(key, value []byte) bool {
		// A new table must not reach across one that stays.
		for ; len(ahead) > 0 && bytes.Compare(y.ParseKey(ahead[0].opened.Smallest()), key) < 0; ahead = ahead[1:] {
			out.cut(len(out.pending))
		}
		out.add(r.pair(key, packedVersion, value))
		return true
	})
	out.cut(len(out.pending))
	return err
}

// overlap reports whether any of the tables has a key within the range of another, which is open.
func (all tables) overlap(other *tableFile) (bool, error) {
	for _, file := range all {
		it, err := file.seek(y.ParseKey(other.opened.Smallest()), false)
		if err != nil || it != nil && bytes.Compare(y.ParseKey(it.Key()), y.ParseKey(other.opened.Biggest())) <= 0 {
			return true, err
		}
	}
	return false, nil
}

// tableCutter cuts a table off only when half of another is left, so that one
// which grows a little sheds no crumbs.
type tableCutter struct {
	*repacker
	id      uint64 // the last that was used
	pending []pair
	bytes   int
	full    int // how many of pending fill a table
}

func (c *tableCutter) add(p pair) {
	if c.pending, c.bytes = append(c.pending, p), c.bytes+p.size(); c.bytes-p.size() < packedTable {
		c.full = len(c.pending)
	} else if c.bytes > packedTable*3/2 {
		c.cut(c.full)
	}
}

func (c *tableCutter) cut(n int) {
	c.id++
	c.write(c.id, lastLevel, c.pending[:n])
	rest := c.pending[n:]
	c.pending, c.bytes = nil, 0
	for _, p := range rest {
		c.add(p)
	}
}
