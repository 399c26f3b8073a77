// Package memory keeps the hot Markdown files and the archive behind them.
//
// Start with [Open]. The files are the truth, and people edit them: a write
// changes only the lines that it means to, follows a backup, is atomic, and is
// done again if the file changed meanwhile. What leaves a hot file by itself
// goes to the archive, and what was deleted does not come back. Reading takes
// no lock, and writes nothing but digests. Callers redact text before they hand it in.
//
// This package decides what is written where, and when. The format is in
// package page, removals in ledger, conflicts in merge, and the reading of a
// person's sentences in wording.
package memory

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"shellmem/internal/home"
	"shellmem/internal/lock"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/memory/page"
)

// MaxLines is the length that a hot file stays within.
const MaxLines = 500

// With is the usual scope: a project and the global file. A nil scope is every file.
func With(p project.Project) []project.Project {
	if p.ID == Global.ID {
		return []project.Project{Global}
	}
	return []project.Project{p, Global}
}

// Book is one user's memory. Like the registry, it is not for concurrent use.
type Book struct {
	Now func() time.Time

	home     *home.Home
	projects *project.Registry
}

// Open touches no file.
func Open(h *home.Home, projects *project.Registry) *Book {
	return &Book{Now: time.Now, home: h, projects: projects}
}

// Path is where a project's hot file is, or will be.
func (b *Book) Path(p project.Project) string {
	if p.ID == Global.ID {
		return b.home.GlobalFile
	}
	return b.projectsDir() + "/" + p.Name + ".md"
}

func (b *Book) projectsDir() string { return b.home.MemoryDir + "/projects" }

// visit is one operation: it has one time, and lists each folder once.
type visit struct {
	*Book
	now      time.Time
	lang     page.Language
	stamp    string // names this operation's backups
	listings *listings
	held     []session.ProjectID // whose files were left alone
	saved    Saved
}

func (b *Book) visit() *visit {
	return &visit{Book: b, now: b.Now(), lang: preferredLanguage(b.home), listings: new(listings)}
}

// fork returns a visit for another goroutine to read with.
func (v *visit) fork() *visit {
	return &visit{Book: &Book{v.Now, v.home, v.projects.Clone()}, now: v.now, lang: v.lang, listings: v.listings}
}

// write runs an operation that changes files, in turn with other processes.
func (b *Book) write(operation func(*visit) error) error {
	release, err := lock.Exclusive(b.home.LockFile("memory"), 30*time.Second)
	if err != nil {
		return err
	}
	defer release()
	if err := project.Mounted(b.home); err != nil {
		return err
	}
	v := b.visit()
	v.stamp = time.Now().UTC().Format(stampLayout)
	if err := operation(v); err != nil || b.home.Config.Memory.Dir+b.home.Config.Memory.Global == "" {
		return err
	}
	return project.Mounted(b.home) // notes a folder that the operation created
}

// scope resolves nil to the global file and every project that has a file.
func (v *visit) scope(scope []project.Project) []project.Project {
	if scope != nil {
		return scope
	}
	dir := v.projectsDir()
	claimed := make(map[string]bool, len(v.list(dir)))
	for _, name := range v.list(dir) {
		name = v.originalOf(dir, name)
		if base, ok := strings.CutSuffix(name, ".md"); ok && dir+"/"+name != v.home.GlobalFile {
			claimed[base] = false
		}
	}
	scope = []project.Project{Global}
	for _, p := range v.projects.All() {
		found := false
		for _, name := range v.projects.Aliases(p).Names {
			if _, ok := claimed[name]; ok {
				claimed[name], found = true, true
			}
		}
		if found {
			scope = append(scope, p)
		}
	}
	for name, taken := range claimed {
		if !taken {
			scope = append(scope, project.Project{ID: page.StrayID(name), Name: name})
		}
	}
	slices.SortFunc(scope[1:], func(a, b project.Project) int { return strings.Compare(a.Name, b.Name) })
	return scope
}

// preferredLanguage is that of new files: the configured one, else the locale's.
func preferredLanguage(h *home.Home) page.Language {
	lang := h.Config.Memory.Language
	if lang.Code == "" {
		_ = lang.UnmarshalText([]byte(cmp.Or(h.Getenv("LC_ALL"), h.Getenv("LC_MESSAGES"), h.Getenv("LANG")))) // any other is English
	}
	switch lang.Code {
	case "pt":
		return page.Portuguese
	case "es":
		return page.Spanish
	}
	return page.English
}
