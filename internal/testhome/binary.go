package testhome

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"shellmem/internal/textfile"
)

// Checkout is the top of the source tree.
func Checkout() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// The binary goes to one ignored path, where go build relinks it only when
// the source has changed.
var build = sync.OnceValues(func() (string, error) {
	path := filepath.Join(Checkout(), "bin", "shellmem")
	cmd := exec.Command("make", "-s", "build")
	cmd.Dir = Checkout()
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building shellmem: %w\n%s", err, out)
	}
	return path, nil
})

// Binary builds shellmem and returns its path.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Install puts shellmem on this user's PATH and returns where.
func (s *Scratch) Install() string {
	s.t.Helper()
	path := s.Path(".local/bin/shellmem")
	if err := os.MkdirAll(filepath.Dir(path), textfile.DirMode); err != nil {
		s.t.Fatal(err)
	}
	if err := os.Symlink(Binary(s.t), path); err != nil {
		s.t.Fatal(err)
	}
	return path
}
