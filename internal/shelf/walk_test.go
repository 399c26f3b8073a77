package shelf

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"shellmem/internal/store"
	"shellmem/internal/testhome"
)

func TestWalkAgreesWithStatOverManyFolders(t *testing.T) {
	dir := t.TempDir()
	var want []store.File
	for folder := range 100 {
		for _, name := range []string{"a.md", "b.md", "unwanted", "z/deep.md"} {
			path := filepath.Join(dir, fmt.Sprintf("%03d", folder), name)
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				t.Fatal(err)
			} else if err := os.WriteFile(path, []byte(path), 0o600); err != nil {
				t.Fatal(err)
			}
			if file, err := Stat(path); err == nil && name != "unwanted" {
				want = append(want, file)
			}
		}
	}
	if err := os.Symlink("nowhere", filepath.Join(dir, "000", "broken.md")); err != nil {
		t.Fatal(err)
	}
	var wanted Filter
	wanted = func(_ string, entries []fs.DirEntry) ([]fs.DirEntry, Filter) {
		return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "unwanted" }), wanted
	}
	got, err := Walk(dir, wanted)
	slices.SortFunc(got, byPath)
	if err != nil || len(got) != 300 || !slices.Equal(got, want) {
		t.Errorf("walked %d files, want %d: %v", len(got), len(want), err)
	}
}

func TestAFileThatCouldChangeWithinItsSecondIsNeverCurrent(t *testing.T) {
	now := time.Now().Truncate(time.Second)
	for _, c := range []struct {
		name    string
		changed time.Time
		current bool
	}{
		{"whole seconds, just now", now, false},
		{"whole seconds, a minute ago", now.Add(-time.Minute), true},
		{"finer times, just now", now.Add(time.Millisecond), true},
	} {
		at := unix.NsecToTimespec(c.changed.UnixNano())
		st := unix.Stat_t{Mode: unix.S_IFREG, Size: 10, Mtim: at, Ctim: at}
		look := func() *Shelf {
			file, _ := fileOf("/note.md", &st)
			return &Shelf{Name: "notes", Files: []store.File{file}}
		}
		h := testhome.New(t).Home()
		if got := look().Current(h, map[string]store.ShelfInfo{"notes": {Stamp: look().stamp(h)}}); got != c.current {
			t.Errorf("%s: current = %v", c.name, got)
		}
	}
}
