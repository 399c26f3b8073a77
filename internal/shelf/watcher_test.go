package shelf

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"shellmem/internal/stamp"
)

func TestAWatcherSeesWhatAWalkSees(t *testing.T) {
	t.Chdir(t.TempDir())
	size := 0
	write := func(path string) error {
		size++
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, make([]byte, size), 0o600))
	}
	var listed atomic.Int32
	var all Filter
	all = func(_ string, entries []fs.DirEntry) ([]fs.DirEntry, Filter) {
		listed.Add(1)
		return entries, all
	}
	vouched := false
	if watch, err := stamp.NewWatch(); err == nil {
		vouched = watch.Add(".")
		watch.Close()
	}
	w := NewWatcher()
	defer w.Close()
	for _, step := range []struct {
		name string
		do   func() error
	}{
		{"the folder appears", func() error { return write("top/vault/a/one.md") }},
		{"an edit in place", func() error { return write("top/vault/a/one.md") }},
		{"new folders", func() error { return write("top/vault/b/c/two.md") }},
		{"an edit in those", func() error { return write("top/vault/b/c/two.md") }},
		{"an editor's rename", func() error { return errors.Join(write("draft"), os.Rename("draft", "top/vault/a/one.md")) }},
		{"a folder moves", func() error { return os.Rename("top/vault/b", "top/vault/a/b") }},
		{"an edit in that", func() error { return write("top/vault/a/b/c/two.md") }},
		{"a link to nothing", func() error { return os.Symlink("../../target", "top/vault/link.md") }},
		{"its target appears", func() error { return write("target") }},
		{"its target changes", func() error { return write("target") }},
		{"a hard link", func() error { return errors.Join(write("twin"), os.Link("twin", "top/vault/twin.md")) }},
		{"its twin changes", func() error { return write("twin") }},
		{"a deletion", func() error { return os.Remove("top/vault/a/one.md") }},
		{"another folder takes the place of one above", func() error { return errors.Join(os.Rename("top", "old"), write("top/vault/new.md")) }},
		{"more events than the kernel keeps", func() (err error) {
			err = write("top/vault/new.md")
			for n := 0; n < 9000 && err == nil; n++ {
				err = errors.Join(os.Chmod("top/vault/new.md", 0o600), os.Chmod("top/vault", 0o700))
			}
			return errors.Join(err, write("top/vault/last.md"))
		}},
		{"more folders than are watched", func() (err error) {
			for n := 0; n <= mostWatched && err == nil; n++ {
				err = os.Mkdir(fmt.Sprint("top/vault/", n), 0o700)
			}
			vouched = false
			return err
		}},
		{"an edit after that", func() error { return write("top/vault/999/late.md") }},
	} {
		_, _ = w.Walk("top/vault", all, "")
		if err := step.do(); err != nil {
			t.Fatal(step.name, err)
		}
		got, err := w.Walk("top/vault", all, "")
		if want, _ := Walk("top/vault", all); err != nil || len(want) == 0 || !slices.Equal(got, want) {
			t.Fatalf("%s: got %v, %v; want %v", step.name, got, err, want)
		}
		listed.Store(0)
		if again, _ := w.Walk("top/vault", all, ""); !slices.Equal(again, got) || (listed.Load() == 0) != vouched {
			t.Fatalf("%s: with no further change, it listed %d folders and found %v", step.name, listed.Load(), again)
		}
	}
}
