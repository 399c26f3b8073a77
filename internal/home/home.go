// Package home is one user's shellmem: their configuration and where their
// files are. Opening it creates nothing.
package home

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"shellmem/internal/config"
	"shellmem/internal/digest"
)

// Home is what most packages are handed to find their files.
type Home struct {
	Config config.Config
	Host   string
	// Getenv reads the user's environment, which for a recorder is its shell's.
	Getenv func(string) string

	UserDir    string // $HOME
	ConfigDir  string
	DataDir    string // stays on this machine
	MemoryDir  string // may be shared with other machines
	GlobalFile string
	ArchiveDir string // may be shared, and may be unreachable

	// Watcher is nil, except in a process that lives long and asks often.
	Watcher *digest.Watcher
}

// Open resolves the XDG paths and reads the configuration. With an error about
// the configuration it also returns a Home on the defaults, for diagnosis only.
func Open(getenv func(string) string) (*Home, error) {
	h := &Home{Getenv: getenv, UserDir: filepath.Clean(getenv("HOME"))}
	if !filepath.IsAbs(h.UserDir) {
		return nil, errors.New("HOME is not set to an absolute path")
	}
	host, _ := os.Hostname()
	host, _, _ = strings.Cut(host, ".") // the domain changes with the network
	h.Host = cmp.Or(getenv("SHELLMEM_HOST"), host, "localhost")
	h.ConfigDir = h.xdg("XDG_CONFIG_HOME", ".config")
	h.DataDir = h.xdg("XDG_DATA_HOME", ".local/share")

	cfg, err := config.Load(h.ConfigFile())
	if err != nil {
		cfg = config.Default()
	}
	h.Config = cfg
	place := func(key, set, usual string) string {
		path := h.Expand(cmp.Or(set, usual))
		if !filepath.IsAbs(path) {
			err = errors.Join(err, fmt.Errorf("%s: %s must be an absolute path or start with ~/, not %q", h.ConfigFile(), key, set))
			return usual
		}
		return filepath.Clean(path)
	}
	h.MemoryDir = place("memory.dir", cfg.Memory.Dir, h.Data("memory"))
	h.GlobalFile = place("memory.global", cfg.Memory.Global, filepath.Join(h.MemoryDir, "global.md"))
	h.ArchiveDir = place("archive.dir", cfg.Archive.Dir, h.Data("archive"))
	return h, err
}

func (h *Home) xdg(variable, usual string) string {
	// The XDG specification says to ignore a relative path.
	if dir := h.Getenv(variable); filepath.IsAbs(dir) {
		return filepath.Join(dir, "shellmem")
	}
	return filepath.Join(h.UserDir, usual, "shellmem")
}

// ConfigFile is the path of config.toml.
func (h *Home) ConfigFile() string { return filepath.Join(h.ConfigDir, "config.toml") }

// Data is the path of a file or folder in the data folder.
func (h *Home) Data(name string) string { return filepath.Join(h.DataDir, name) }

// JournalDir holds the sessions that are open or not yet saved.
func (h *Home) JournalDir() string { return h.Data("journal") }

// LockFile is the path of the named lock.
func (h *Home) LockFile(name string) string { return filepath.Join(h.DataDir, "locks", name) }

// Expand replaces a leading ~ or $HOME with the user's folder.
func (h *Home) Expand(path string) string {
	if first, rest, _ := strings.Cut(path, "/"); first == "~" || first == "$HOME" {
		return filepath.Join(h.UserDir, rest)
	}
	return path
}

// Abbreviate is the reverse of [Home.Expand], for showing a path.
func (h *Home) Abbreviate(path string) string {
	if rest, ok := strings.CutPrefix(path, h.UserDir); ok && (rest == "" || rest[0] == '/') {
		return "~" + rest
	}
	return path
}
