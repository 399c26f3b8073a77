package kiwi

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// fileFor names a folder's file by Kiwi's rule.
func fileFor(dir string) string {
	name := strings.Trim(regexp.MustCompile(`[^A-Za-z0-9._]`).ReplaceAllString(dir, "-"), "-")
	sum := sha256.Sum256([]byte(dir))
	return fmt.Sprintf("%s-%x.md", name[max(0, len(name)-60):], sum[:4])
}

func TestEachFileFindsItsFolder(t *testing.T) {
	top := t.TempDir()
	var dirs, files []string
	for _, name := range []string{"a/b", "a-b", "a b", "ação/é", "日本語", ".dot/x_y", "deep/" + strings.Repeat("long-name/", 7) + "api"} {
		dir := filepath.Join(top, name)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			t.Fatal(err)
		}
		dirs, files = append(dirs, dir), append(files, fileFor(dir))
	}
	found := Folders(append(files, fileFor(top+"/gone"), "global.md"), []string{top + "/a"})
	for i, file := range files {
		if key, _ := KeyOf(file); found[key] != dirs[i] {
			t.Errorf("%s is for %q, want %q", file, found[key], dirs[i])
		}
	}
	if len(found) != len(dirs) {
		t.Errorf("found %v", found)
	}
}

func TestOnlyKiwisNamesHaveAKey(t *testing.T) {
	for name, want := range map[string]bool{"api-0123abcd.md": true, "-0123abcd.md": true, "api-0123abcd.txt": false, "api-0123abc.md": false, "api-0123abcx.md": false, "global.md": false} {
		if _, ok := KeyOf("projects/" + name); ok != want {
			t.Errorf("%s has a key: %t", name, ok)
		}
	}
}
