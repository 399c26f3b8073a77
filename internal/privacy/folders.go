package privacy

import (
	"path/filepath"
	"strings"
	"sync"

	"shellmem/internal/cmdline"
	"shellmem/internal/home"
)

// folders is record.ignore_dirs.
type folders struct {
	patterns []string

	mu       sync.Mutex
	last     string // commands come in runs from one folder
	lastHeld bool
}

func newFolders(h *home.Home) *folders {
	f := &folders{}
	for _, dir := range h.Config.Record.IgnoreDirs {
		// A folder includes all below it, so a trailing /** adds nothing.
		pattern := filepath.Clean(strings.TrimPrefix(strings.TrimSuffix(h.Expand(dir), "/**"), "**/"))
		f.patterns = append(f.patterns, pattern)
		if target, err := filepath.EvalSymlinks(pattern); err == nil && filepath.IsAbs(pattern) && target != pattern {
			f.patterns = append(f.patterns, target)
		}
	}
	return f
}

// hold reports whether path is in an ignored folder, by its own name or through a link.
func (f *folders) hold(path string) bool {
	if len(f.patterns) == 0 || path == "" {
		return false
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if path != f.last {
		target, err := filepath.EvalSymlinks(path)
		f.last, f.lastHeld = path, f.match(filepath.Clean(path)) || err == nil && f.match(target)
	}
	return f.lastHeld
}

func (f *folders) match(path string) bool {
	names := strings.Split(path, "/")
	for _, pattern := range f.patterns {
		if !filepath.IsAbs(pattern) {
			pattern = "/**/" + pattern
		}
		if startsWith(names, strings.Split(strings.TrimSuffix(pattern, "/"), "/")) {
			return true
		}
	}
	return false
}

// startsWith matches a path's first names against globs, of which ** stands for any number.
func startsWith(names, globs []string) bool {
	if len(globs) == 0 || len(names) == 0 {
		return len(globs) == 0
	}
	if globs[0] == "**" {
		return startsWith(names, globs[1:]) || startsWith(names[1:], globs)
	}
	matched, _ := filepath.Match(globs[0], names[0])
	return (matched || globs[0] == names[0]) && startsWith(names[1:], globs[1:])
}

// touchesIgnored judges a command that reaches into an ignored folder from outside.
func (f *Filter) touchesIgnored(c *cmdline.Command, cwd string) Verdict {
	if len(f.rules.IgnoreDirs) == 0 || cwd == "" {
		return Keep
	}
	enters := c.Name == "cd" || c.Name == "pushd"
	for _, arg := range c.Args {
		path := f.home.Expand(arg.Text)
		if !enters && !strings.Contains(path, "/") {
			continue
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(cwd, path)
		}
		if held := f.ignored.match(filepath.Clean(path)); held && enters {
			return Drop
		} else if held {
			return DropOutput
		}
	}
	return Keep
}
