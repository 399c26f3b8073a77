package fault

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/internal/session"
	"shellmem/internal/ui"
	"shellmem/summarize/lex"
)

// Canonical rewrites the errors that have several spellings into one.
func Canonical(line string) string {
	if name := MissingProgram(line); name != "" {
		return "command not found: " + name
	}
	if rest := WithoutShell(line); rest != line {
		// bash names the file first, zsh last.
		if what, file, ok := strings.Cut(rest, ": "); ok && strings.Contains(what, " ") && !strings.Contains(file, " ") {
			return file + ": " + what
		}
		return rest
	}
	if i := strings.Index(strings.ToLower(line), serverSays); i >= 0 && i < len(line) {
		return line[i:]
	}
	if _, state, ok := strings.Cut(line, ": Unit "); ok && strings.Contains(state, " is ") {
		return "the systemd unit is " + lex.Between(state, " is ", "\n")
	}
	if _, cause, ok := strings.Cut(line, "denied: "); ok && SymptomOf(cause) == LoggedOut {
		return cause // a registry's answer, which push and pull wrap differently
	}
	// Which AWS call met the error matters only if that call is what is denied.
	if code := lex.Between(line, "An error occurred (", ")"); code != "" && !strings.Contains(code, "Denied") {
		_, message, _ := strings.Cut(line, " operation")
		_, message, _ = strings.Cut(message, ": ")
		return code + ": " + message
	}
	if _, cause, ok := strings.Cut(line, "api error "); ok {
		return cause
	}
	// Ansible names the host, and compilers the file, before the error.
	if _, rest, ok := strings.Cut(line, "]: "); ok && strings.HasPrefix(line, "fatal: [") {
		return rest
	}
	if hasSourcePosition(line) {
		_, line, _ = strings.Cut(line, " ")
	}
	return line
}

// WithoutShell drops the "bash: line 3: " before a shell's own error.
func WithoutShell(line string) string {
	shell, rest, ok := strings.Cut(line, ": ")
	if !ok || !cmdline.Among(strings.TrimPrefix(path.Base(shell), "-"), "bash zsh sh dash") {
		return line
	}
	if position, after, ok := strings.Cut(rest, ": "); ok && lex.IsNumber(strings.TrimPrefix(position, "line ")) {
		return after
	}
	return rest
}

// MissingProgram returns the name in any shell's "command not found".
func MissingProgram(line string) string {
	if _, name, ok := strings.Cut(line, "command not found: "); ok {
		return name
	}
	if name := lex.Between(line, "exec: executable ", " not found"); name != "" {
		return name // a cluster's credential plugin
	}
	if name := lex.Between(line, `exec: "`, `"`); name != "" && strings.Contains(line, "executable file not found") {
		return name // as Go programs put it
	}
	if strings.HasPrefix(line, "Command '") && strings.Contains(line, "' not found") {
		return lex.Between(line, "'", "'")
	}
	rest, ok := strings.CutSuffix(line, ": command not found")
	if !ok && lex.ContainsAny(line, "sh: ", "make: ") {
		rest, ok = strings.CutSuffix(line, ": not found")
	}
	if !ok && lex.StartsAny(line, "make: ", "env: ", "/usr/bin/env: ") {
		rest, ok = strings.CutSuffix(line, ": No such file or directory")
	}
	if !ok || strings.Contains(rest, `\r`) { // there the line ends are at fault
		return ""
	}
	return strings.Trim(rest[strings.LastIndexByte(rest, ' ')+1:], "'‘’")
}

func isKubeLog(raw string) bool {
	return len(raw) > 22 && (raw[0] == 'E' || raw[0] == 'W') && lex.IsNumber(raw[1:5]) && raw[5] == ' '
}

// undecorated drops the frames, gutters and time stamps around a message.
func undecorated(raw string) string {
	line := strings.Trim(raw, " \t\r│╷╵┃|@×✗✖❌")
	if isKubeLog(line) {
		_, line, _ = strings.Cut(line, "] ")
	}
	if source, rest, ok := strings.Cut(line, " | "); ok && !strings.Contains(strings.TrimSpace(source), " ") && !lex.IsNumber(source) && lex.IsLetter(source[0]) {
		line = strings.TrimSpace(rest) // compose and ansible say who spoke
	}
	for _, gutter := range [...]string{"X ", "npm ERR! ", "npm error ", "E  ", "remote: ", "=> "} {
		line = strings.TrimSpace(strings.TrimPrefix(line, gutter))
	}
	for {
		first, rest, ok := strings.Cut(line, " ")
		if !ok || !strings.ContainsAny(first, ":/-.#") || strings.Trim(first, "0123456789:/-.,+TZ[]#") != "" || !strings.ContainsAny(first, "0123456789") {
			return line
		}
		line = strings.TrimSpace(rest)
	}
}

