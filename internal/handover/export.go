package handover

import (
	"strings"

	"shellmem/internal/brief"
	"shellmem/internal/markdown"
	"shellmem/internal/records"
)

// whole is a budget that no summary reaches.
const whole = 1 << 20

// Summaries returns what a session did in each of its projects, in full.
func Summaries(t records.Transcript, host string) []*brief.Briefing {
	var all []*brief.Briefing
	for _, part := range t.Parts {
		all = append(all, brief.OfSession(part.Name, &part.Summary, host, brief.Budget{Tokens: whole}))
	}
	return all
}

// Export writes a whole session as Markdown, for a ticket or a post-mortem.
func Export(t records.Transcript, host string) string {
	var out strings.Builder
	out.WriteString("# Session " + markdown.Code(t.ID.Short()))
	for _, part := range t.Parts {
		if part.Title != "" {
			out.WriteString(" · " + markdown.Code(part.Title))
			break
		}
	}
	out.WriteString("\n")
	for _, summary := range Summaries(t, host) {
		out.WriteString(summary.Markdown())
	}
	out.WriteString("\n## Transcript\n" + strings.Join(records.Transcribe(t.Records), ""))
	return out.String()
}
