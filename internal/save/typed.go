package save

import (
	"slices"
	"strings"

	"shellmem/internal/home"
	"shellmem/internal/journal"
	"shellmem/internal/records"
	"shellmem/internal/session"
	"shellmem/summarize"
)

// TypedNotes saves now if a note typed at a prompt is not yet in the Markdown,
// so that whatever reads or edits the Markdown next finds it. A failure is
// left for the background save to retry and report. It reports whether it tried.
func TypedNotes(h *home.Home) bool {
	records.Flush(h)
	journals, _ := journal.List(h.JournalDir())
	due := slices.ContainsFunc(journals, hasUnsavedNote)
	if due {
		_, _ = Now(h)
	}
	return due
}

func hasUnsavedNote(j journal.Journal) bool {
	unsaved, _ := j.ReadUnsaved(nil)
	commented := slices.DeleteFunc(unsaved, func(r session.Record) bool { return !strings.Contains(r.Command, "#") })
	return slices.ContainsFunc(summarize.Session(commented), func(s session.Summary) bool { return len(s.Notes) > 0 })
}
