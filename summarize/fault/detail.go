package fault

import (
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/internal/session"
	"shellmem/internal/ui"
	"shellmem/summarize/lex"
)

// Detail returns the next best statement of the error in its output, or "": one
// that tells the causes of an ambiguous line apart, or that may be all there is
// the next time.
func (c Complaint) Detail(output string) string {
	const width = 120
	said, ambiguous := plainWords(c.Line), c.IsAmbiguous()
	var best Complaint
	lines := lex.Edges(output, 12, 24)
	for i, raw := range lines {
		raw = strings.TrimPrefix(session.Prefix(raw, longestError), "# ") // as a trail keeps it
		elaborates := i > 0 && strings.HasPrefix(raw, " ") && strings.HasSuffix(lines[i-1], c.Line) && strings.Count(strings.TrimSpace(raw), " ") >= telling
		if !Suspect(raw) && !isSentence(raw) && !elaborates {
			continue
		}
		other := Judge(raw)
		lower := strings.ToLower(other.Line)
		if other.Line = withoutAdvice(MessageIn(other.Line)); other.Score == ScoreWrapUp || other.Score == 0 && (isAside(lower) || isWrapUp(lower) || isBoilerplate(lower)) || isAdvice(lower) || strings.HasPrefix(lower, "traceback") {
			continue
		}
		if lex.StartsAny(strings.ToLower(lastLink(other.Line)), "failed to ", "unable to ") && other.Symptom <= Vague {
			continue // it only names another thing that could not be done
		}
		restates := other.Symptom == c.Symptom && c.Symptom > Vague && !strings.Contains(other.Line, lastLink(c.Line))
		if (ambiguous || restates) && (best.Line == "" || other.Score > best.Score) && len(lex.Without(plainWords(other.Line), said)) >= 2 {
			best = other
		}
	}
	return shortened(ui.Line(best.Line, 0), width)
}

// IsAmbiguous reports whether the line says what failed and not why, and so stands for several causes.
func (c Complaint) IsAmbiguous() bool {
	return c.saysLittle() || lex.ContainsAny(strings.ToLower(lastLink(c.Line)), "fail", "unable", "could not", "cannot", "error ")
}

// Contradicts reports whether two failures that share a line have different
// causes: each has a detail that the other lacks. A detail that only one has
// proves nothing, since programs say more or less by their version and flags.
func Contradicts(then, thenDetail, now, nowDetail string) bool {
	gone := lex.Without(plainWords(lastLink(thenDetail)), stems(lex.Alphanumerics(strings.ToLower(now))))
	come := lex.Without(plainWords(lastLink(nowDetail)), stems(lex.Alphanumerics(strings.ToLower(then))))
	return len(gone) > 0 && len(come) > 0 && len(gone)+len(come) > 2
}

// lastLink returns the end of an error's chain, where its cause stands, before any path or id.
func lastLink(line string) string {
	links := chain(withoutAdvice(Canonical(line)))
	last := len(links) - 1
	for last > 0 && !strings.Contains(links[last], " ") && lex.IsValue(links[last]) {
		last--
	}
	return links[last]
}

// plainWords returns the stems of the words of a line that are no names or values.
func plainWords(line string) []string {
	var c Complaint
	words, _ := c.essence(line, nil, false)
	return stems(slices.DeleteFunc(words, func(word string) bool {
		return strings.ContainsAny(word, ".-/:") || cmdline.Among(word, connectives) && !isDecisive(word)
	}))
}
