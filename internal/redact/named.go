package redact

import (
	"strings"

	"shellmem/internal/cmdline"
)

// label is a name that may announce a secret.
type label struct {
	text       string
	start, end int
	class      class
}

func (l label) is(list string) bool { return cmdline.Among(strings.ToLower(l.text), list) }

// named masks the value that belongs to the name at text[start:end], if the name calls for it.
func (s *scanner) named(start, end int) {
	const maxName = 80
	if end-start > maxName {
		return
	}
	name := label{text: s.text[start:end], start: start, end: end, class: classify(s.text[start:end])}
	if name.class == harmless || s.before(start) == '$' || strings.HasSuffix(name.text, ".") {
		return
	}
	if name.is("key") || name.is("token") {
		s.qualify(&name)
	}
	if name.class == harmless || s.pairedValue(name) {
		return
	}
	// Past what closes the name in "name": , ['name'] = and **name**:
	closed := s.skip(end, "\\\"'`]*")
	at := s.skip(closed, " \t")
	switch rest := s.text[at:]; {
	case strings.HasPrefix(rest, "::"), strings.HasPrefix(rest, "://"), strings.HasPrefix(rest, "== "):
	case strings.HasPrefix(rest, ":-") && s.before(start) == '{':
		s.assigned(name, at+2, false)
	case strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "=>"), strings.HasPrefix(rest, "?="):
		s.assigned(name, s.skip(at+2, " "), false)
	case strings.HasPrefix(rest, "=") && at == closed && !s.opensLine(start):
		s.assigned(name, at+1, false)
	case strings.HasPrefix(rest, "="):
		// "PASSWORD= make" sets nothing, and "password= x" in a file does.
		if value := s.skip(at+1, " \t"); value == at+1 || at > closed || name.text != strings.ToUpper(name.text) {
			s.assigned(name, value, false)
		}
	case strings.HasPrefix(rest, ":"):
		s.afterColon(name, at+1)
	case strings.HasPrefix(rest, ">") && s.before(start) == '<':
		if end := s.until(at+1, "<\n"); strings.HasPrefix(s.text[end:], "</") {
			s.accept(name, at+1, end)
		}
	case strings.HasPrefix(rest, ",") && closed > end && strings.HasSuffix(strings.TrimRight(s.lineBefore(start), `"' `), "("):
		s.spaced(name, s.skip(at+1, " "))
	case at > end && closed == end && name.text[0] == '-':
		s.flagged(name, at)
	case at > closed:
		s.spaced(name, at)
	}
}

// qualify reads the word before a name, for "API key" and "unexpected token".
func (s *scanner) qualify(name *label) {
	if before, ok := strings.CutSuffix(s.lineBefore(name.start), " "); ok {
		previous := strings.ToLower(before[strings.LastIndexAny(before, " \t*")+1:])
		name.class = classifyWord(previous, strings.ToLower(name.text))
	}
}

// opensLine reports whether only indentation and list marks come before i.
func (s *scanner) opensLine(i int) bool {
	return strings.Trim(s.lineBefore(i), " \t-+*>\"'") == ""
}

// accept masks text[start:end] if it is a value of the kind that the name announces.
func (s *scanner) accept(name label, start, end int) {
	value := s.text[start:end]
	switch {
	case value == "":
	case name.class == maybe && (!generated(value) || isUUID(value) && !hasAny(strings.ToLower(name.text), strings.Contains, "_key secret")):
	case name.class == likely && !chosen(value) && !(name.is("pin otp") && len(value) >= 4 && all(value, isDigit)):
	case isPath(value) && (name.class < password || wordy(value) > 0.5 || name.is("pwd")):
	case len(value) < 4 && all(value, isDigit) && (name.class < password || name.is("pass")):
	case name.is("secret --secret") && (strings.HasPrefix(value, "id=") || name.text[0] == '-' && !chosen(value)):
	case len(value) < 16 && strings.Contains(strings.ToLower(name.text), strings.ToLower(value)) && !standsIn(value, 0):
		// GRAFANA_PASSWORD=grafana must not hide the word for the whole session.
		s.spans = append(s.spans, span{start: start, end: end})
	default:
		s.literal(start, end)
	}
}

// assigned handles the value at i. In a sentence, a plain word is not taken for one.
func (s *scanner) assigned(name label, i int, sentence bool) {
	if strings.HasPrefix(s.text[i:], "`") && s.before(i) == '=' {
		return
	}
	if s.header(name, i) {
		return
	}
	if strings.HasPrefix(s.text[i:], `["`) {
		i++
	}
	start, end, quoted := s.value(i)
	value := s.text[start:end]
	if !quoted && (sentence && !chosen(value) || isCall(value)) {
		return
	}
	s.accept(name, start, end)
	// Terraform shows a change as "old" -> "new".
	if quoted && strings.HasPrefix(s.text[end+1:], " -> ") {
		s.assigned(name, end+len(`" -> `), true)
	}
}

