package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"shellmem/internal/home"
	"shellmem/internal/journal"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/ui"
	"shellmem/memory"
)

// glanceBytes is the longest journal that a prompt can wait to have summarized.
const glanceBytes = 128 << 10

// Greeting is the briefing in at most three lines, each ending in a newline,
// for the first prompt in a project; dir, the shell's folder, tells
// the worktree. It is empty if there is nothing to say, or nothing can be read.
func Greeting(h *home.Home, projects *project.Registry, p project.Project, dir string, current session.ID, styles ui.Styles, width int) string {
	if p.ID == project.CatchAll {
		return ""
	}
	// Open terminals are saved when idle; only one that has just closed or crashed is read.
	v, err := look(h, projects, Request{Project: p, Dir: dir, Without: current}, func(s journal.Status) bool {
		return s.Ended && s.Size <= glanceBytes
	})
	if err != nil {
		return ""
	}
	var lines []string
	detailed := v.detailed()
	if len(detailed) > 0 {
		last := detailed[0]
		lines = append(lines, moment(last.Ended, v.now).then(" · ", say(recorded, last.Title)).terminal(styles))
		if unfinished := mostUrgent(v.sessionSections(detailed)); unfinished != nil {
			lines = append(lines, "  "+unfinished.label.paint(styles)+" "+unfinished.text.terminal(styles))
		}
	}
	// Global tasks would greet in every folder.
	tasks := slices.DeleteFunc(v.openTasks(), func(e *memory.Entry) bool { return e.Path == v.global.Path })
	if len(tasks) > 0 {
		text := styles.Label("Pending") + " "
		if len(tasks) > 1 {
			text += styles.Faint(fmt.Sprintf("(1 of %d) ", len(tasks)))
		}
		lines = append(lines, "  "+text+tasks[0].Priority.Emoji()+" "+ui.Line(tasks[0].Text, 0))
	}
	if len(lines) == 0 {
		return ""
	}
	lines[0] = styles.Bold(ui.Line(p.Name, 0)) + " · " + strings.TrimLeft(lines[0], " ")
	width = cmp.Or(width, 80)
	if more, end := styles.Faint("  (shellmem recall)"), len(lines)-1; ansi.StringWidth(lines[end]+more) < width {
		lines[end] += more
	} else if len(lines) < 3 {
		lines = append(lines, more)
	}
	for i := range lines {
		lines[i] = ansi.Truncate(lines[i], width-1, "…")
	}
	return strings.Join(lines, "\n") + "\n"
}

// mostUrgent is what was left running, else the latest failure.
func mostUrgent(sections []*section) *item {
	for _, s := range sections {
		for _, t := range []tone{urgent, bad} {
			for _, it := range slices.Backward(s.items) {
				if it.label.tone == t {
					return it
				}
			}
		}
	}
	return nil
}
