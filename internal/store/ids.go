package store

import (
	"fmt"
	"hash/maphash"
	"slices"
	"time"

	"shellmem/internal/index"
	"shellmem/internal/session"
)

// Has reports whether a record has exactly this ID. One that started before since may be missed.
func (r *Reader) Has(id session.ID, since time.Time) (bool, error) {
	_, ok, err := r.number(id, func(s segment) bool { return s.Last >= since.Unix() })
	return ok, err
}

// number asks only the segments that are likely, or with nil all.
func (r *Reader) number(id session.ID, likely func(segment) bool) (n uint32, ok bool, err error) {
	if r.writer != nil {
		if n, ok, sure, err := r.writer.recall(id); sure || err != nil {
			return n, ok, err
		}
	}
	for i := len(r.meta.Segments) - 1; i >= 0 && !ok && err == nil; i-- {
		if likely != nil && !likely(r.meta.Segments[i]) {
			continue
		}
		err = r.scanIDs(r.meta.Segments[i], string(id), func(name []byte, number uint32) bool {
			n, ok = number, string(name) == string(id)
			return false
		})
	}
	return n, ok, err
}

// keysOf is where to read a segment. It never changes, so even a writer can go
// straight to the tables for one that it found there, at a tenth of the cost.
func (r *Reader) keysOf(s segment) database {
	if w := r.writer; w != nil && w.before != nil && s.ID < w.firstSegment {
		return database{w.before}
	}
	return r.data
}

func (r *Reader) scanIDs(s segment, prefix string, yield func(id []byte, n uint32) bool) error {
	return index.ScanPages(r.keysOf(s), s.key(keyIDs), prefix, func(id, value []byte) bool {
		return yield(id, s.From+uint32((&index.Decoder{Data: value}).Uint()))
	})
}

// Record returns, with its output, the record whose ID is or begins with prefix.
func (r *Reader) Record(prefix string) (session.Record, error) {
	if err := r.catchUp(); err != nil {
		return session.Record{}, err
	}
	var match prefixMatch[uint32]
	for _, s := range slices.Backward(r.meta.Segments) {
		if err := r.scanIDs(s, prefix, func(id []byte, n uint32) bool { return match.add(len(id) == len(prefix), n) }); err != nil {
			return session.Record{}, err
		} else if match.exact {
			break
		}
	}
	if err := match.err("command", prefix); err != nil {
		return session.Record{}, err
	}
	e, err := r.entry(match.value, true)
	return e.Record, err
}

// SessionID returns the session whose ID is or begins with prefix.
func (r *Reader) SessionID(prefix string) (session.ID, error) {
	var match prefixMatch[session.ID]
	start := textKey(keySession, prefix)
	err := r.data.walk(start, start, false, func(key, _ []byte) bool { return match.add(len(key) == len(start), session.ID(key[1:])) })
	if err != nil {
		return "", err
	}
	return match.value, match.err("session", prefix)
}

// prefixMatch resolves an ID that may be shortened. A whole ID always wins.
type prefixMatch[T any] struct {
	value T
	count int
	exact bool
}

func (m *prefixMatch[T]) add(exact bool, value T) (more bool) {
	if !m.exact {
		m.value, m.exact, m.count = value, exact, m.count+1
	}
	return !m.exact && m.count < 2
}

func (m *prefixMatch[T]) err(noun, prefix string) error {
	switch {
	case m.count == 0 || prefix == "":
		return fmt.Errorf("%s %q: %w", noun, prefix, ErrNotFound)
	case m.count > 1 && !m.exact:
		return fmt.Errorf("%s %q: %w", noun, prefix, ErrAmbiguous)
	}
	return nil
}

// idCache finds the number of a record faster than the segments can.
type idCache struct {
	numbers  map[uint64]uint32
	seed     maphash.Seed
	lookups  int
	complete bool
}

func (c *idCache) add(id session.ID, n uint32) {
	if c.numbers == nil {
		c.numbers, c.seed = map[uint64]uint32{}, maphash.MakeSeed()
	}
	c.numbers[maphash.String(c.seed, string(id))] = n
}

// recall answers from memory if it can. For an import it loads every ID.
func (w *Writer) recall(id session.ID) (n uint32, ok, sure bool, err error) {
	c := &w.ids
	if c.lookups++; !c.complete && c.lookups > int(w.meta.Records/256) {
		for _, s := range w.meta.Segments {
			if err := w.scanIDs(s, "", func(id []byte, n uint32) bool { c.add(session.ID(id), n); return true }); err != nil {
				return 0, false, false, err
			}
		}
		c.complete = true
	}
	if c.numbers != nil {
		n, ok = c.numbers[maphash.String(c.seed, string(id))]
	}
	return n, ok, ok || c.complete, nil
}
