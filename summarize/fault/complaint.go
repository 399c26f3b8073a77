// Package fault reads errors, whichever program printed them.
//
// [Find] picks the line that states one and gives it a [Symptom].
// [Complaint.Signature] is equal when that error is met again, with other ids,
// paths and wrappers. A signature is kept in people's files, so a change to how it
// is made needs a new version of the runbook's index, which then matches by text.
package fault

import (
	"cmp"
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/internal/session"
	"shellmem/summarize/lex"
)

// How sure we are that a line states an error.
const (
	ScoreWrapUp = 1 // says only that something above it failed
	ScoreStated = 4 // has a label such as "error:", or a known symptom
	ScoreSure   = 8 // has both
)

const longestError = 1200

// serverSays comes between psql's account of connecting and the server's refusal.
const serverSays = " failed: fatal: "

// A Complaint is the line of output that states an error.
type Complaint struct {
	Line     string
	Score    int
	Symptom  Symptom
	Labelled bool   // the program itself called it an error
	Heading  string // the line alone, if a cause that was listed under it has been added
	released bool   // it is read as by the first release, whose signatures people still have
}

// Find returns the line that best states why a command failed. Among
// equals the first wins, since later errors tend to follow from it.
func Find(output string) Complaint {
	lines := lex.Edges(output, 120, 280)
	var best Complaint
	at, inTraceback := -1, false
	for i, raw := range lines {
		listed := i > 0 && strings.HasPrefix(strings.TrimSpace(raw), "* ") && strings.HasSuffix(lines[i-1], ":") && strings.Contains(lines[i-1], "rror")
		if !inTraceback && !listed && !Suspect(raw) {
			continue
		}
		c := Judge(raw)
		indented := raw[0] == ' ' || raw[0] == '\t'
		switch {
		case strings.HasPrefix(raw, "Traceback (most recent"):
			inTraceback = true
			continue
		case inTraceback && indented:
			continue
		case inTraceback:
			// The last exception is the one that ended the program.
			inTraceback, c.Score, c.Labelled = false, max(best.Score, ScoreSure)+1, true
		case listed: // under "Errors:", as HashiCorp's tools give the cause
			c.Line, c.Score, c.Labelled = strings.TrimPrefix(c.Line, "* "), ScoreSure+1, true
		case indented && i > 0 && c.Score > ScoreWrapUp && !c.Labelled && MessageIn(c.Line) == c.Line:
			c.Score -= 2
		}
		if c.Score > best.Score {
			best, at = c, i
		}
	}
	if at < 0 {
		return lastWords(lines)
	}
	if best.Score == ScoreWrapUp {
		// Under make or a build, the program that failed had its say just before.
		const reach = 3
		if said := lastWords(lines[max(at-reach, 0):at]); isSentence(said.Line) {
			return said
		}
	}
	best.Line = MessageIn(best.Line)
	if cause := causeIn(lines[at+1:]); cause != "" && !strings.Contains(best.Line, cause) {
		best.Heading = best.Line
		best.Line, best.Symptom = strings.TrimRight(best.Line, ".:")+": "+cause, max(best.Symptom, SymptomOf(cause))
		return best
	}
	return best.continued(lines[at+1:])
}

// causeIn returns the last of the causes that are listed under an error: after
// "Caused by", among the frames of a stack, or as a tree of "> " lines.
func causeIn(lines []string) (cause string) {
	listing := false
	for _, raw := range lines {
		line := strings.TrimSpace(session.Prefix(raw, longestError))
		rest, announced := strings.CutPrefix(strings.Replace(line, "caused by:", "Caused by:", 1), "Caused by:")
		switch indented := raw[0] == ' ' || raw[0] == '\t'; {
		case announced:
			cause, listing = strings.TrimSpace(rest), rest == ""
		case listing && indented:
			if cause == "" || lex.IsDigit(line[0]) || SymptomOf(line) > max(SymptomOf(cause), Vague) {
				cause = undecorated(line)
			}
		case strings.HasPrefix(line, "> ") && !strings.Contains(line, " | "):
			cause = line[2:]
		case !indented:
			return cause
		}
	}
	return cause
}

// continued adds to a line that only announces the error the lines that state it.
func (c Complaint) continued(rest []string) Complaint {
	const reach = 4
	for _, raw := range rest[:min(len(rest), reach)] {
		next, separator := Judge(raw), " "
		switch {
		case strings.HasSuffix(c.Line, "{") && MessageIn(next.Line) != next.Line:
			c.Line, c.Symptom = MessageIn(next.Line), max(c.Symptom, next.Symptom)
			return c
		case next.Line == "", strings.HasSuffix(c.Line, "{"):
			continue
		case isHeading(c.Line), c.saysLittle() && isWrapped(c.Line, next.Line):
		case c.Symptom <= Vague && next.Score > ScoreWrapUp && next.Symptom != Bug && c.saysLittle():
			separator = ": "
		default:
			return c
		}
		c.Line, c.Symptom = c.Line+separator+MessageIn(next.Line), max(c.Symptom, next.Symptom)
	}
	return c
}

// saysLittle reports whether the line could head many different errors.
func (c Complaint) saysLittle() bool {
	causes := c.causes(nil, false)
	return causes[len(causes)-1].uncommon < telling-1
}

// isSentence tells a message from a command that make echoed, or a line of progress.
func isSentence(line string) bool {
	words := strings.Fields(strings.ToLower(line))
	return len(words) >= telling && slices.ContainsFunc(words, func(word string) bool { return cmdline.Among(word, "is are was not no has must needs requires") })
}

// isHeading reports whether the line only announces the one after it.
func isHeading(line string) bool {
	return strings.HasSuffix(line, ":") && strings.Count(line, " ") < 6
}

// lastWords stands in when nothing looks like an error: a program that gives
// up tends to say why in its last sentence.
func lastWords(lines []string) Complaint {
	const reach, sentence = 8, 3
	for _, line := range lines[:min(len(lines), 3)] {
		if lex.StartsAny(line, "usage:", "Usage:") {
			return Complaint{Line: undecorated(lines[0]), Symptom: Misuse}
		}
	}
	var last string
	for _, raw := range slices.Backward(lines[max(len(lines)-reach, 0):]) {
		line := undecorated(session.Prefix(raw, longestError))
		if len(lex.Alphanumerics(line)) == 0 || isAside(strings.ToLower(line)) {
			continue
		}
		if strings.Count(line, " ") >= sentence && !isAdvice(line) {
			return Complaint{Line: MessageIn(line)}
		}
		last = cmp.Or(last, line)
	}
	return Complaint{Line: last}
}

// isWrapped reports whether one sentence runs on from a line to the next.
func isWrapped(line, next string) bool {
	first, _, _ := strings.Cut(next, " ")
	return !lex.EndsAny(line, ".", "!", "?") && cmdline.Among(first, "is was has does did cannot could must")
}
