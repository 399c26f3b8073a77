package model

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"shellmem/internal/session"
	"shellmem/summarize"
)

const enrichTask = `You are writing the notes that an engineer will read tomorrow about today's terminal session.
Give one "story" claim: what they were trying to do and how far they got.
Then up to two "hypothesis" claims, on the likely cause of whatever still fails, and up to three "next" claims, on what to do next.`

// Enrich adds the model's narrative, hypotheses and next steps to the summary
// that the rules made of records, in place of any that it had. On an error the
// summary is as it was.
func Enrich(ctx context.Context, c *Client, s *session.Summary, records []session.Record) error {
	records = slices.DeleteFunc(slices.Clone(records), func(r session.Record) bool {
		return r.ProjectID != s.Project || summarize.Noise(&r) && !strings.Contains(r.Command, "#")
	})
	if len(records) == 0 {
		return nil
	}
	var evidence []session.ID
	claims, err := c.claimsFrom(ctx, enrichTask, []string{"story", "hypothesis", "next"}, func(room int) (sources []string) {
		sources, evidence = transcript(records, room)
		return sources
	})
	if err != nil {
		return err
	}
	s.Facts = slices.DeleteFunc(slices.Clone(s.Facts), func(f session.Fact) bool { return f.Model })
	for _, claim := range claims {
		fact := session.Fact{Kind: session.FactNext, Record: evidence[claim.Sources[0]], Detail: claim.Text, Model: true}
		switch claim.Kind {
		case "story":
			fact.Kind = session.FactStory
		case "hypothesis":
			fact.Detail = "hypothesis: " + fact.Detail
		}
		s.Facts = append(s.Facts, fact)
	}
	return nil
}

// transcript returns the session as sources, with the record behind each. If
// it would take more than room, the recent part is verbatim in half of that,
// and the rules' facts stand for the rest.
func transcript(records []session.Record, room int) (sources []string, evidence []session.ID) {
	recent := latest(records, room)
	if len(recent) < len(records) {
		recent = latest(records, room/2)
		for _, s := range summarize.Session(records[:len(records)-len(recent)]) {
			for _, n := range s.Notes {
				sources, evidence = append(sources, fmt.Sprintf("earlier, %s: %s", n.Kind, n.Text)), append(evidence, n.Record)
			}
			for _, f := range s.Facts {
				text := strings.Join(slices.Concat([]string{f.Command, f.Detail}, f.Fix), " → ")
				sources, evidence = append(sources, fmt.Sprintf("earlier, %s: %s", f.Kind, strings.Trim(text, " →"))), append(evidence, f.Record)
			}
		}
		sources = fitting(sources, room/2)
		evidence = evidence[:len(sources)]
	}
	for _, r := range records[len(records)-len(recent):] {
		evidence = append(evidence, r.ID)
	}
	return append(sources, recent...), evidence
}

// latest quotes as many of the last records as fit.
func latest(records []session.Record, room int) []string {
	var quoted []string
	for i := range slices.Backward(records) {
		text := quote(&records[i], room/2)
		if room -= session.Tokens(text) + sourceOverhead; room < 0 {
			break
		}
		quoted = append(quoted, text)
	}
	slices.Reverse(quoted)
	return quoted
}

// quote writes a record with the end of its output, in at most about twice limit bytes.
func quote(r *session.Record, limit int) string {
	limit = min(limit, 600)
	text := session.Prefix(r.Command, limit)
	if r.Kind != session.KindCommand {
		return fmt.Sprintf("%s: %s", r.Kind, text)
	}
	status := string(r.State)
	if r.Exit != nil {
		status = fmt.Sprintf("exit %d", *r.Exit)
	}
	output := r.Output
	if len(output) > limit {
		_, tail, _ := strings.Cut(output[len(output)-limit:], "\n")
		if output = "…\n" + tail; !strings.Contains(tail, summarize.ErrorLine(r)) {
			output = summarize.ErrorLine(r) + "\n" + output
		}
	}
	return fmt.Sprintf("$ %s (%s)\n%s", text, status, output)
}
