package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"shellmem/internal/home"
	"shellmem/internal/session"
	"shellmem/internal/testhome"
)

func ownWord(n int) string { return fmt.Sprintf("%05xqzcanary", n*7919%(1<<20)) }

// packedStore has one table, large enough to be patched. Each record has a word of its own.
func packedStore(t *testing.T, h *home.Home) (all []session.Record, table string) {
	all = records(0, 600)
	for i := range all {
		all[i].Output = ownWord(i) + " " + noise(i, []int{10, 1000, 20_000}[i%7%3])
	}
	put(t, h, all...)
	must(t, locate(h).repack(filesLock(h), (*repacker).fold))
	return all, locate(h).path(testhome.Must(locate(h).files())[0].Name())
}

func mustHoldOnly(t *testing.T, h *home.Home, kept, gone []session.Record) {
	t.Helper()
	if !reflect.DeepEqual(list(t, h, Query{Output: true}), kept) {
		t.Fatal("a View reads other records")
	}
	must(t, errors.Join(locate(h).verify(), Update(h, func(w *Writer) error {
		if !reflect.DeepEqual(collect(t, w.Records(Query{Output: true})), kept) {
			t.Error("Badger reads other records")
		}
		return nil
	})))
	left := everything(t, h)
	for _, r := range gone {
		if strings.Contains(left, strings.Fields(r.Output)[0][2:]) || strings.Contains(left, string(compress([]byte(r.Output)))) {
			t.Fatalf("the bytes of %s are left", r.ID)
		}
	}
}

func removing(gone []session.Record) func(*Writer) error {
	return func(w *Writer) error {
		var ids []session.ID
		for _, r := range gone {
			ids = append(ids, r.ID)
		}
		return w.Remove(ids)
	}
}

func TestAPurgePatchesATableAgainAndAgain(t *testing.T) {
	h, random := testhome.New(t).Home(), rand.New(rand.NewPCG(1, 1))
	kept, table := packedStore(t, h)
	before := testhome.Must(os.Stat(table))
	for round := range 8 {
		n := 1 + random.IntN(9)
		at := []int{0, len(kept) - n, random.IntN(len(kept) - n)}[min(round, 2)]
		gone := slices.Clone(kept[at : at+n])
		must(t, Purge(h, FromRecords, removing(gone)))
		kept = slices.Delete(kept, at, at+n)
		if now, _ := os.Stat(table); round < 3 && !os.SameFile(before, now) {
			t.Fatalf("round %d copied the table", round)
		}
		mustHoldOnly(t, h, kept, gone)
	}
	must(t, locate(h).repack(filesLock(h), (*repacker).fold))
	mustHoldOnly(t, h, kept, nil)
}

func TestAPurgeIsFinishedAfterACrashAtAnyStep(t *testing.T) {
	for crash := range 6 {
		h := testhome.New(t).Home()
		all, table := packedStore(t, h)
		dir := locate(h)
		testhome.Must(updateFolder(dir, hurried, 1<<40, func(w *Writer) error {
			w.meta.Remnants = true
			return removing(all[300:302])(w)
		}))
		r := &repacker{next: dir.next(), made: manifest{}}
		for _, step := range []func() error{
			func() error { return r.fill(dir, func(r *repacker) error { return r.weed(false) }) },
			func() error { return os.Rename(string(dir), string(dir.previous())) },
			func() error { return os.Rename(string(dir.next()), string(dir)) },
			func() error { // a write that is torn
				torn := r.patches[0]
				torn.size, torn.data = 100, nil
				return overwrite(table, []patch{torn})
			},
			dir.finishSwap,
		}[:crash] {
			must(t, step())
		}
		must(t, Update(h, func(*Writer) error { return nil }))
		mustHoldOnly(t, h, slices.Concat(all[:300], all[302:]), all[300:302])
	}
}

func TestATableThatABackupLinksToIsNotPatched(t *testing.T) {
	user := testhome.New(t)
	all, table := packedStore(t, user.Home())
	must(t, os.Link(table, user.Path("backup")))
	before := user.Read("backup")
	must(t, Purge(user.Home(), FromRecords, removing(all[:1])))
	if mustHoldOnly(t, user.Home(), all[1:], all[:1]); user.Read("backup") != before {
		t.Error("the backup has changed")
	}
}

func TestAStoreKeepsItsFormatUntilARemoval(t *testing.T) {
	const format = ".local/share/shellmem/store/" + formatFile
	user := testhome.New(t)
	h := user.Home()
	put(t, h, record(0))
	user.Write(format, "1\n")
	all, _ := packedStore(t, h)
	saved := user.Read(format)
	must(t, Purge(h, FromRecords, removing(all[:1])))
	if mustHoldOnly(t, h, all[1:], all[:1]); saved != "1\n" || user.Read(format) != "2\n" {
		t.Errorf("the format was %q after a save, and %q after a removal", saved, user.Read(format))
	}
}
