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
	latest map[string]version
	weedy  map[*tableFile]bool
	spared tables // left as they are, so that their keys must stay marked as removed
}

// weed rewrites only the tables that hold something replaced or removed, each in its place.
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
	if !sparePacked {
		changed := append(slices.Sorted(maps.Keys(w.latest)), string(rune(keyMeta)))
		for _, file := range r.packed {
			var err error
			if w.weedy[file], err = file.holdsAny(changed); err != nil {
				return err
			}
		}
	}
	for _, file := range slices.Concat(r.packed, r.loose) {
		if w.weedy[file] || !r.link(file) {
			if err := w.rewrite(file); err != nil {
				return err
			}
		}
	}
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
	needed, err := w.needs(key, v)
	if !needed || v.Meta&flagInLog != 0 || key[0] == keyMeta {
		w.weedy[v.file] = true
	}
	return err
}

// needs reports whether a key's latest version must stay.
func (w *weeder) needs(key []byte, v version) (bool, error) {
	if v.Meta&flagRemoved == 0 {
		return true, nil
	}
	hidden, err := w.spared.Get(key)
	return hidden != nil, err
}

func (w *weeder) rewrite(file *tableFile) error {
	var kept []pair
	err := file.each(func(key []byte, v version) error {
		if last, ok := w.latest[string(key)]; ok && last.after(v) {
			return nil
		}
		if needed, err := w.needs(key, v); !needed {
			return err
		}
		value, err := v.value()
		kept = append(kept, w.pair(key, v.Version, value))
		return err
	})
	if err == nil {
		w.write(file.id, w.levels[file.id], kept)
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
