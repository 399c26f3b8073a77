package store

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"shellmem/internal/index"
	"shellmem/internal/session"
)

// Each segment lists its records in time order, for each project and for all,
// in pages named after their last moment.
const timelinePage = 512

func (s segment) timelineKey(project session.ProjectID) []byte {
	return append(append(s.key(keyTimeline), project...), 0)
}

func appendMicros(key []byte, micros int64) []byte {
	return binary.BigEndian.AppendUint64(key, uint64(micros)^1<<63)
}

func (s segment) writeTimeline(project session.ProjectID, moments []moment, sink index.Sink) error {
	for page := range slices.Chunk(moments, timelinePage) {
		var buf []byte
		var last moment
		for _, m := range page {
			buf = binary.AppendVarint(binary.AppendVarint(buf, m.micros-last.micros), int64(m.number)-int64(last.number))
			last = m
		}
		if err := sink(binary.BigEndian.AppendUint32(appendMicros(s.timelineKey(project), last.micros), last.number), buf); err != nil {
			return err
		}
	}
	return nil
}

func decodeMoments(page []byte) ([]moment, error) {
	moments := make([]moment, 0, min(timelinePage, len(page)/2))
	var m moment
	in := index.Decoder{Data: page}
	for len(in.Data) > 0 {
		m = moment{m.micros + in.Int(), uint32(int64(m.number) + in.Int())}
		moments = append(moments, m)
	}
	return moments, in.Err
}

// cursor reads one segment's timeline a page at a time.
type cursor struct {
	prefix []byte
	next   []byte   // where to seek, or nil at the end
	page   []moment // in the order of reading
	bound  moment   // the next moment, or before the first page a limit to it
}

func (c *cursor) fill(d database, backward bool) error {
	from := c.next
	c.next = nil
	var readErr error
	err := d.walk(c.prefix, from, backward, func(key, value []byte) bool {
		c.page, readErr = decodeMoments(value)
		if c.next = append(slices.Clone(key), 0); backward {
			c.next = previousKey(key)
			slices.Reverse(c.page)
		}
		return false
	})
	return cmp.Or(err, readErr)
}

// previousKey is the key of the same length that sorts just before key.
func previousKey(key []byte) []byte {
	key = slices.Clone(key)
	for i := len(key) - 1; i >= 0; i-- {
		if key[i]--; key[i] != math.MaxUint8 {
			break
		}
	}
	return key
}

// timeline merges the segments' timelines, reading only the pages it reaches.
func (r *Reader) timeline(q Query, yield func(moment) bool) error {
	if err := r.catchUp(); err != nil {
		return err
	}
	from, to := q.span()
	order := func(a, b *cursor) int { return a.bound.compare(b.bound) }
	if q.Backward {
		order = func(a, b *cursor) int { return b.bound.compare(a.bound) }
	}
	var cursors []*cursor
	for _, s := range r.meta.Segments {
		first, last := s.First*1e6, (s.Last+1)*1e6
		if s.Rows == 0 || last < from || first > to {
			continue
		}
		c := &cursor{prefix: s.timelineKey(q.Project), bound: moment{micros: first}}
		if c.next = appendMicros(s.timelineKey(q.Project), from); q.Backward {
			c.next, c.bound = append(s.timelineKey(q.Project), math.MaxUint8), moment{micros: last}
		}
		cursors = append(cursors, c)
	}
	for len(cursors) > 0 {
		c := slices.MinFunc(cursors, order)
		if len(c.page) > 0 {
			if m := c.page[0]; q.Backward && m.micros < from || !q.Backward && m.micros > to {
				return nil
			} else if from <= m.micros && m.micros <= to && !yield(m) {
				return nil
			}
			c.page = c.page[1:]
		}
		if len(c.page) == 0 {
			if err := c.fill(r.data, q.Backward); err != nil {
				return err
			}
		}
		if len(c.page) == 0 {
			cursors = slices.DeleteFunc(cursors, func(other *cursor) bool { return other == c })
		} else {
			c.bound = c.page[0]
		}
	}
	return nil
}
