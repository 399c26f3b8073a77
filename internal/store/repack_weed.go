package store

import (
	"maps"
	"slices"

	"github.com/dgraph-io/badger/v4/y"
)

// A weeder knows the latest version of each key that the loose tables have.
// Whatever replaces or removes a key is in one of those.
type weeder struct {
	*repacker
	latest  map[string]version
	changed []string // its keys and the meta's, in order
	weedy   map[*tableFile]bool
	spared  tables // left as they are, so that their keys must stay marked as removed
}

// weed changes only the tables that hold something replaced or removed.
func (r *repacker) weed(sparePacked bool) error {
	w := weeder{repacker: r, latest: map[string]version{}, weedy: map[*tableFile]bool{}}
	if sparePacked {
		w.spared = r.packed
	}
	for _, file := range r.loose {
		if err := file.each(w.survey); err != nil {
			return err
		}
	}
	w.changed = slices.Sorted(maps.Keys(w.latest))
	if _, loose := w.latest[string(rune(keyMeta))]; !loose {
		w.changed = append(w.changed, string(rune(keyMeta)))
	}
	for _, file := range r.packed {
		if sparePacked {
			break
		} else if weedy, err := file.holdsAny(w.changed); err != nil {
			return err
		} else if weedy {
			w.weedy[file] = true
		}
	}
	for _, file := range slices.Concat(r.packed, r.loose) {
		if err := w.weedTable(file); err != nil {
			return err
		}
	}
	return nil
}

func (w *weeder) weedTable(file *tableFile) (err error) {
	var patches []patch
	if w.weedy[file] {
		if patches, err = file.patches(w.changed, w.fate); err != nil {
			return err
		}
	}
	if w.weedy[file] && patches == nil || !w.link(file) {
		return w.rewrite(file)
	}
	w.patches = append(w.patches, patches...)
	return nil
}

func (w *weeder) survey(key []byte, v version) error {
	older, seen := w.latest[string(key)]
	if v.after(older) {
		w.latest[string(key)] = v
	} else {
		older = v
	}
	if seen {
		w.weedy[older.file] = true
	}
	fate, err := w.fate(key, v)
	if fate != kept {
		w.weedy[v.file] = true
	}
	return err
}

// fate is what becomes of an entry of a table.
type fate int

const (
	kept fate = iota
	dropped
	revalued
)

func (w *weeder) fate(key []byte, v version) (fate, error) {
	if last, ok := w.latest[string(key)]; ok && last.after(v) {
		return dropped, nil
	} else if v.Meta&flagRemoved != 0 {
		if hidden, err := w.spared.Get(key); hidden == nil {
			return dropped, err
		}
	} else if v.Meta&flagInLog != 0 || key[0] == keyMeta {
		return revalued, nil
	}
	return kept, nil
}

func (w *weeder) rewrite(file *tableFile) error {
	var pairs []pair
	err := file.each(func(key []byte, v version) error {
		if fate, err := w.fate(key, v); fate == dropped {
			return err
		}
		value, err := v.value()
		pairs = append(pairs, w.pair(key, v.Version, value))
		return err
	})
	if err == nil {
		w.write(file.id, w.levels[file.id], pairs)
	}
	return err
}

// each visits every version of every key.
func (f *tableFile) each(visit func(key []byte, v version) error) error {
	it, err := f.seek(nil, false)
	for ; err == nil && !it.ended; it.next() {
		err = visit(y.ParseKey(it.Key()), it.version())
	}
	if err != nil {
		return err
	}
	return it.err
}

// holdsAny takes keys in order, and passes at once over those that fall between two of the table's.
func (f *tableFile) holdsAny(keys []string) (bool, error) {
	for len(keys) > 0 {
		it, err := f.seek([]byte(keys[0]), false)
		if it == nil || err != nil {
			return false, err
		}
		next, found := slices.BinarySearch(keys, string(y.ParseKey(it.Key())))
		if keys = keys[next:]; found {
			return true, nil
		}
	}
	return false, nil
}
