package redact

import (
	"slices"
	"strings"

	"shellmem/internal/cmdline"
)

// program applies the rules of the program named at text[start:end], wherever
// that is: at a prompt, inside ssh's argument, in the output of ps, in a note.
func (s *scanner) program(start, end int) {
	name := s.text[start:end]
	u, known := usageOf(name)
	prints := name == "echo" || name == "printf" || name == "yes"
	if !known && !prints && name != "secret" && name != "secrets" && name != "kv" || start < s.parsedTo[name] {
		return
	}
	text := s.commandAt(start)
	switch {
	case prints && !hasAny(text, strings.Contains, "| >"):
	case prints && !hasAny(text, strings.Contains, secretReaderHints):
	case known && !u.mayApply(text):
	case !known && !prints && !strings.Contains(text, "="):
	default:
		commands := cmdline.Parse(text).Commands
		if len(commands) == 0 {
			return
		}
		c := &commands[0]
		if s.parsedTo == nil {
			s.parsedTo = map[string]int{}
		}
		s.parsedTo[name] = start + c.End
		switch {
		case prints:
			s.printed(start, commands)
		case !known:
			s.stored(start, name, c)
		case len(c.Wrappers) > 0:
			s.arguments(start, u, c.Wrappers[0].Args)
		default:
			s.arguments(start, u, c.Args)
		}
	}
}

// mayApply spares most commands the parser.
func (u usage) mayApply(text string) bool {
	if u.when != "" {
		return hasAny(text, strings.Contains, u.when)
	}
	return u.after != "" || u.logon || u.prefix != "" || strings.Contains(text, " -")
}

// commandAt returns the text from start to the end of its line, continuation
// lines included, or to the end of the quotes that it lies in.
func (s *scanner) commandAt(start int) string {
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

func (s *scanner) arguments(offset int, u usage, args []cmdline.Word) {
	if u.when != "" && !slices.ContainsFunc(args, func(w cmdline.Word) bool {
		return cmdline.Among(strings.TrimPrefix(w.Text, "--type="), u.when) || cmdline.Among(strings.Split(w.Text, "=")[0], u.when)
	}) {
		return
	}
	var operands []cmdline.Word
	for i, arg := range args {
		if !strings.HasPrefix(arg.Text, "-") {
			operands = append(operands, arg)
		}
		if w, skip, ok := flagValue(args[i:], u.flags); ok {
			s.word(offset, w, skip)
		}
		if w, skip, ok := flagValue(args[i:i+1], u.attached); ok && !isOtherOption(w.Text) {
			s.word(offset, w, skip)
		}
		// Typed apart by mistake, it is still the password.
		if arg.Text == u.attached && i+1 < len(args) && chosen(args[i+1].Text) && !isOtherOption("-p"+args[i+1].Text) && !isDatabase(args[i+1].Text) {
			s.word(offset, args[i+1], 0)
		}
		if w, skip, ok := flagValue(args[i:], u.pairs); ok {
			s.pair(offset, w, skip)
		}
		if w, _, ok := flagValue(args[i:], u.cookies); ok {
			s.cookies(offset+w.Start, offset+w.Start+len(strings.TrimRight(s.text[offset+w.Start:offset+w.End], `"'`)))
		}
		if u.prefix != "" && strings.HasPrefix(arg.Text, u.prefix) {
			s.word(offset, arg, len(u.prefix))
		}
		if login, _, _ := strings.Cut(arg.Text, "@"); u.logon && strings.Count(login, "/") == 1 {
			arg.Text = login
			s.word(offset, arg, strings.IndexByte(login, '/')+1)
		}
	}
	for rule := range strings.FieldsSeq(u.after) {
		verb, n, _ := strings.Cut(rule, "+")
		at := slices.IndexFunc(operands, func(w cmdline.Word) bool { return w.Text == verb })
		if at < 0 && verb != "" {
			continue
		}
		if at += int(n[0] - '0'); n == "last" {
			at = len(operands) - 1
		}
		if at >= 0 && at < len(operands) && (verb != "login" || !strings.Contains(operands[at].Text, "=")) {
			s.word(offset, operands[at], 0)
		}
	}
}

func isDatabase(word string) bool {
	return len(word) < 12 && !some(word, isUpper) && all(word, inName) || strings.Contains(word, "_") && all(word, inName) && !strings.Contains(word, "-")
}

// isOtherOption knows the -p of docker and find, which can follow the word mysql.
func isOtherOption(arg string) bool {
	return strings.Contains(arg, ":") && !some(arg[2:], isLetter) || cmdline.Among(arg, "-print -print0 -printf -prune -perm -path")
}

// flagValue finds the value of the flag that args starts with, if it is one of
// flags: the word that holds it, and where in that word it starts.
func flagValue(args []cmdline.Word, flags string) (w cmdline.Word, skip int, ok bool) {
	arg := args[0].Text
	if flags == "" || len(arg) < 2 || arg[0] != '-' {
		return w, 0, false
	}
	name, _, joined := strings.Cut(arg, "=")
	// -su is -s and -u.
	cluster := len(arg) <= 6 && all(arg[1:], isLetter) && cmdline.Among("-"+arg[len(arg)-1:], flags) && !cmdline.Among(arg[:2], flags)
	switch {
	case joined && cmdline.Among(name, flags):
		return args[0], len(name) + 1, true
	case cmdline.Among(arg, flags) || cluster:
		if len(args) > 1 && !strings.HasPrefix(args[1].Text, "-") {
			return args[1], 0, true
		}
	case cmdline.Among(arg[:2], flags) && !hasAny(arg, strings.HasPrefix, "-key -kdf"):
		return args[0], 2, true
	}
	return w, 0, false
}

// pair masks the secret in USER:SECRET, or a key that is given as the user.
func (s *scanner) pair(offset int, w cmdline.Word, skip int) {
	at := strings.IndexAny(w.Text[skip:], ":%,")
	if at < 0 || strings.HasPrefix(w.Text[skip+at:], "://") {
		return
	}
	s.word(offset, w, skip+at+1)
	if w.Text = w.Text[:skip+at]; generated(w.Text[skip:]) && !strings.Contains(w.Text, "@") {
		s.word(offset, w, skip)
	}
}
