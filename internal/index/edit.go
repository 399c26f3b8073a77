package index

import (
	"bytes"
	"errors"

	"shellmem/internal/parallel"
)

// An Editor changes some of a stored segment's keys.
type Editor struct {
	// Walk yields in order the keys with the prefix, and their values, which must last.
	Walk func(prefix []byte, yield func(key, value []byte) bool) error
	// Sink removes a key whose value is nil. It is called from several goroutines.
	Sink Sink
}

// A Change returns what a value becomes: itself, another, or nil to remove it.
// It is called from several goroutines.
type Change func(name, value []byte) ([]byte, error)

// Edit changes the values of the keys with the prefix.
func (e Editor) Edit(prefix []byte, change Change) error {
	var keys, values [][]byte
	err := e.Walk(prefix, func(key, value []byte) bool {
		keys, values = append(keys, bytes.Clone(key)), append(values, value)
		return true
	})
	if err != nil {
		return err
	}
	return parallel.Each(len(keys), func(_, i int) error {
		value, err := change(keys[i], values[i])
		if err != nil || bytes.Equal(value, values[i]) {
			return err
		}
		return e.Sink(keys[i], value)
	})
}

// Rewrite is for a [Change] of a key that is named after its content. It
// returns what write puts under the key, and stores the rest.
func (e Editor) Rewrite(key []byte, write func(Sink) error) (kept []byte, err error) {
	err = write(func(name, value []byte) error {
		if !bytes.Equal(name, key) {
			return e.Sink(name, value)
		}
		kept = value
		return nil
	})
	return kept, err
}

// EditPages changes the entries written by [Pages]. A page that loses its last
// entry loses that name too.
func (e Editor) EditPages(prefix []byte, change Change) error {
	return e.Edit(prefix, func(key, page []byte) ([]byte, error) {
		changes := map[int][]byte{}
		err := eachEntry(page, func(n int, name, old []byte) error {
			value, err := change(name, old)
			if !bytes.Equal(value, old) {
				changes[n] = value
			}
			return err
		})
		if err != nil || len(changes) == 0 {
			return page, err
		}
		return e.Rewrite(key, func(sink Sink) error {
			pages := Pages{Prefix: prefix, Sink: sink}
			err := eachEntry(page, func(n int, name, value []byte) error {
				if changed, ok := changes[n]; ok {
					value = changed
				}
				if value == nil {
					return nil
				}
				return pages.Add(string(name), value)
			})
			return errors.Join(err, pages.Flush())
		})
	})
}

func eachEntry(page []byte, visit func(n int, name, value []byte) error) error {
	name := make([]byte, 0, 64)
	for n, in := 0, (Decoder{Data: page}); len(in.Data) > 0; n++ {
		shared, own, value := in.Uint(), in.Bytes(), in.Bytes()
		if name = append(name[:min(shared, uint64(len(name)))], own...); in.Err != nil {
			return in.Err
		} else if err := visit(n, name, value); err != nil {
			return err
		}
	}
	return nil
}
