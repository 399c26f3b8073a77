package store

import (
	"bytes"
	"slices"

	"github.com/dgraph-io/badger/v4/y"
)

// tables reads a database that nobody is writing, straight from its files.
// Opening Badger would map and check the index of every table, and sync the
// folder twice, where a read mostly needs two or three. Values point into the
// mapped files: they are read-only, and last until close.
type tables []*tableFile

func (all tables) close() {
	for _, f := range all {
		f.close()
	}
}

// spanning returns those that may hold keys with a prefix, to spare each look-up the others.
func (all tables) spanning(prefix []byte) (some tables) {
	for _, f := range all {
		if f.span.mayHold(prefix) {
			some = append(some, f)
		}
	}
	return some
}

// Get implements index.Source.
func (all tables) Get(key []byte) ([]byte, error) {
	var latest version
	for _, f := range all {
		if v, err := f.latest(key); err != nil {
			return nil, err
		} else if v.file != nil && v.after(latest) {
			latest = v
		}
	}
	return latest.value()
}

func (all tables) walk(prefix, from []byte, backward bool, yield func(key, value []byte) bool) error {
	if len(from) == 0 {
		from = prefix
	}
	var open []*tableIterator
	for _, f := range all {
		if !f.mayHold(prefix) {
			continue
		}
		if it, err := f.seek(from, backward); err != nil {
			return err
		} else if it != nil {
			open = append(open, it)
		}
	}
	finished := func(it *tableIterator) bool { return it.ended || !bytes.HasPrefix(y.ParseKey(it.Key()), prefix) }
	order := func(a, b *tableIterator) int {
		if backward {
			a, b = b, a
		}
		return y.CompareKeys(a.Key(), b.Key())
	}
	key := make([]byte, 0, 64)
	at := func(it *tableIterator) bool { return !it.ended && bytes.Equal(y.ParseKey(it.Key()), key) }
	for open = slices.DeleteFunc(open, finished); len(open) > 0; open = slices.DeleteFunc(open, finished) {
		key = append(key[:0], y.ParseKey(slices.MinFunc(open, order).Key())...)
		var latest version
		// Forward, a key's latest version is its first, and the walk may end before the next block is read.
		for _, it := range open {
			for at(it) {
				if v := it.version(); v.after(latest) {
					latest = v
				}
				if !backward {
					break
				} else if it.next(); it.err != nil {
					return it.err
				}
			}
		}
		if value, err := latest.value(); err != nil || value != nil && !yield(key, value) {
			return err
		}
		for _, it := range open {
			for at(it) {
				if it.next(); it.err != nil {
					return it.err
				}
			}
		}
	}
	return nil
}
