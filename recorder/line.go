package recorder

import (
	"slices"
	"strings"

	"shellmem/internal/cmdline"
)

// lines returns what an event says was entered, oldest first.
func (e *event) lines() []string {
	if e.text != "" {
		return []string{strings.TrimRight(e.text, "\n")}
	}
	// Bash lists each entry as its number, a separator that the hook chose, and its text.
	entries := strings.Split(e.history, "\x1f")[1:]
	for i, entry := range entries {
		if end := strings.LastIndexByte(entry, '\n'); end >= 0 {
			entry = entry[:end]
		}
		entries[i] = strings.TrimRight(entry, "\n")
	}
	return entries
}

// isComment reports whether the line runs nothing.
func isComment(line string) bool {
	for part := range strings.Lines(line) {
		if part = strings.TrimSpace(part); part != "" && part[0] != '#' {
			return false
		}
	}
	return strings.TrimSpace(line) != ""
}

// endsShell reports whether the line is one after which no prompt is expected.
func endsShell(line string) bool {
	return slices.ContainsFunc(cmdline.Parse(line).Commands, func(c cmdline.Command) bool {
		return cmdline.Among(c.Name, "exit logout bye") || len(c.Wrappers) > 0 && c.Wrappers[0].Name == "exec"
	})
}

// aliases holds a bash's aliases by name.
type aliases map[string]string

// expand replaces the aliases that stand where a command begins, as bash does.
func (a aliases) expand(line string, using ...string) string {
	mentioned := false
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \t\n;|&()`", r) }) {
		mentioned = mentioned || a[word] != ""
	}
	if !mentioned {
		return line
	}
	var words []cmdline.Word
	for _, c := range cmdline.Parse(line).Commands {
		words = append(words, c.Program)
	}
	slices.SortFunc(words, func(x, y cmdline.Word) int { return y.Start - x.Start })
	for _, word := range words {
		if name := line[word.Start:word.End]; a[name] != "" && !slices.Contains(using, name) {
			line = line[:word.Start] + a.expand(a[name], append(using, name)...) + line[word.End:]
		}
	}
	return line
}

// differs reports whether zsh's expansion of a line runs other programs or
// arguments. It always differs in form: zsh drops comments and re-indents.
func differs(typed, expanded string) bool {
	if expanded == "" || expanded == typed {
		return false
	}
	return !slices.EqualFunc(cmdline.Parse(typed).Commands, cmdline.Parse(expanded).Commands, func(x, y cmdline.Command) bool {
		return x.Name == y.Name && len(x.Wrappers) == len(y.Wrappers) && slices.Equal(x.Argv(), y.Argv())
	})
}
