package page

import (
	"net/url"
	"slices"
	"strings"
)

// Mark is what a line knows about itself, kept in a comment that Obsidian and
// GitHub do not show: "<!-- shellmem session=3f2a… sum=9c1e -->".
type Mark string

// Field is the name of a value in a mark.
type Field string

// The fields.
const (
	FieldID       Field = "id"
	FieldProject  Field = "project"
	FieldSession  Field = "session"
	FieldRecord   Field = "record"
	FieldHost     Field = "host"
	FieldKeeper   Field = "keeper" // the host that derived it, where that is another
	FieldSum      Field = "sum"    // of derived text as we wrote it, which shows an edit by hand
	FieldDate     Field = "date"
	FieldTTL      Field = "ttl"
	FieldPinned   Field = "pinned"
	FieldArchived Field = "archived"
	FieldVersion  Field = "version" // of a shared file: see [Document.Fingerprint]
	FieldSig      Field = "sig"
	FieldWhere    Field = "where"
	fieldAuthor   Field = "by"
	fieldStart    Field = "start"
	fieldEnd      Field = "end"
	fieldCommands Field = "commands"
	fieldFailures Field = "failures"
	FieldBranch   Field = "branch"
	FieldWorktree Field = "worktree"
	fieldTickets  Field = "tickets"
	fieldActive   Field = "active"
	fieldStated   Field = "stated"
	FieldPartial  Field = "partial" // a session of which only the failures were kept
	fieldSteps    Field = "steps"
)

// What a mark stands between.
const (
	MarkOpen  = "<!-- shellmem "
	MarkClose = "-->"
)

// CutMark takes the mark out of a line.
func CutMark(line string) (string, Mark) {
	at := strings.LastIndexByte(line, '<')
	if at >= 0 && !strings.HasPrefix(line[at:], MarkOpen) {
		at = strings.LastIndex(line, MarkOpen)
	}
	if at < 0 || at > 0 && line[at-1] == '\\' {
		return line, ""
	}
	fields, after, closed := strings.Cut(line[at+len(MarkOpen):], MarkClose)
	if !closed {
		return line, ""
	}
	return strings.TrimRight(line[:at], " ") + after, Mark(strings.TrimSpace(fields))
}

// Get returns a field's value, or nothing.
func (m Mark) Get(f Field) string {
	for rest := string(m); ; {
		before, after, found := strings.Cut(rest, string(f))
		if !found {
			return ""
		}
		at := len(m) - len(rest) + len(before)
		if rest = after; strings.HasPrefix(after, "=") && (at == 0 || m[at-1] == ' ') {
			value, _, _ := strings.Cut(after[1:], " ")
			if strings.IndexByte(value, '%') >= 0 || strings.IndexByte(value, '+') >= 0 {
				value, _ = url.QueryUnescape(value)
			}
			return value
		}
	}
}

// With sets a field. An empty value takes it out.
func (m Mark) With(f Field, value string) Mark {
	pairs := slices.DeleteFunc(strings.Fields(string(m)), func(pair string) bool { return strings.HasPrefix(pair, string(f)+"=") })
	if value != "" {
		value = strings.ReplaceAll(url.QueryEscape(value), "--", "-%2D")
		pairs = append(pairs, string(f)+"="+strings.ReplaceAll(strings.ReplaceAll(value, "%2F", "/"), "%3A", ":"))
	}
	return Mark(strings.Join(pairs, " "))
}

// Comment is the mark as it follows the text of a line.
func (m Mark) Comment() string {
	if m == "" {
		return ""
	}
	return " " + MarkOpen + string(m) + " " + MarkClose
}
