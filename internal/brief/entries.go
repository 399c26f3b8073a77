package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"shellmem/internal/session"
	"shellmem/memory"
)

// entrySections draws on every section of both hot files.
func (v *view) entrySections() []*section {
	return []*section{
		v.entries("Ruled out", "ruled-out note", memory.KindRuledOut, rankRuledOut, 3),
		v.tasks(),
		v.active(),
		v.entries("Decided", "decision", memory.KindDecision, rankDecision, 3),
		v.entries("Notes", "note", memory.KindNote, rankNote, 3),
		v.entries("Reference", "reference", memory.KindReference, rankReference, 3),
		v.entries("Runbook", "runbook row", memory.KindFix, rankRunbook, 5),
		v.entries("Done", "completed task", memory.KindDone, rankDone, 5),
		v.entries("About you", "line about you", memory.KindContext, rankAbout, 2),
		v.entries("Also noted", "other line", memory.KindOther, rankOther, 3),
		v.entries("History", "history row", memory.KindSession, rankEarlier, 3),
	}
}

// of returns the entries of one kind that are in force: the project's before
// the global ones, and in each file the latest first.
func (v *view) of(kind memory.Kind) []*memory.Entry {
	var all []*memory.Entry
	for _, file := range []*memory.File{v.local, v.global} {
		from := len(all)
		for i := range file.Entries {
			// A derived session is shown as a session, or in the overview.
			if e := &file.Entries[i]; e.Kind == kind && !e.Expired(v.now) && (kind != memory.KindSession || !e.Derived && e.Session == "") {
				all = append(all, e)
			}
		}
		if kind != memory.KindOther && kind != memory.KindContext && kind != memory.KindTask {
			slices.SortStableFunc(all[from:], func(a, b *memory.Entry) int { return b.Date.Compare(a.Date) })
		}
	}
	return all
}

func (v *view) entries(name, noun string, kind memory.Kind, rank, step int) *section {
	s := &section{name: name, noun: noun, command: "memory show"}
	for _, e := range v.of(kind) {
		text := entryText(e)
		switch {
		case kind == memory.KindOther && e.Heading != e.Text:
			text = say(stated, e.Heading).then(": ", text)
		case kind == memory.KindFix && e.Derived && v.fixed[e.Record]:
			continue
		case kind == memory.KindSession && !e.Date.IsZero():
			text = say(aside, e.Date.Format(time.DateOnly)).then(" ", text)
		}
		s.add(text.then(" ", v.remarks(e)), rank, step).under = say(voiceOf(e), e.Solution)
	}
	return s
}

func (v *view) openTasks() []*memory.Entry {
	tasks := v.of(memory.KindTask)
	slices.SortStableFunc(tasks, func(a, b *memory.Entry) int { return cmp.Compare(a.Priority, b.Priority) })
	return tasks
}

func (v *view) tasks() *section {
	s := &section{name: "Pending", noun: "task", command: "task list"}
	for _, e := range v.openTasks() {
		s.add(say(ours, e.Priority.Emoji()).then(" ", entryText(e)).then(" ", v.remarks(e)), rankTask, 1)
	}
	return s
}

// active is the overview of the projects, or this one's line in it.
func (v *view) active() *section {
	s := &section{name: "Status", noun: "project", command: "project list"}
	if v.Overview {
		s.name = "Projects"
	}
	listed := v.of(memory.KindProject)
	slices.SortStableFunc(listed, func(a, b *memory.Entry) int { return cmp.Compare(a.Priority, b.Priority) })
	// Work that is not saved yet is the latest news of all.
	slices.SortStableFunc(v.elsewhere, func(a, b session.Summary) int { return b.Ended.Compare(a.Ended) })
	for i, u := range v.elsewhere {
		if slices.IndexFunc(v.elsewhere, func(o session.Summary) bool { return o.Project == u.Project }) == i {
			s.add(say(stated, v.names[u.Project]).then(": ", say(recorded, u.Title)).then(" ", say(aside, "(not saved yet)")), rankActive, 1)
		}
	}
	for _, e := range listed {
		if v.Overview || strings.EqualFold(e.Name, v.Project.Name) && !e.Derived {
			s.add(say(ours, e.Priority.Emoji()).then(" ", entryText(e)), rankActive, 1)
		}
	}
	return s
}

func voiceOf(e *memory.Entry) voice {
	if e.Derived {
		return recorded
	}
	return stated
}

func entryText(e *memory.Entry) phrase {
	text := say(voiceOf(e), e.Text)
	for _, line := range e.More {
		text = text.then(" / ", say(voiceOf(e), line))
	}
	return text
}

// remarks says where an entry came from, and what its age means.
func (v *view) remarks(e *memory.Entry) phrase {
	var all phrase
	if e.Derived && e.Session != "" {
		all = say(aside, "session").then(" ", identifier(e.Session))
	}
	if e.Author != "" && e.Author != session.User {
		all = all.then(", ", say(aside, "by").then(" ", say(stated, string(e.Author))))
	}
	if e.Kind == memory.KindTask && e.Path == v.global.Path && !v.Overview {
		all = all.then(", ", say(aside, "global"))
	}
	if days := e.IdleDays(v.now); e.Kind == memory.KindTask && days > 0 {
		all = all.then(", ", say(aside, fmt.Sprintf("%d days idle", days)))
	}
	if all == nil {
		return nil
	}
	return slices.Concat(say(aside, "("), all, say(aside, ")"))
}
