package records

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"shellmem/internal/markdown"
	"shellmem/internal/session"
	"shellmem/internal/ui"
)

// Outcome says in a few words how a command ended. It is empty for a success.
func Outcome(r *session.Record) string {
	switch {
	case r.State != session.Finished:
		return string(r.State)
	case r.Failed():
		return fmt.Sprint("exit ", *r.Exit)
	}
	return ""
}

// Markdown writes one record of a transcript, with all its text quoted. Folder
// and context are given where they differ from before, which may be nil.
func Markdown(r, before *session.Record) string {
	if before == nil {
		before = &session.Record{}
	}
	head := []string{r.Started.Local().Format(time.TimeOnly)}
	if head[0] = "**" + head[0] + "**"; r.Started.Local().Format(time.DateOnly) != before.Started.Local().Format(time.DateOnly) {
		head[0] = "**" + r.Started.Local().Format(time.DateTime) + "**"
	}
	if r.Kind != session.KindCommand {
		head = append(head, Speaker(r, markdown.Inline))
		return "\n" + strings.Join(head, " · ") + "\n\n" + markdown.Fence("text", r.Command)
	}
	if r.Author != session.User {
		head = append(head, "by "+markdown.Inline(string(r.Author)))
	}
	if outcome := Outcome(r); outcome != "" {
		head = append(head, outcome)
	}
	if r.DurationMS >= 1000 {
		head = append(head, ui.Span(r.Ended().Sub(r.Started)))
	}
	if r.Cwd != before.Cwd {
		head = append(head, "in "+markdown.Code(r.Cwd))
	}
	if change := ContextChange(r, before); change != "" {
		head = append(head, markdown.Code(change))
	}
	return "\n" + strings.Join(head, " · ") + "\n\n" + markdown.Fence("console", "$ "+r.Command+"\n"+r.Output)
}

// Speaker names who wrote a record that is not a command. An assistant's name goes through quote.
func Speaker(r *session.Record, quote func(string) string) string {
	switch r.Kind {
	case session.KindPrompt:
		return "asked"
	case session.KindReply:
		return quote(string(r.Author)) + " replied"
	}
	return "noted"
}

// ContextChange lists what of r's context is not as it was before.
func ContextChange(r, before *session.Record) string {
	var changed []string
	for _, key := range slices.Sorted(maps.Keys(r.Context)) {
		if r.Context[key] != before.Context[key] {
			changed = append(changed, string(key)+"="+r.Context[key])
		}
	}
	for _, key := range slices.Sorted(maps.Keys(before.Context)) {
		if r.Context[key] == "" {
			changed = append(changed, "no "+string(key))
		}
	}
	return strings.Join(changed, ", ")
}

// Transcribe is [Markdown] for each record in turn.
func Transcribe(list []session.Record) []string {
	texts := make([]string, len(list))
	var before *session.Record
	for i := range list {
		texts[i] = Markdown(&list[i], before)
		if list[i].Kind == session.KindCommand {
			before = &list[i]
		} else if before == nil {
			before = &session.Record{Started: list[i].Started}
		}
	}
	return texts
}