// isCall reports whether a value is code, such as getpass() or config["key"].
func isCall(value string) bool {
	i := strings.IndexAny(value, "([")
	return i > 2 && all(value[:i], func(c byte) bool { return inName(c) && !isDigit(c) }) && wordy(value[:i]) > 0.5
}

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
	case cmdline.Among(line, "| |- |+ > >-"):
		s.block(name, at+len(line))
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
		s.assigned(name, at, phrase || isMessage(line) || name.is("secret token"))
	}
}

func isMessage(line string) bool {
	for word := range strings.FieldsSeq(strings.ToLower(line)) {
		if cmdline.Among(strings.Trim(word, ".,:!"), messages) {
			return true
		}
	}
	return false
}

// block masks the lines of a YAML block scalar, whose header ends at i.
func (s *scanner) block(name label, i int) {
	if name.class < secret {
		return
	}
	for start, end := range s.indented(name.start, i) {
		if !strings.HasPrefix(s.text[start:end], "-----") {
			s.literal(start, end)
		}
	}
}

// header handles the values of Authorization and Cookie, which hold several words.
func (s *scanner) header(name label, i int) bool {
	i = s.skip(i, "\\\"'")
	scheme := s.text[i:s.while(i, isLetter)]
	switch lower := strings.ToLower(name.text); {
	case cmdline.Among(strings.ToLower(scheme), "bearer basic token apikey ssws bot splunk negotiate ntlm oauth key geniekey") &&
		strings.HasPrefix(s.text[i+len(scheme):], " "):
		if start, end, _ := s.value(i + len(scheme) + 1); !strings.HasPrefix(s.text[start:end], "realm=") && !isMessage(s.text[start:end]) {
			s.literal(start, end)
		}
	case strings.HasSuffix(lower, "authorization"):
		if end := s.bareEnd(i); generated(s.text[i:end]) && !strings.HasPrefix(scheme, "AWS") {
			s.literal(i, end)
		}
	case cmdline.Among(lower, "cookie set-cookie --cookie"):
		s.cookies(i, s.until(i, "\"'\r\n"))
	default:
		return false
	}
	return true
}

func (s *scanner) cookies(start, end int) {
	for pair := range strings.SplitSeq(s.text[start:end], ";") {
		name, value, ok := strings.Cut(pair, "=")
		value, _, _ = strings.Cut(value, " ")
		if ok && len(value) >= 8 && !cmdline.Among(strings.ToLower(strings.TrimSpace(name)), "path domain expires max-age") {
			s.literal(start+len(name)+1, start+len(name)+1+len(value))
		}
		start += len(pair) + 1
	}
}

// flagged handles "--name value".
func (s *scanner) flagged(name label, i int) {
	if strings.HasPrefix(s.text[i:], "\\\n") {
		i = s.skip(i+2, " \t")
	}
	start, end, quoted := s.value(i)
	value := s.text[start:end]
	// Help texts write "--password PASSWORD" and "--token   The token to use".
	explains := !quoted && (isMessage(value) || all(value, func(c byte) bool { return isUpper(c) || c == '_' }) && classify(value) != harmless)
	if value == "" || !quoted && strings.IndexByte("-|<>&;#[", value[0]) >= 0 || explains {
		return
	}
	aligned := i-name.end > 1 && s.opensLine(name.start)
	s.assigned(name, i, aligned || !strings.HasPrefix(name.text, "--") && !name.is("-password -storepass -keypass -token"))
}

// pairedValue handles a name that is itself a value, with its own value beside it:
// "name: DB_PASSWORD, value: x" in any syntax.
func (s *scanner) pairedValue(name label) bool {
	at := s.skip(name.end, "\\\"', \t\r\n")
	if strings.HasPrefix(s.text[at:], `Type": "SecureString"`) {
		at = s.skip(at+len(`Type": "SecureString"`), "\", \t\r\n")
	}
	end := s.while(at, inName)
	if at == name.end || !cmdline.Among(strings.ToLower(s.text[at:end]), "value --value parametervalue") {
		return false
	}
	value := s.skip(s.skip(end, `\"`), " :=")
	if value == end || s.before(value) == '"' || name.is("key") {
		return false
	}
	s.assigned(name, value, false)
	return true
}
