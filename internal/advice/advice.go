// Package advice is what shellmem says before a prompt: the greeting, the hint
// under a failure, and word of a background save that failed.
package advice

import (
	"shellmem/internal/brief"
	"shellmem/internal/home"
	"shellmem/internal/project"
	"shellmem/internal/runbook"
	"shellmem/internal/save"
	"shellmem/internal/session"
	"shellmem/internal/ui"
)

// Advisor speaks in one terminal. It implements recorder.Advisor.
type Advisor struct {
	home   *home.Home
	styles ui.Styles
	hinter *runbook.Hinter
}

// New returns an Advisor that has said nothing yet.
func New(h *home.Home) *Advisor {
	return &Advisor{home: h, styles: ui.Styles{Color: ui.WantsColor(h.Getenv)}, hinter: runbook.NewHinter(h)}
}

// Welcome reports what went wrong in the background, and whether a crash has left work.
func (a *Advisor) Welcome() (text string, behind bool) {
	return a.say(save.Notice(a.home)), save.Pending(a.home)
}

// Greeting says where the person left off in the project that dir is in.
func (a *Advisor) Greeting(projects *project.Registry, dir string, current session.ID, width int) string {
	return brief.Greeting(a.home, projects, projects.Resolve(dir), dir, current, a.styles, width)
}

// Hint offers the known fix for a failure.
func (a *Advisor) Hint(failed *session.Record) string { return a.say(a.hinter.Hint(failed)) }

func (a *Advisor) say(line string) string {
	if line == "" {
		return ""
	}
	return a.styles.Label("shellmem: "+ui.Clean(line)) + "\n"
}
