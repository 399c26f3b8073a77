// Package project decides which project a folder belongs to.
//
// A project is the nearest enclosing repository or registered folder, else the
// folder itself. It keeps its ID when it is moved, renamed, or cloned on
// another machine. Only [Registry.Enroll] and [Registry.Add] write.
package project

import (
	"path/filepath"
	"slices"
	"strings"

	"shellmem/internal/session"
)

// CatchAll is the project of $HOME and of system and temporary folders.
const CatchAll session.ProjectID = "home"

// Project is what a folder resolves to.
type Project struct {
	ID session.ProjectID
	// Name is unique among enrolled projects, and safe as a file name and in an Obsidian link.
	Name   string
	Root   string // on this machine; empty if only another machine has it
	Remote string
}

var systemDirs = []string{
	"/bin", "/boot", "/dev", "/etc", "/lib", "/lib64", "/proc", "/run", "/sbin", "/sys", "/tmp", "/usr", "/var",
	"/Applications", "/Library", "/System", "/private",
}

// parentDirs hold projects without being one.
var parentDirs = []string{"/", "/home", "/Users", "/mnt", "/media", "/opt", "/srv", "/Volumes"}

func (r *Registry) isCatchAll(dir string) bool {
	if within(dir, r.userDir) && r.userDir != "/" {
		return dir == r.userDir
	}
	inside := func(top string) bool { return within(dir, top) }
	tmp := r.home.Getenv("TMPDIR")
	return slices.Contains(parentDirs, dir) || slices.ContainsFunc(systemDirs, inside) || tmp != "" && inside(filepath.Clean(tmp))
}

func within(dir, top string) bool { return dir == top || strings.HasPrefix(dir, top+"/") }

// SafeName drops what file systems and Obsidian links cannot carry.
func SafeName(name string) string {
	name = strings.Map(func(c rune) rune {
		switch c {
		case 0x7f, '\\', '/', ':', '*', '?', '"', '<', '>', '|', '#', '^', '[', ']', '%', '`':
			return '-'
		}
		if c < ' ' {
			return '-'
		}
		return c
	}, session.Prefix(name, 100))
	if name = strings.Trim(name, ". -"); name == "" {
		return "project"
	}
	return name
}
