package digest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAWatcherMissesNoChange(t *testing.T) {
	top, watcher := t.TempDir(), NewWatcher()
	defer watcher.Close()
	t.Chdir(top)
	write := func(name, text string) error {
		return os.WriteFile(name, []byte(text+strings.Repeat(" ", worthKeeping)), 0o600)
	}
	list := func(dir string) []string { return must(filepath.Glob(dir + "/*")) }
	// The first file of a folder is looked at without the watcher, so each has one before it.
	read := func(w *Watcher, digest string) string {
		f := Open(digest, "1", w)
		defer f.Close()
		text := fmt.Sprint(w.Names(top+"/current", list))
		for _, name := range []string{"first", "plain", "linked", "twin", "late"} {
			path := top + "/current/" + name
			text += string(must(f.Get(name, []string{path}, func([]byte) ([]byte, error) {
				data, _ := os.ReadFile(path)
				return slices.Concat(bytes.TrimSpace(data), []byte(";")), nil
			})))
		}
		return text
	}
	for n, change := range []func() []error{
		func() []error {
			return []error{
				os.Mkdir("a", 0o700), os.Mkdir("b", 0o700), os.Symlink("a", "current"), write("a/plain", "1"), write("b/plain", "other"),
				write("target", "2"), os.Symlink("../target", "a/linked"), write("twin", "3"), os.Link("twin", "a/twin"),
			}
		},
		func() []error { return []error{write("a/plain", "edited")} },
		func() []error { return []error{write("target", "through a link")} },
		func() []error { return []error{write("twin", "under its other name")} },
		func() []error { return []error{write("a/late", "new")} },
		func() []error {
			return []error{os.WriteFile("digest", bytes.Replace(must(os.ReadFile("digest")), []byte("edited"), []byte("broken!"), 1), 0o600)}
		},
		func() []error { return []error{os.Remove("a/plain")} },
		func() []error { return []error{os.Remove("current"), os.Symlink("b", "current")} },
		func() []error { watcher.Close(); return []error{write("b/plain", "after the watch")} },
	} {
		if errs := change(); slices.ContainsFunc(errs, func(err error) bool { return err != nil }) {
			t.Fatal(errs)
		}
		for range 2 {
			if got, want := read(watcher, top+"/digest"), read(nil, fmt.Sprint(top, "/fresh", n)); got != want {
				t.Fatalf("after change %d, got %q, want %q", n, got, want)
			}
		}
	}
}
