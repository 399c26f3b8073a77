package fault

import (
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/internal/session"
	"shellmem/summarize/lex"
)

// Suspect is the quick test that spares [judge] nearly every line of a long output.
func Suspect(raw string) bool {
	if isRoutineLog(raw) {
		return false
	}
	raw = session.Prefix(raw, longestError)
	_, worded := scan(raw)
	return worded || lex.StartsAny(raw, "E ", "E:", "Traceback", "curl: ", " ! [") || lex.ContainsAny(raw, "Error", "Exception", "*** ", "●") || hasSourcePosition(strings.TrimSpace(raw))
}

// Judge scores one line of output.
func Judge(raw string) Complaint {
	raw = session.Prefix(raw, longestError)
	c := Complaint{Line: undecorated(raw)}
	lower := strings.ToLower(c.Line)
	c.Symptom = SymptomOf(lower)
	if _, answer, ok := strings.Cut(lower, serverSays); ok {
		c.Symptom = SymptomOf(answer)
	}
	label := labelScore(lower)
	switch {
	case label < ScoreStated && isAside(lower) && c.Symptom != Untrusted, isOptionHelp(raw):
		return c
	case label == 0 && c.Symptom == NoSymptom && !lex.StartsAny(raw, "E  ", "npm e", "npm E"):
		return c
	case c.Symptom <= Vague && isWrapUp(lower), isBoilerplate(lower), strings.HasPrefix(lower, "code ") && strings.Count(lower, " ") == 1:
		c.Score, c.Labelled = ScoreWrapUp, label == ScoreStated
		return c
	}
	if lex.StartsAny(raw, "E  ", "npm e", "npm E") && !strings.HasPrefix(lower, "code ") {
		label = max(label, 2)
	}
	c.Score, c.Labelled = label, label == ScoreStated
	switch c.Symptom {
	case NoSymptom:
	case Vague:
		c.Score += 2
	case Bug:
		c.Score += ScoreStated - 1 // a test fails for a reason, which may be on another line
	case Untrusted, Exhausted:
		if c.Score += ScoreStated + 1; !isAside(lower) {
			c.Score = max(c.Score, ScoreSure+1) // whatever else is reported follows from it
		}
	case LoggedOut, Denied:
		c.Score += ScoreStated + 1 // a cause, where other lines tend to be its effects
	default:
		c.Score += ScoreStated
	}
	if isKubeLog(raw) {
		c.Score = min(c.Score, ScoreStated-1) // the same error follows in plain words
	}
	if c.Symptom <= Vague && (hasSourcePosition(lower) || lex.StartsAny(c.Line, "FAILED ", "FAIL: ", "● ", "error[") || strings.Contains(lower, "): error ")) {
		c.Symptom = Bug
	}
	return c
}

// labelScore rates how plainly a line calls itself an error.
func labelScore(lower string) int {
	first, rest, _ := strings.Cut(lower, " ")
	name := strings.Trim(first, "[]:!")
	switch {
	case cmdline.Among(name, "error fatal panic fail failed erro exception critical") && (name != first || name == "error" || name == "failed"),
		lex.StartsAny(lower, "e: ", "(error) ", "error[", "--- fail", "! [", "an error occurred", "conflict (", "curl: (", "● "),
		strings.HasSuffix(first, "error:"), strings.HasSuffix(first, "exception:"),
		strings.HasSuffix(first, ":") && lex.StartsAny(rest, "error", "fatal", "*** ", "[emerg]"),
		hasSourcePosition(lower) && !lex.ContainsAny(lower, " warning", " note:", ": in "):
		return ScoreStated
	case lex.ContainsAny(lower, "error:", "error ", "fatal:", "error]", "=error", `"error"`, "fatal ", "=fatal", `"fatal"`, "=crit", "crit]", "panic:", "exception"):
		return 2
	}
	return 0
}

// hasSourcePosition reports whether a line starts like "main.go:12:3: ".
func hasSourcePosition(line string) bool {
	first, _, _ := strings.Cut(line, " ")
	file, position, ok := strings.Cut(first, ":")
	return ok && strings.Contains(file, ".") && !lex.IsDigit(file[len(file)-1]) &&
		strings.HasSuffix(position, ":") && lex.IsNumber(strings.ReplaceAll(position, ":", ""))
}

// isAside reports whether a line is advice, progress or source code.
func isAside(lower string) bool {
	return lex.StartsAny(lower, "warn", "[warn", "w: ", "npm warn", "npm notice", "hint:", "note:", "help:", "= note", "= help",
		"info", "[info", "debug", "[debug", "notice", "[notice", "deprecat", "see ", "try '", "try `", "usage:", "for more ",
		"at ", "throw ", "raise ", "> ", "+ ", "# ", "ok ", "ok:", "--- pass", "=== run", "[… ") ||
		lex.ContainsAny(lower, "warning:", "level=warn", `"level":"warn`, `"level":"info`, "level=info", " info ", " 0 errors", "failed=0", " 0 failed")
}

func isOptionHelp(raw string) bool {
	line := strings.TrimLeft(raw, " \t")
	return len(line) < len(raw) && len(line) > 2 && line[0] == '-' && (lex.IsLetter(line[1]) || line[1] == '-' && lex.IsLetter(line[2]))
}

// isWrapUp reports whether a line only says that an earlier one was fatal.
func isWrapUp(lower string) bool {
	return lex.StartsAny(lower, "make: *** [", "make[", "fail\t", "fail ", "exit status", "code ") || cmdline.Among(lower, "fail failed") ||
		lex.ContainsAny(lower, "exited with", `" did not complete successfully`, "errors occurred!", "exit code", ": exit status", "non-zero", "command failed", "build failed", "build failure")
}

// isBoilerplate reports whether a line ends many different failures alike.
func isBoilerplate(lower string) bool {
	return lex.ContainsAny(lower, "failed to push some refs", "could not read from remote", "could not compile",
		"aborting due to", "subprocess-exited-with-error", "complete log of this run", "error collecting",
		"importerror while", "during collection", "planning failed", "ld returned", "test failed, to rerun",
		"please make sure you have", "[setup failed]", "exiting now", "hook declined", "due to previous error")
}

// isRoutineLog is the quickest test of all, for the lines that long outputs are made of.
func isRoutineLog(raw string) bool { return strings.Contains(session.Prefix(raw, 64), " INFO ") }
