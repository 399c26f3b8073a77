package redact

import (
	"strings"

	"shellmem/internal/cmdline"
)

// login masks the second part of "login: admin / …" and "credentials admin:…".
// The word that announces them ends at i.
func (s *scanner) login(i int) {
	i = s.skip(i, ": \t*`")
	if end := s.while(i, isLetter); cmdline.Among(s.text[i:end], "with are is as com con") {
		i = s.skip(end, ": `")
	}
	user := s.while(i, func(c byte) bool { return inName(c) || c == '@' })
	at := s.skip(user, " `")
	if user == i || at == len(s.text) || s.text[at] != '/' && (s.text[at] != ':' || at > user) || isAddress(s.text[i:user]) && !strings.Contains(s.text[i:user], "@") {
		return
	}
	start, end, _ := s.value(s.skip(at+1, " "))
	value := strings.TrimRight(s.text[start:end], ".,")
	if chosen(value) && some(value, isLetter) && !strings.Contains(value, "/") && !isAddress(value) && (!isResourceName(value) || at > user) {
		s.literal(start, start+len(value))
	}
}

// userOption masks the password after an option that names a user, in a program
// that we know nothing about: "-u USER -p SECRET" and "-u USER:SECRET".
func (s *scanner) userOption(option, i int) {
	if !strings.HasPrefix(s.text[i:], " ") {
		return
	}
	start, end, _ := s.value(i + 1)
	if user, secret, ok := strings.Cut(s.text[start:end], ":"); ok {
		// Not docker's user:group, or a host and its port.
		if all(user, inName) && !isAddress(user) && chosen(secret) && some(secret, isLetter) && !strings.ContainsAny(secret, "/$:") && secret != user {
			s.literal(end-len(secret), end)
		}
		return
	}
	next := s.skip(end, `"' `)
	if s.text[option] != '-' || !hasAny(s.text[next:], strings.HasPrefix, "-p -P") || !strings.HasPrefix(s.text[next+2:], " ") {
		return
	}
	start, end, _ = s.value(next + len("-p "))
	if value := s.text[start:end]; chosen(value) && some(value, isLetter) && !isDatabase(value) && (!isResourceName(value) || strings.Contains(value, "_")) {
		s.literal(start, end)
	}
}

// loginOption masks a generated value after a one-letter option of any
// program's login command, whose verb ends at i. A UUID there is a tenant.
func (s *scanner) loginOption(i int) {
	line := s.lineAfter(i)
	line = line[:strings.IndexAny(line+";", ";|&")]
	for _, option := range [...]string{" -t ", " -k ", " -p "} {
		if at := strings.Index(line, option); at >= 0 {
			start, end, _ := s.value(i + at + len(option))
			if value := s.text[start:end]; generated(value) && !isUUID(value) && !isResourceName(value) && !strings.ContainsAny(value, ":/") {
				s.literal(start, end)
			}
		}
	}
}

// userAndPass masks the last word of "user NAME pass SECRET", whose first word ends at i.
func (s *scanner) userAndPass(i int) {
	name := s.skip(i, " ")
	at := s.skip(s.until(name, " \n"), " ")
	end := s.while(at, isLetter)
	if name == i || !cmdline.Among(s.text[at:end], "pass pwd pw passwd") || !strings.HasPrefix(s.text[end:], " ") {
		return
	}
	if start, end, _ := s.value(end + 1); chosen(s.text[start:end]) {
		s.literal(start, end)
	}
}

// loginLength is the length of "user:" or "user/" at the start of a value, or 0.
func loginLength(value string) int {
	at := strings.IndexAny(value, ":/")
	if at < 1 || !all(value[:at], inName) || strings.Contains(value[at+1:], "/") || strings.Contains(value, ".") && isPath(value) {
		return 0
	}
	return at + 1
}

// relayLogin masks the password in a mail relay's "[host]:587 user:password", whose first colon is at i.
func (s *scanner) relayLogin(i int) {
	port := s.while(i+1, isDigit)
	start := s.skip(port, " \t")
	end := s.until(start, " \r\n\"'")
	if user, secret, _ := strings.Cut(s.text[start:end], ":"); start > port && !strings.Contains(user, "[") && chosen(secret) && some(secret, isLetter) {
		s.literal(end-len(secret), end)
	}
}

// aclPassword masks what follows the > at i in a rule of Redis's access lists.
func (s *scanner) aclPassword(i int) {
	if before := s.before(i); before != ' ' && before != '\\' && !isQuote(before) || i+1 == len(s.text) || s.text[i+1] <= ' ' {
		return
	}
	before := s.lineBefore(i)
	if !hasAny(before, strings.Contains, "SETUSER setuser") && (!strings.HasPrefix(before, "user ") || !strings.Contains(before, " on ")) {
		return
	}
	if end := s.until(i+1, " \r\n\"'"); !isPath(s.text[i+1:end]) && !strings.HasPrefix(s.text[i+1:], "/dev/") {
		s.literal(i+1, end)
	}
}

// loginCall masks the second string in auth("user", "secret") and auth=("user", "secret").
func (s *scanner) loginCall(name label) bool {
	open := s.skip(name.end, "= ")
	lower := strings.ToLower(name.text)
	if !strings.HasPrefix(s.text[open:], "(") || !hasAny(lower, strings.HasSuffix, "auth userpassword credential credentials") {
		return false
	}
	_, user, quoted := s.value(open + 1)
	comma := s.skip(user, `\"'`)
	if !quoted || !strings.HasPrefix(s.text[comma:], ",") {
		return false
	}
	start, end, quoted := s.value(s.skip(comma+1, " "))
	if quoted {
		s.literal(start, end)
	}
	return quoted
}
