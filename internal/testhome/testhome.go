// Package testhome gives tests a scratch HOME and a cleared environment, so
// that none can read or change the files of whoever runs it.
package testhome

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"shellmem/internal/home"
	"shellmem/internal/textfile"
)

// Scratch is one imaginary user.
type Scratch struct {
	Dir string   // their HOME
	Env []string // their whole environment; later entries win
	t   testing.TB
}

// New returns a user with an empty HOME.
func New(t testing.TB) *Scratch {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := &Scratch{Dir: dir, t: t, Env: Env(dir)}
	t.Cleanup(s.Quiet) // a background save would write to the folder as it is removed
	return s
}

// Env is a minimal environment for the given HOME.
func Env(dir string) []string {
	return []string{
		"HOME=" + dir, "PATH=" + dir + "/.local/bin:/usr/local/bin:/usr/bin:/bin",
		"LANG=C.UTF-8", "TERM=xterm-256color", "TZ=UTC", "SHELLMEM_HOST=laptop",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.test",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.test",
	}
}

// Getenv reads Env.
func (s *Scratch) Getenv(name string) string {
	for _, pair := range slices.Backward(s.Env) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

// Home opens their shellmem, with the configuration as it is now.
func (s *Scratch) Home() *home.Home {
	s.t.Helper()
	h, err := home.Open(s.Getenv)
	if err != nil {
		s.t.Fatal(err)
	}
	return h
}

// Path is the absolute form of a path under HOME.
func (s *Scratch) Path(name string) string { return filepath.Join(s.Dir, name) }

// Write creates a file under HOME and returns its path.
func (s *Scratch) Write(name, text string) string {
	s.t.Helper()
	path := s.Path(name)
	if err := os.MkdirAll(filepath.Dir(path), textfile.DirMode); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), textfile.FileMode); err != nil {
		s.t.Fatal(err)
	}
	return path
}

// Read returns a file under HOME.
func (s *Scratch) Read(name string) string {
	s.t.Helper()
	data, err := os.ReadFile(s.Path(name))
	if err != nil {
		s.t.Fatal(err)
	}
	return string(data)
}

// Configure writes their config.toml.
func (s *Scratch) Configure(toml string) {
	s.t.Helper()
	s.Write(".config/shellmem/config.toml", toml)
}

// Command prepares a program to run as this user, in HOME.
func (s *Scratch) Command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = s.Dir, s.Env
	return cmd
}

// Sh runs a script as this user, in HOME, and returns its output. It must succeed.
func (s *Scratch) Sh(script string) string {
	s.t.Helper()
	var stderr strings.Builder
	cmd := s.Command("sh", "-ec", script)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s%s", script, err, out, &stderr)
	}
	return string(out)
}

// Repo creates a Git repository with one commit under HOME and returns its path.
func (s *Scratch) Repo(name string) string {
	s.t.Helper()
	s.Sh("git init -q -b main '" + name + "' && git -C '" + name + "' commit -q --allow-empty -m '" + name + "'")
	return s.Path(name)
}