// MessageIn replaces the fields of a JSON or logfmt line with the message and
// cause that they hold. Any other line is returned as it is.
func MessageIn(line string) string {
	var message string
	for key := range strings.FieldsSeq("msg message reason error err stderr") {
		for _, opening := range [...]string{`"` + key + `": "`, `"` + key + `":"`, " " + key + `="`} {
			i := strings.Index(line, opening)
			if i < 0 {
				continue
			}
			if quoted, err := strconv.QuotedPrefix(line[i+len(opening)-1:]); err == nil {
				value, _ := strconv.Unquote(quoted)
				message = lex.Joined(": ", message, strings.Join(strings.Fields(value), " "))
			}
		}
	}
	if host, _, ok := strings.Cut(line, "]: "); ok && message != "" && strings.HasPrefix(line, "fatal: [") {
		return host + "]: " + message // where ansible met it
	}
	return cmp.Or(message, line)
}

// adviceOpenings start a sentence that says what to do, and not what happened.
const adviceOpenings = "see, please, try, run, use, to, for more, for details, you may, you can, you might, you should, check, " +
	"did you, do you, have you, consider, make sure, ensure, is the, read, refer, visit, learn, if, contact, maybe, perhaps"

func isAdvice(sentence string) bool {
	opening := strings.ToLower(session.Prefix(sentence, 16))
	for advice := range lex.Items(adviceOpenings) {
		if rest, ok := strings.CutPrefix(opening, advice); ok && lex.StartsAny(rest, " ", ",") {
			return true
		}
	}
	return false
}

// withoutAdvice cuts a line at its first sentence of advice.
func withoutAdvice(line string) string {
	line, _, _ = strings.Cut(line, " -> [Help ")
	for i := 1; i+2 < len(line); i++ {
		if line[i+1] == ' ' && strings.IndexByte(".;!?-", line[i]) >= 0 && isAdvice(strings.TrimLeft(line[i+2:], " (-")) {
			return line[:i]
		}
	}
	return line
}

// Brief is the error as short as it can be while still saying the cause, which
// comes last in a chain such as "deploying: uploading: access denied".
func (c Complaint) Brief() string { return shortened(ui.Line(c.Line, 0), lex.ErrorWidth) }

func shortened(line string, width int) string {
	if len(line) <= width {
		return line
	}
	line = withoutAdvice(line)
	for len(line) > width {
		_, rest, _ := strings.Cut(line, ": ")
		if len(rest) < width/2 || SymptomOf(line) == Missing && SymptomOf(rest) == NoSymptom { // the rest is only where it was looked for
			break
		}
		line = "… " + rest
	}
	return lex.ShortMiddle(line, width)
}

// Heart is the part of a chained error that a person would quote: the last that
// has the symptom, else the last that is a phrase.
func (c Complaint) Heart() string {
	line := withoutAdvice(Canonical(c.Line))
	if MissingProgram(line) != "" {
		return line
	}
	var heart string
	best := -1
	for _, link := range chain(strings.Replace(withoutDumps(line), "returned error: ", "returned ", 1)) {
		if sentence, rest, ok := strings.Cut(link, ". "); ok && !strings.HasSuffix(sentence, ".g") && rest != "" {
			link = sentence
		}
		if code, rest, ok := strings.Cut(link, ") "); ok && strings.HasPrefix(code, "(") && !strings.Contains(code, " ") {
			link = rest
		}
		if _, description, ok := strings.Cut(link, " desc = "); ok {
			link = description
		}
		rank := min(strings.Count(link, " "), 2)
		if rank > 0 && c.Symptom > Vague && SymptomOf(link) == c.Symptom {
			rank = 3
		}
		if rank >= best {
			heart, best = link, rank
		}
	}
	return strings.TrimRight(heart, ". ")
}
