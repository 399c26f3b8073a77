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
	"time"

	"shellmem/internal/session"
	"shellmem/internal/testhome"
	"shellmem/internal/testterm"
)

// noise does not compress, and is one word to the index.
func noise(seed, size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(data)
	for i := range data {
		data[i] = "!#$%&()*+,;<>?[]"[data[i]%16]
	}
	return string(data)
}

func TestRepackRewritesOnlyTheTablesThatChange(t *testing.T) {
	const canary = "qzcanary"
	h := testhome.New(t).Home()
	dir, want := locate(h), records(0, 400)
	for i := range want {
		want[i].Output = noise(i, 200<<10)
	}
	want[5].Output += " " + canary
	want[9].Output = noise(0, 3<<20) // over a megabyte, so that it goes to the value log
	put(t, h, want...)
	unchangedBy := func(change func()) (same, all int) {
		before, err := dir.files()
		must(t, err)
		change()
		after, err := dir.files()
		must(t, err)
		for _, file := range after {
			if slices.ContainsFunc(before, func(old os.FileInfo) bool {
				return os.SameFile(old, file) && old.Name() == file.Name() && old.ModTime().Equal(file.ModTime())
			}) {
				same++
			}
		}
		// Badger must read what a repack wrote, as a View does.
		must(t, Update(h, func(w *Writer) error {
			if !reflect.DeepEqual(collect(t, w.Records(Query{Output: true})), want) {
				t.Error("Badger reads other records")
			}
			return nil
		}))
		if !reflect.DeepEqual(list(t, h, Query{Output: true}), want) {
			t.Error("a View reads other records")
		}
		return same, len(after)
	}

	same, all := unchangedBy(func() {
		must(t, Purge(h, FromRecords, func(w *Writer) error { return w.Remove([]session.ID{"r5"}) }))
		want = slices.Delete(want, 5, 6)
	})
	if same == 0 || strings.Contains(everything(t, h), canary) {
		t.Errorf("forgetting kept %d of %d files, or the canary", same, all)
	}
	same, all = unchangedBy(func() {
		more := records(400, 410)
		more[0].Output = noise(1, 3<<20)
		put(t, h, more...)
		want = append(want, more...)
		if got := list(t, h, Query{Session: "s40", Output: true}); !reflect.DeepEqual(got, more) {
			t.Error("a value in the log is not read back")
		}
		must(t, dir.repack(filesLock(h), (*repacker).fold))
	})
	if same < 2 {
		t.Errorf("a fold kept %d of %d files", same, all)
	}
}

func TestAViewOpensOnlyTheTablesThatItNeeds(t *testing.T) {
	h := testhome.New(t).Home()
	all := records(0, 300)
	for i := range all {
		all[i].Output = noise(i, 200<<10)
	}
	put(t, h, all...)
	if found := Check(h); found[0].Fix != "" || !strings.Contains(found[0].Detail, "a random") {
		t.Errorf("doctor says %v", found)
	}
	must(t, View(h, func(r *Reader) error {
		files := r.data.keyValues.(tables)
		listed := len(collect(t, r.Records(Query{})))
		if unopened := slices.DeleteFunc(slices.Clone(files), func(f *tableFile) bool { return f.blocks.data != nil }); listed != len(all) || len(unopened) == 0 {
			t.Errorf("listing %d records without output opened all %d tables", listed, len(files))
		}
		return nil
	}))
}

func TestDoctorFindsABadBlockInASmallStore(t *testing.T) {
	h := testhome.New(t).Home()
	all := records(0, 100)
	for i := range all {
		all[i].Output = noise(i, 2000)
	}
	put(t, h, all...)
	spoil(t, locate(h).path("000001.sst"))
	if found := Check(h); !strings.Contains(found[0].Detail, "bad block") {
		t.Errorf("doctor says %v", found)
	}
}

// spoil changes a bit in the middle of a file as a disk would, with no new time.
func spoil(t *testing.T, path string) {
	info, data := testhome.Must(os.Stat(path)), testhome.Must(os.ReadFile(path))
	data[len(data)/2] ^= 1
	must(t, errors.Join(os.WriteFile(path, data, 0o600), os.Chtimes(path, time.Time{}, info.ModTime())))
}

func TestABadBlockIsNotTheEndOfTheData(t *testing.T) {
	h := testhome.New(t).Home()
	must(t, Update(h, func(w *Writer) (err error) {
		for n := range 200 {
			err = errors.Join(err, w.PutSummary(session.Summary{Session: session.ID(fmt.Sprint("s", n)), Project: "p", Ended: at(n), Title: noise(n, 1000)}))
		}
		return err
	}))
	spoil(t, locate(h).path("000001.sst"))
	err := View(h, func(r *Reader) error { return r.data.Scan([]byte{keySummary}, nil, func([]byte) bool { return true }) })
	if !errors.Is(err, ErrDamaged) {
		t.Errorf("err = %v", err)
	}
}

func TestAnUpdateEndsWhenItsFolderIsDeleted(t *testing.T) {
	for name, more := range map[string]int{"before the close": 1, "before many flushes": 8 * memTableSize / (100 << 10)} {
		t.Run(name, func(t *testing.T) {
			h := testhome.New(t).Home()
			ended := make(chan error, 1)
			go func() {
				ended <- Update(h, func(w *Writer) error {
					for n := range more {
						w.set(numberKey(keyOutput, uint32(n)), make([]byte, 100<<10))
					}
					return errors.Join(os.RemoveAll(string(w.dir)), w.commit())
				})
			}()
			testterm.Eventually(t, "the update ends", func() bool { return len(ended) > 0 })
			if err := <-ended; err == nil || errors.Is(err, ErrDamaged) {
				t.Errorf("err = %v", err)
			}
			if put(t, h, record(1)); len(list(t, h, Query{})) != 1 {
				t.Error("the next update does not start a new store")
			}
		})
	}
}
