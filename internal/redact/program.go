package redact

import (
	"strings"

	"shellmem/internal/cmdline"
)

// program applies the rules of the program named at text[start:end], wherever
// that is: at a prompt, inside ssh's argument, in the output of ps, in a note.
func (s *scanner) program(start, end int) {
	switch name := s.text[start:end]; name {
	case "echo", "printf", "yes":
		s.echoed(start, name)
	default:
		if synopses := usageOf(name); synopses != "" {
			s.alert(start)
			s.alert(start + len(s.lineAfter(start))) // wrapping may have pushed its secret to the next line
			s.verb(start, synopses)
		}
	}
}

// verb masks what the synopses point at in the arguments after the word at start.
func (s *scanner) verb(start int, synopses string) {
	name := s.text[start:s.while(start, inName)]
	if start < s.parsedTo[name] {
		return
	}
	text := s.commandAt(start)
	var commands []cmdline.Command
	for rule := range strings.SplitSeq(synopses, "; ") {
		if !mayApply(rule, text[min(len(name), len(text)):]) {
			continue
		}
		if commands == nil {
			if commands = s.parse(start, name, text); len(commands) == 0 {
				return
			}
		}
		args := commands[0].Args
		if wrappers := commands[0].Wrappers; len(wrappers) > 0 {
			args = wrappers[0].Args
		}
		invocation{s, start, args}.apply(rule)
	}
}

func (s *scanner) parse(start int, name, text string) []cmdline.Command {
	commands := cmdline.Parse(text).Commands
	if s.parsedTo == nil {
		s.parsedTo = map[string]int{}
	}
	if len(commands) > 0 {
		s.parsedTo[name] = start + commands[0].End
	}
	return commands
}

// listed returns the command at start if it is written as a list, in JSON,
// Python, YAML or a log, with spaces in the place of the list's punctuation.
func (s *scanner) listed(start int) (command string, ok bool) {
	end := s.while(start, inName)
	item := s.skip(end, `"'`)
	var b strings.Builder
	b.WriteString(s.text[start:end])
	add := func(from, to int) { b.WriteString(strings.Repeat(" ", from-start-b.Len()) + s.text[from:to]) }
	if strings.HasPrefix(s.text[item:], ",") && item > end {
		for from, to := range s.literals(item + 1) {
			add(from-1, to+1)
		}
		return b.String(), true
	}
	if s.before(start) == '"' && (strings.HasPrefix(s.text[end:], `" "`) || strings.HasPrefix(s.text[end:], `" a`) && s.before(start-1) == '=') {
		for next := item; strings.HasPrefix(s.text[next:], " ") && next-start < reach/8; next = start + b.Len() {
			from := s.skip(next+1, "a0123456789=") // the audit log has a1="…"
			_, to, quoted := s.value(from)
			if !quoted {
				break
			}
			add(from, to+1)
		}
		return b.String(), true
	}
	if !strings.HasPrefix(s.text[item:], "\n") || !strings.HasPrefix(strings.TrimLeft(s.lineBefore(start), " "), "- ") {
		return "", false
	}
	for next := s.skip(item, " \n"); strings.HasPrefix(s.text[next:], "- ") && next-start < reach/8; next = s.skip(start+b.Len(), " \r\n") {
		add(next+2, next+2+len(s.lineAfter(next+2)))
	}
	return b.String(), true
}

// commandAt returns the text from start to the end of its line, continuation
// lines included, or to the end of the quotes that it lies in.
func (s *scanner) commandAt(start int) string {
	if command, ok := s.listed(start); ok {
		return command
	}
	end := start + len(s.lineAfter(start))
	for strings.HasPrefix(s.text[end-1:], "\\\n") && end-start < reach {
		end += 1 + len(s.lineAfter(end+1))
	}
	before := s.lineBefore(start)
	var open byte
	for i := range len(before) {
		if c := before[i]; c == open {
			open = 0
		} else if open == 0 && isQuote(c) && (i == 0 || !isAlnum(before[i-1])) {
			open = c
		}
	}
	if open != 0 {
		if closing, ok := s.closing(start, string(open)); ok {
			end = closing
		}
	}
	return s.text[start:end]
}

// word masks an argument from its skip'th byte on. offset is where its command starts.
func (s *scanner) word(offset int, w cmdline.Word, skip int) {
	if skip >= len(w.Text) {
		return
	}
	value, typed := w.Text[skip:], s.text[offset+w.Start:offset+w.End]
	if at := strings.LastIndex(typed, value); at >= 0 {
		if !w.Expands || !strings.Contains(value, "`") {
			s.literal(offset+w.Start+at, offset+w.Start+at+len(value))
		}
	} else if !standsIn(value, 0) {
		// Quotes or backslashes lie within the secret.
		s.seen.add(value)
		s.add(offset+w.Start+max(0, strings.Index(typed, w.Text[:skip]))+skip, offset+w.End)
	}
}
