package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/badger/v4/y"
	"pgregory.net/rapid"
)

// builtTable has Badger lay out pairs in blocks of a few each.
func builtTable(pairs []pair) []byte {
	builder := table.NewTableBuilder(table.Options{TableSize: 1 << 12, BlockSize: 128})
	defer builder.Close()
	for _, p := range pairs {
		builder.Add(p.key, y.ValueStruct{Value: p.value}, 0)
	}
	return builder.Finish()
}

// readFrom returns every version from a key on, and what it should have been.
func readFrom(dir folder, data []byte, pairs []pair, from []byte, backward bool) (got, want []string, err error) {
	for _, p := range pairs {
		if order := bytes.Compare(y.ParseKey(p.key), from); len(from) == 0 || order == 0 || order < 0 == backward {
			want = append(want, string(p.key)+string(p.value))
		}
	}
	if backward {
		slices.Reverse(want)
	}
	f := &tableFile{dir: dir, id: 1}
	defer os.Remove(dir.path(f.name()))
	defer f.close()
	if err := os.WriteFile(dir.path(f.name()), data, 0o600); err != nil {
		return nil, nil, err
	}
	it, err := f.seek(from, backward)
	if it == nil {
		return nil, want, err
	}
	for ; !it.ended; it.next() {
		got = append(got, string(it.Key())+string(it.version().Value))
	}
	return got, want, it.err
}

func TestTablesReadAsBadgerWroteThem(t *testing.T) {
	dir := folder(t.TempDir())
	rapid.Check(t, func(t *rapid.T) {
		var pairs []pair
		for _, key := range slices.Sorted(slices.Values(rapid.SliceOfNDistinct(rapid.StringMatching("[abc]{1,4}"), 1, 30, rapid.ID).Draw(t, "keys"))) {
			for version := rapid.Uint64Range(1, 3).Draw(t, "versions"); version > 0; version-- {
				pairs = append(pairs, pair{y.KeyWithTs([]byte(key), version), bytes.Repeat([]byte(key), rapid.IntRange(1, 60).Draw(t, "size"))})
			}
		}
		from := []byte(rapid.StringMatching("[abc]{0,4}").Draw(t, "from"))
		if got, want, err := readFrom(dir, builtTable(pairs), pairs, from, rapid.Bool().Draw(t, "backward")); err != nil || !slices.Equal(got, want) {
			t.Fatalf("read %q, %v; want %q", got, err, want)
		}
	})
}

func TestNoChangedByteOfATableGivesAWrongAnswer(t *testing.T) {
	var pairs []pair
	for n := range 12 {
		pairs = append(pairs, pair{y.KeyWithTs(fmt.Appendf(nil, "key%02d", 2*n), 1), bytes.Repeat([]byte{'v'}, 30)})
	}
	dir, whole := folder(t.TempDir()), builtTable(pairs)
	for at := range whole {
		for i, flip := range []byte{0x01, 0x04, 0x80} {
			data := bytes.Clone(whole)
			data[at] ^= flip
			got, want, err := readFrom(dir, data, pairs, fmt.Appendf(nil, "key%02d", (at+7*i)%24), (at+i)%2 == 0)
			if !errors.Is(err, errUnreadable) && (err != nil || !slices.Equal(got, want)) {
				t.Fatalf("with byte %d changed by %#x: read %q, %v; want %q", at, flip, got, err, want)
			}
		}
	}
}
