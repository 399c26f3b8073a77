package redact

import (
	"strings"

	"shellmem/internal/cmdline"
)

// named masks the value that belongs to the name at text[start:end], if the name calls for it.
func (s *scanner) named(start, end int) {
	if n := len(s.spans); n > 0 && s.spans[n-1].start <= start+len("-p") && end == s.spans[n-1].end {
		return // the secret itself
	}
	name := s.label(start, end)
	if name.class == harmless {
		return
	}
	// Past what closes the name in "name": , ['name'] = , name[] = and **name**:
	closed := s.skip(end, "\\\"'`]*")
	if strings.HasPrefix(s.text[closed:], "[]") {
		closed += 2
	} else if strings.HasPrefix(s.text[closed:], "&quot;") {
		closed += len("&quot;")
	}
	at := s.skip(closed, " \t")
	rest := s.text[at:]
	if s.before(start) == '$' && (!strings.HasPrefix(rest, "=") || closed > end) {
		return // a variable that is used, and not one that PHP or PowerShell sets
	}
	if name.text == "pwd" && (s.before(start) == '(' || s.before(start) == '`') && hasAny(s.text[end:], strings.HasPrefix, ") `") {
		return // the command
	}
	s.alert(start)
	if s.column(name) || s.pairedValue(name) || s.element(name) {
		return
	}
	switch {
	case hasAny(rest, strings.HasPrefix, ":// =="):
	case strings.HasPrefix(rest, ":: "): // LDIF's base64
		s.assigned(name, at+3, false)
	case strings.HasPrefix(rest, "::"):
	case s.before(start) == '{' && s.before(start-1) == '$' && strings.HasPrefix(rest, ":"): // ${NAME:-default}
		if !strings.HasPrefix(rest, ":?") && !strings.HasPrefix(rest, ":+") {
			s.assigned(name, s.skip(at+1, "-="), false)
		}
	case hasAny(rest, strings.HasPrefix, ":= => ?= <-"):
		s.statement(name, s.skip(at+2, " "))
	case strings.HasPrefix(rest, "=") && s.loginCall(start, end):
	case strings.HasPrefix(rest, "="):
		// "PASSWORD= make" sets nothing, and "password= x" in a file does.
		if value := s.skip(at+1, " \t"); value == at+1 {
			s.assigned(name, value, false)
		} else if at > closed || s.opensLine(start) && name.text != strings.ToUpper(name.text) {
			s.statement(name, value)
		} else if name.text == "password" {
			s.assigned(name, value, true)
		}
	case strings.HasPrefix(rest, ":") && hasAny(strings.ToLower(s.lineBefore(start)), strings.HasSuffix, "user/ username/ login/ usuario/ usuário/"):
		s.login(at)
	case strings.HasPrefix(rest, ":"):
		s.afterColon(name, at+1)
	case strings.HasPrefix(rest, ",") && closed > end:
		s.nextItem(name, at+1)
	case strings.HasPrefix(rest, "(") && at == end:
		s.called(name, at+1)
	case strings.HasPrefix(rest, `, <<"`): // Erlang's
		s.assigned(name, at+len(", <<"), false)
	case strings.HasPrefix(rest, ", "):
		s.sentence(name, at+2)
	case hasAny(rest, strings.HasPrefix, "/ | # @") && name.class >= secret && at == end:
		s.substituted(name)
	case strings.HasPrefix(rest, "{") && at > end:
		s.object(name, at+1)
	case strings.HasPrefix(s.text[end:], "'s "):
		s.spaced(name, end+len("'s "))
	case hasAny(rest, strings.HasPrefix, "%3D %3d %22%3A%22"):
		value := at + strings.Index(rest, "%3") + len("%3D")
		if strings.HasPrefix(s.text[value:], "%22") {
			value += len("%22")
		}
		s.accept(name, value, s.escapedEnd(value))
	case at > end && closed == end && name.text[0] == '-':
		s.flagged(name, at)
	case rest == "" || rest[0] == '\n' || rest[0] == '\r':
		s.endOfLine(name, at)
	case at > closed || rest[0] == ')' && (closed > end || name.compound()):
		s.spaced(name, s.skip(at, ") "))
	}
}

// escapedEnd finds the end of a value in a query that lies, escaped, inside another.
func (s *scanner) escapedEnd(i int) int {
	value := s.text[i:s.until(i, " \t\r\n&\"'")]
	value, _, _ = strings.Cut(value, "%26")
	value, _, _ = strings.Cut(value, "%22")
	return i + len(value)
}

// assigned handles the value at i. In a sentence, an ordinary word is not taken for one.
func (s *scanner) assigned(name label, i int, sentence bool) {
	if strings.HasPrefix(s.text[i:], "`") && s.before(i) == '=' || s.header(name, i) {
		return
	}
	if hasAny(s.text[i:], strings.HasPrefix, `[" ['`) {
		s.items(name, i+1)
		return
	}
	start, end, quoted := s.value(i)
	value := s.text[start:end]
	switch {
	case quoted:
	case strings.HasSuffix(value, "{"), (isVariable(value) || isMixed(value) && value == name.text) && s.lineAfter(end) == ",":
		return // a line of a program
	case isCall(value):
		s.wrapped(name, start)
		return
	case sentence:
		value = strings.TrimRight(value, ".")
		if end = start + len(value); !chosen(value) && !unusual(value[loginLength(value):], 6) || strings.HasSuffix(value, ":") {
			return
		}
		s.guess(name, start, end)
		return
	}
	s.accept(name, start, end)
	// Terraform shows a change as "old" -> "new".
	if quoted && strings.HasPrefix(s.text[end+1:], " -> ") {
		s.assigned(name, end+len(`" -> `), true)
	}
}

// statement handles "name = value", which is a setting or a line of a program.
// In a program, a value without quotes is an expression and no secret.
func (s *scanner) statement(name label, i int) {
	if strings.HasPrefix(s.text[i:], "new ") {
		i += len("new ")
	}
	if strings.HasPrefix(s.text[i:], "<<") || strings.TrimSpace(s.lineAfter(i)) == "" {
		s.below(name, i)
		return
	}
	start, end, quoted := s.value(i)
	value := s.text[start:end]
	rest := strings.TrimSpace(s.lineAfter(end))
	switch {
	case quoted, isCall(value), chosen(value) && !isVariable(value):
		s.assigned(name, i, false)
	case name.class < likely, strings.Contains(name.text, "self."):
	case name.class == likely, rest != "" && rest[0] != '#', !s.opensLine(name.start):
		if unusual(value, 7) && !isMixed(value) {
			s.accept(name, start, end)
		}
	case isVariable(value) && (strings.Contains(value, ".") || s.before(name.start) != '\n' || classify(value) != harmless && name.class < password):
	case name.class == password:
		s.assigned(name, i, false)
	default:
		s.unremembered(start, end)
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
	if value == "" || !quoted && strings.IndexByte("-|<>&;#[", value[0]) >= 0 && !generated(value) || explains {
		return
	}
	if source, _, ok := strings.Cut(value, ":"); ok && cmdline.Among(source, "pass env file fd") { // openssl's sources
		if source == "pass" {
			s.literal(start+len("pass:"), end)
		}
		return
	}
	aligned := i-name.end > 1 && s.opensLine(name.start)
	s.assigned(name, i, aligned || !strings.HasPrefix(name.text, "--") && !name.is("-password -storepass -keypass -token"))
}
