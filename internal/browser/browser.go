// Package browser is the full-screen view of projects, sessions and commands.
//
// It reads through the same functions as the other commands, off the drawing
// loop, and shows recorded text only as text.
package browser

import (
	"context"
	"errors"
	"os"

	tea "charm.land/bubbletea/v2"

	"shellmem/internal/home"
	"shellmem/internal/project"
	"shellmem/internal/ui"
)

// Options say where the browser starts.
type Options struct {
	Query   string
	Current project.Project  // ranks higher in a search
	Only    *project.Project // nil for every project
	// Choose makes Enter end the browser with the command under the cursor.
	Choose bool
}

// Run shows the browser on the terminal itself, which leaves standard output
// free, and returns the chosen command, if any.
func Run(ctx context.Context, h *home.Home, projects *project.Registry, o Options) (string, error) {
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil || h.Getenv("TERM") == "dumb" {
		return "", errors.New("browse needs a terminal\nuse 'shellmem search' or 'shellmem log' here")
	}
	defer tty.Close()
	m := &model{
		source: &source{ctx: ctx, home: h, projects: projects, current: o.Current},
		styles: ui.Styles{Color: ui.WantsColor(h.Getenv)},
		choose: o.Choose,
		place:  place{tab: commandsTab, project: o.Only, query: ui.Line(o.Query, 0), limit: firstRows},
	}
	_, err = tea.NewProgram(m, tea.WithContext(ctx), tea.WithInput(tty), tea.WithOutput(tty)).Run()
	return m.chosen, err
}
