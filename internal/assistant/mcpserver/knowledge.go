package mcpserver

import (
	"shellmem/internal/digest"
	"shellmem/internal/home"
	"shellmem/internal/project"
	"shellmem/internal/runbook"
	"shellmem/internal/search"
	"shellmem/internal/shelf"
	"shellmem/memory"
)

// knowledge is all that the server keeps between calls: the list of projects, and
// the names and stamps of notes. Each part finds out by itself when it is out of date.
type knowledge struct {
	notes    *shelf.Watcher
	sources  *digest.Watcher
	projects project.Reader
}

func newKnowledge() *knowledge {
	return &knowledge{notes: shelf.NewWatcher(), sources: digest.NewWatcher()}
}

// prepare learns it now, so that the first call need not.
func (k *knowledge) prepare(h *home.Home) {
	h.Watcher = k.sources
	projects, _ := k.projects.Open(h) // each call reports what is wrong
	memory.Open(h, projects).Watch()
	runbook.Watch(h)
	search.Watch(h, k.notes)
}

func (k *knowledge) close() {
	k.notes.Close()
	k.sources.Close()
}
