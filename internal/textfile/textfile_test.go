package textfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestReadFollowsTheByteOrderMark(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	for saved, want := range map[string]string{"\xef\xbb\xbfé\r\n": "é\r\n", "\xff\xfe\xe9\x00": "é", "\xfe\xff\x00\xe9": "é", "caf\xe9": "caf\xe9", "": ""} {
		if err := os.WriteFile(path, []byte(saved), FileMode); err != nil {
			t.Fatal(err)
		}
		if got, err := Read(path); string(got) != want || err != nil {
			t.Errorf("Read(%q) = %q, %v; want %q", saved, got, err, want)
		}
	}
}

func TestWriteKeepsLinksAndPermissions(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "new", "target"), filepath.Join(dir, "link")
	mode := func(path string) os.FileMode {
		info, err := os.Lstat(path)
		if err != nil {
			t.Fatal(err)
		}
		return info.Mode()
	}
	if err := Write(target, []byte("old")); err != nil || mode(target) != FileMode || mode(filepath.Dir(target)).Perm() != DirMode {
		t.Fatalf("a new file: %v, mode %v", err, mode(target))
	}
	if err := errors.Join(os.Chmod(target, 0o640), os.Symlink(target, link), Write(link, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	if data, _ := os.ReadFile(target); string(data) != "new" || mode(target) != 0o640 || mode(link)&os.ModeSymlink == 0 {
		t.Errorf("target %q %v, link %v", data, mode(target), mode(link))
	}
}
