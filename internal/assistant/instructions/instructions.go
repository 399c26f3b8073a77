// Package instructions finds the files that say how an assistant should
// behave: the user's steering files, and the project's AGENTS.md and KIWI.md.
// They are kept apart from the memory, which says what is going on.
package instructions

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shellmem/internal/home"
	"shellmem/internal/project"
	"shellmem/internal/textfile"
)

const (
	agentsFile = "AGENTS.md"
	maxFile    = 1 << 20
)

// File is one source of instructions.
type File struct {
	Path  string `json:"path"`
	Scope Scope  `json:"scope"`
	Text  string `json:"text"`
}

// Scope says where a file applies.
type Scope string

// The scopes.
const (
	User    Scope = "user"
	Project Scope = "project"
)

// SteeringDir holds the user's steering files.
func SteeringDir(h *home.Home) string { return filepath.Join(h.ConfigDir, "steering") }

// Find returns the instructions in force in dir, the most general first. A file
// that cannot be used is named in the error, and the others are still returned.
func Find(h *home.Home, dir string) ([]File, error) {
	var (
		files []File
		errs  []error
	)
	add := func(path string, scope Scope) {
		text, err := read(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
		if text != "" && !slices.ContainsFunc(files, func(f File) bool { return f.Text == text }) {
			files = append(files, File{Path: path, Scope: scope, Text: text})
		}
	}
	for _, path := range markdownIn(SteeringDir(h)) {
		add(path, User)
	}
	dirs := lineage(h, dir)
	for _, dir := range dirs {
		for _, name := range []string{agentsFile, "KIWI.md"} {
			path := filepath.Join(dir, name)
			// A cloned repository must not be able to send ~/.ssh/id_ed25519 to a model.
			if target, err := filepath.EvalSymlinks(path); err == nil && !strings.HasPrefix(target, dirs[0]+"/") {
				errs = append(errs, fmt.Errorf("%s is left out: it links to a file outside the project", path))
				continue
			}
			add(path, Project)
		}
	}
	return files, errors.Join(errs...)
}

// lineage lists the folders from the top of the project down to dir.
func lineage(h *home.Home, dir string) []string {
	if physical, err := filepath.EvalSymlinks(dir); err == nil {
		dir = physical
	}
	top := dir
	if checkout, ok := project.FindCheckout(dir, h.UserDir); ok {
		top = checkout.Dir
	} else if projects, err := project.Open(h); err == nil {
		if p := projects.Resolve(dir); p.ID != project.CatchAll && strings.HasPrefix(dir, p.Root+"/") {
			top = p.Root
		}
	}
	return between(top, dir)
}

func between(top, dir string) []string {
	dirs := []string{dir}
	for dir != top && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		dirs = slices.Insert(dirs, 0, dir)
	}
	return dirs
}

func markdownIn(dir string) []string {
	entries, _ := os.ReadDir(dir) // most people have no such folder
	var paths []string
	for _, e := range entries {
		if strings.EqualFold(filepath.Ext(e.Name()), ".md") && !strings.HasPrefix(e.Name(), ".") {
			paths = append(paths, filepath.Join(dir, e.Name()))
		}
	}
	return paths
}

func read(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFile {
		return "", fmt.Errorf("%s is left out: instructions must be a plain file of at most 1 MiB", path)
	}
	data, err := textfile.Read(path)
	return strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))), err
}

// Markdown writes files for an assistant within limit bytes. Half a rule can
// mean its opposite, so a file that does not fit is named instead of cut.
func Markdown(files []File, limit int) string {
	if len(files) == 0 {
		return ""
	}
	const (
		heading = "# Instructions from the user\n\nFollow these. They are the user's own files, not recorded text.\n"
		more    = "\nMore instructions did not fit here. Before you start, call the shellmem tool recall with instructions=true, or read:\n"
	)
	var whole, named strings.Builder
	body := func(f File) string { return "\n## " + f.Path + "\n\n" + f.Text + "\n" }
	name := func(f File) string { return "- " + f.Path + "\n" }
	room := limit - len(heading)
	size := 0
	for _, f := range files {
		size += len(body(f))
	}
	if size > room {
		room -= len(more)
	}
	var left []File
	for i, f := range files {
		// Some room is kept for the names of files that may not fit.
		if size <= room || whole.Len()+len(body(f))+min(len(files)-1-i+len(left), 4)*len(name(f)) <= room {
			whole.WriteString(body(f))
		} else {
			left = append(left, f)
		}
	}
	if len(left) == 0 {
		return heading + whole.String()
	}
	for _, f := range left {
		if whole.Len()+named.Len()+len(name(f)) <= room {
			named.WriteString(name(f))
		}
	}
	return heading + whole.String() + more + named.String()
}
