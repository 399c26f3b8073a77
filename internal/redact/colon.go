package redact

import (
	"strings"

	"shellmem/internal/cmdline"
)

// messages lists words that show "password: …" to be a message and not a setting.
const messages = "not no is was has must cannot can't could the a an for to of in and or invalid incorrect wrong missing expired " +
	"failed failure error denied unknown required command permission authentication sorry updated unchanged changed found " +
	"unbound empty please enter unexpected bad forbidden unauthorized não inválida incorreta incorrecta de do da la el"

// afterColon handles "name: value", which is YAML, JSON, a header, a prompt or a message.
func (s *scanner) afterColon(name label, i int) {
	if strings.HasPrefix(s.text[i:], "** ") {
		i += 2
	}
	at := s.skip(i, " \t")
	line := strings.TrimRight(s.lineAfter(at), " \t")
	inPath := s.before(name.start) == '/' && name.is("passwd shadow secret token key")
	switch {
	case inPath, name.text == "PASS", s.before(name.start) == ':' && at == i:
		// A file's name before grep's or an error's colon, a test's result, an ARN.
	case cmdline.Among(line, "| |- |+ > >-"), line == "" && s.opensLine(name.start) && !name.is("secret"):
		s.block(name, at+len(line), line == "")
	case line == "{":
		s.object(name, at+1)
	case name.class == password && strings.Contains(line, `send "`):
		s.answer(at + strings.Index(line, `send "`) + len("send "))
	case at == i && !isQuote(s.before(i-1)) && line != "" && isQuote(line[0]) && !s.opensLine(name.start):
		// The end of a quoted prompt or pattern.
	case !s.opensLine(name.start) || line == "" || isQuote(line[0]) || line[0] == '\\':
		_, end, quoted := s.value(at)
		alone := end == at+len(line) && name.class == password && !isMessage(line)
		if !quoted || !strings.HasPrefix(line[1:], " ") {
			s.assigned(name, at, !alone)
		}
	default:
		line, _, _ = strings.Cut(line, " #")
		phrase := strings.Contains(line, " ")
		if phrase && name.class == password && !name.is("passwd pwd pass") && !isMessage(line) && !strings.ContainsAny(line, ":=(") {
			s.accept(name, at, at+len(line))
		}
		s.assigned(name, at, phrase || isMessage(line) || name.is("secret") && (isResourceName(line) || len(line) < 10))
	}
}

// answer masks the string at i, which expect sends to a password prompt.
func (s *scanner) answer(i int) {
	start, end, _ := s.value(i)
	s.literal(start, start+len(strings.TrimSuffix(strings.TrimSuffix(s.text[start:end], `\r`), `\n`)))
}

func isMessage(line string) bool {
	for word := range strings.FieldsSeq(strings.ToLower(line)) {
		if cmdline.Among(strings.Trim(word, ".,:!"), messages) {
			return true
		}
	}
	return false
}
