package redact

import (
	"regexp"
	"strings"
)

// scanner makes one pass over a text. Each rule has a cheap trigger here, so
// that harmless text costs a few nanoseconds a byte and no allocation.
type scanner struct {
	text  string
	seen  *seen
	spans []span

	public   []span         // certificates and public keys, which only look secret
	parsedTo map[string]int // by program: where its last command ended
}

func (s *scanner) scan() {
	text := s.text
	for i := 0; i < len(text); {
		// Deep inside a secret there is nothing more to find, and looking would be quadratic.
		const margin = 64
		if n := len(s.spans); n > 0 && s.spans[n-1].start <= i {
			i = max(i, s.spans[n-1].end-margin)
		}
		if !inName(text[i]) {
			s.punctuation(i)
			i++
			continue
		}
		start, stem := i, false
		for last := uint32(0); i < len(text) && inName(text[i]); i++ {
			last = last<<8 | uint32(text[i]|0x20)
			stem = stem || isStem(last&0xffffff)
		}
		if stem || i-start == 2 && strings.EqualFold(text[start:i], "pw") {
			s.named(start, i)
		}
		switch text[start:i] {
		case "login", "Login", "credentials", "Credentials", "creds", "credenciais", "credenciales":
			s.login(i)
			s.loginOption(i)
		case "user", "username":
			s.userAndPass(i)
		case "-u", "-U", "--user", "--username", "-user", "-username", "auth", "-auth":
			s.userOption(start, i)
			if text[i-1] == 'h' { // auth
				s.loginOption(i)
			}
		}
		if i < len(text) && text[i] == ' ' {
			s.program(start, i)
		}
	}
	s.keyBlocks()
	s.secretManifests()
	s.tokens()
}

func (s *scanner) punctuation(i int) {
	switch rest := s.text[i:]; rest[0] {
	case ':':
		switch {
		case strings.HasPrefix(rest, "://"):
			s.url(i + len("://"))
		case strings.HasPrefix(rest, ":5432:"), strings.HasPrefix(rest, ":*:"):
			s.pgpass(i)
		case s.before(i) == ']' && hasAny(rest, strings.HasPrefix, ":587 :465 :25"):
			s.relayLogin(i)
		case strings.HasPrefix(rest, ":thin:"):
			s.oracleLogon(i + len(":thin:"))
		}
	case '@':
		s.dataSource(i)
	case '>':
		s.aclPassword(i)
	case '$':
		s.passwordHash(i)
	case '<':
		if strings.HasPrefix(rest, "<<< ") || strings.HasPrefix(rest, "<<<'") || strings.HasPrefix(rest, `<<<"`) {
			s.hereString(i)
		}
	}
}

// add masks text[start:end] and remembers it.
func (s *scanner) add(start, end int) {
	if value := s.text[start:end]; value != "" && value != Mask {
		s.spans = append(s.spans, span{start: start, end: end})
		s.seen.add(value)
	}
}

// literal is add, unless the value only stands for a secret.
func (s *scanner) literal(start, end int) {
	if start < end && !standsIn(s.text[start:end], s.before(start)) {
		s.add(start, end)
	}
}

// before is the byte before position i, or a newline at the start.
func (s *scanner) before(i int) byte {
	if i == 0 {
		return '\n'
	}
	return s.text[i-1]
}

// reach bounds how far a rule looks from its trigger, so that one long line
// full of triggers costs no more than many short ones.
const reach = 4096

// lineBefore is the text from the start of i's line up to i.
func (s *scanner) lineBefore(i int) string {
	text := s.text[max(0, i-reach/8):i]
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// lineAfter is the text from i to the end of its line.
func (s *scanner) lineAfter(i int) string {
	line, _, _ := strings.Cut(s.text[i:min(len(s.text), i+reach)], "\n")
	return strings.TrimSuffix(line, "\r")
}

// skip returns the first position from i whose byte is not in set.
func (s *scanner) skip(i int, set string) int {
	for i < len(s.text) && strings.IndexByte(set, s.text[i]) >= 0 {
		i++
	}
	return i
}

// until returns the first position from i whose byte is in set.
func (s *scanner) until(i int, set string) int {
	rest := s.text[i:min(len(s.text), i+reach)]
	if n := strings.IndexAny(rest, set); n >= 0 {
		return i + n
	}
	return i + len(rest)
}

// while returns the first position from i whose byte is not ok.
func (s *scanner) while(i int, ok func(byte) bool) int {
	for i < len(s.text) && ok(s.text[i]) {
		i++
	}
	return i
}

// pattern applies one of the user's own patterns.
func (s *scanner) pattern(pattern *regexp.Regexp) {
	for _, match := range pattern.FindAllStringSubmatchIndex(s.text, -1) {
		start, end := matched(match)
		around := s.text[max(0, start-len(Mask)+1):min(len(s.text), start+len(Mask))]
		if at := strings.Index(around, Mask); at < 0 || end > max(0, start-len(Mask)+1)+at+len(Mask) {
			s.add(start, end)
		}
	}
}

// matched returns the first group that took part in a match, else all of it.
func matched(match []int) (start, end int) {
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			return match[i], match[i+1]
		}
	}
	return match[0], match[1]
}

func isLower(c byte) bool  { return c-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool    { return isDigit(c) || (c|0x20)-'a' < 6 }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }

// inName accepts the bytes of Latin letters with accents too, for "contraseña".
func inName(c byte) bool {
	return isAlnum(c) || c == '_' || c == '-' || c == '.' || c == 0xc3 || c == 0xb1 || c == 0x91
}

func inBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' }

func all(text string, ok func(byte) bool) bool {
	for i := range len(text) {
		if !ok(text[i]) {
			return false
		}
	}
	return true
}

func some(text string, ok func(byte) bool) bool {
	return !all(text, func(c byte) bool { return !ok(c) })
}

// hasAny reports whether test holds for text and any word of a list.
func hasAny(text string, test func(text, word string) bool, list string) bool {
	for word := range strings.SplitSeq(list, " ") {
		if test(text, word) {
			return true
		}
	}
	return false
}
