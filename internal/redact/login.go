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
