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
	if n := len(s.spans); end-start > maxName || n > 0 && s.spans[n-1].start <= start+len("-p") && end == s.spans[n-1].end {
		return
	}
	name := label{text: s.text[start:end], start: start, end: end, class: classify(s.text[start:end])}
	if name.class == harmless && s.before(start) != '%' || s.before(start) == '$' || strings.HasSuffix(name.text, ".") {
		return
	}
	if len(name.text) >= minRandom && all(name.text, isAlnum) && wordy(name.text) < 0.3 && some(name.text, isDigit) {
		return // noise, in which "pw" or "key" is chance
	}
	if s.before(start) == '%' && end-start > 2 {
		name.text = name.text[2:] // %3Ftoken
		name.class = classify(name.text)
	}
	if name.is("key") || name.is("token") {
		s.qualify(&name)
	}
	if name.class == harmless || s.pairedValue(name) || s.loginCall(name) {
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
		s.statement(name, s.skip(at+2, " "))
	case strings.HasPrefix(rest, "=") && at == closed && !s.opensLine(start):
		s.assigned(name, at+1, false)
	case strings.HasPrefix(rest, "="):
		// "PASSWORD= make" sets nothing, and "password= x" in a file does.
		if value := s.skip(at+1, " \t"); value == at+1 {
			s.assigned(name, value, false)
		} else if at > closed || name.text != strings.ToUpper(name.text) {
			s.statement(name, value)
		}
	case strings.HasPrefix(rest, ":"):
		s.afterColon(name, at+1)
	case strings.HasPrefix(rest, ">") && s.before(start) == '<':
		if end := s.until(at+1, "<\n"); strings.HasPrefix(s.text[end:], "</") {
			s.accept(name, at+1, end)
		}
	case strings.HasPrefix(rest, ",") && closed > end && strings.HasSuffix(strings.TrimRight(s.lineBefore(start), `"' `), "("):
		if start, end, quoted := s.value(s.skip(at+1, " ")); quoted {
			s.accept(name, start, end)
		}
	case strings.HasPrefix(rest, "/") && name.class >= secret && at == end:
		s.substituted(name)
	case closed > end && strings.HasPrefix(rest, "{"):
		s.object(name, at+1)
	case strings.HasPrefix(s.text[end:], "'s "):
		s.spaced(name, end+len("'s "))
	case strings.HasPrefix(rest, "%3D"):
		s.accept(name, at+len("%3D"), s.while(at+len("%3D"), inName))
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

// isCode reports whether a value is the few digits of a PIN.
func isCode(name label, value string) bool {
	return name.is("pin otp") && len(value) >= 4 && all(value, isDigit)
}

// inQuery reports whether a name is a parameter of a URL.
func (s *scanner) inQuery(name label) bool {
	return s.before(name.start) == '?' || s.before(name.start) == '&'
}

// accept masks text[start:end] if it is a value of the kind that the name announces.
func (s *scanner) accept(name label, start, end int) {
	value := s.text[start:end]
	switch {
	case value == "":
	case name.class <= likely && strings.HasSuffix(name.text, "_AUTH") && loginLength(value) > 0:
		s.literal(start+loginLength(value), end)
	case name.class == maybe && (!generated(value) || isUUID(value) && !hasAny(strings.ToLower(name.text), strings.Contains, "_key _pat secret sig") && !s.inQuery(name)):
	case name.class == likely && !chosen(value) && !isCode(name, value):
	case isPath(value) && (name.class < password || wordy(value) > 0.5 || name.is("pwd")):
	case name.is("pwd") && (value == "pwd" || strings.Contains(value, " ")):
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
	if !quoted && (sentence && (!chosen(value) || strings.HasSuffix(value, ":")) || isCall(value)) {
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
	start, end, quoted := s.value(i)
	value := s.text[start:end]
	rest := strings.TrimSpace(s.lineAfter(end))
	switch {
	case quoted, chosen(value) && !isVariable(value):
		s.assigned(name, i, false)
	case name.class < secret, isCall(value), rest != "" && rest[0] != '#', !s.opensLine(name.start), strings.Contains(name.text, "self."):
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
	if value == "" || !quoted && strings.IndexByte("-|<>&;#[", value[0]) >= 0 || explains {
		return
	}
	if name.is("-passin -passout -pass") && strings.Contains(value, ":") {
		if strings.HasPrefix(value, "pass:") { // openssl's other sources are env:, file: and fd:
			s.literal(start+len("pass:"), end)
		}
		return
	}
	if user, _, ok := strings.Cut(value, ":"); ok && name.is("--auth --credentials --creds --basic-auth") && all(user, inName) {
		name.class = password
		s.accept(name, start+len(user)+1, end)
		return
	}
	aligned := i-name.end > 1 && s.opensLine(name.start)
	s.assigned(name, i, aligned || !strings.HasPrefix(name.text, "--") && !name.is("-password -storepass -keypass -token"))
}
