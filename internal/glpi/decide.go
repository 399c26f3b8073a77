package glpi

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"shellmem/memory"
)

// Action is what a sync does to a task.
type Action string

// The actions.
const (
	Added     Action = "added"
	Updated   Action = "updated"
	Completed Action = "completed"
	Left      Action = "left" // unchanged, for a reason worth telling
)

// Change is one line of a sync's report.
type Change struct {
	Ticket   string          `json:"ticket"`
	Action   Action          `json:"action"`
	Text     string          `json:"text"`
	Priority memory.Priority `json:"priority,omitempty"`
	Reason   string          `json:"reason,omitempty"`

	task     task
	revision memory.Revision
}

// decide works out the changes, and notes in seen how each ticket stands.
func decide(now desk, tasks tasks, seen ledger, redact func(string) string) []Change {
	var changes []Change
	finished := map[string]bool{}
	for _, id := range slices.Sorted(maps.Keys(now)) {
		t, before, pending := now[id], seen[id], tasks.pending[id]
		tag := tagPrefix + strconv.Itoa(id)
		report := func(action Action, about task, reason string) *Change {
			changes = append(changes, Change{Ticket: tag, Action: action, Text: about.Text, Priority: about.Priority, Reason: reason, task: about})
			return &changes[len(changes)-1]
		}
		if t.standing != assigned {
			for _, p := range pending {
				waiting := slices.ContainsFunc(ticketIDs(p.Entry), func(other int) bool {
					current, asked := now[other]
					return asked && current.standing != solved
				})
				switch {
				case t.standing == solved && !waiting && !finished[p.Path+p.ID]:
					finished[p.Path+p.ID] = true
					report(Completed, p, "solved in GLPI")
				case t.standing == elsewhere:
					report(Left, p, "open, but not assigned to you")
				case t.standing == missing:
					report(Left, p, "deleted, or not visible to you")
				}
			}
			before.Standing = t.standing
			seen.note(id, before)
			continue
		}

		text, priority := inert(redact(t.title))+" ["+tag+"]", t.taskPriority()
		after := sighting{Standing: assigned, Wording: before.Wording, Priority: priority}
		done, wasDone := tasks.done[id]
		switch {
		case len(pending) > 0:
		case before.Standing == solved, before.Standing == "" && !wasDone: // reopened, or new
			report(Added, task{memory.Entry{Text: text, Priority: priority}, memory.Global}, "")
			after.Wording = digest(text)
		case wasDone:
			report(Left, task{Entry: done}, "completed here, still open in GLPI")
		}
		for _, p := range pending {
			var revision memory.Revision
			if p.Text == text || digest(p.Text) == before.Wording {
				if after.Wording = digest(text); p.Text != text {
					revision.Text, p.Text = text, text
				}
			}
			// The user's own priority stands until the ticket's changes.
			if before.Priority != 0 && before.Priority != priority && p.Priority != priority {
				revision.Priority, p.Priority = priority, priority
			}
			if revision != (memory.Revision{}) {
				report(Updated, p, "").revision = revision
			}
		}
		seen.note(id, after)
	}
	return changes
}

// taskPriority maps GLPI's scale, on which 1 is very low and 6 major.
func (t ticket) taskPriority() memory.Priority {
	switch t.priority {
	case 4, 5, 6:
		return memory.P1
	case 1, 2:
		return memory.P3
	}
	return memory.P2
}

var tagInText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[([^\[\]#]+#[\d ]+)\]`) })

// inert keeps a title from setting its task's fields: "Re: [GLPI #7]" would tie
// it to another ticket, and these signs are priorities and dates to Obsidian Tasks.
func inert(title string) string {
	words := strings.FieldsFunc(title, func(r rune) bool {
		return strings.ContainsRune(" 🔴🟡🟢🔺⏫🔼🔽⏬✅❌➕🛫⏳📅🔁🆔⛔", r)
	})
	return tagInText().ReplaceAllString(strings.Join(words, " "), "($1)")
}
