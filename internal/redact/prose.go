package redact

import (
	"strings"

	"shellmem/internal/cmdline"
)

// linking lists the words that lead from a name to its value, in English,
// Portuguese and Spanish.
const linking = "is was are to be as now é era foi será eh para agora es fue ahora a por = : -> → | │"

// spaced handles a name followed by a space: a configuration line, SQL, a
// table row, or a sentence such as "the password for staging is …".
func (s *scanner) spaced(name label, i int) {
	if name.is("identified") {
		s.identified(i)
		return
	}
	if name.class >= secret && s.isStoreKey(name) {
		if start, end, _ := s.value(i); !strings.HasPrefix(s.text[start:end], "-") && chosen(s.text[start:end]) {
			s.accept(name, start, end)
		}
	}
	if name.is("authorization cookie session sid signature sig salt credentials keys secrets tokens") || name.text == "PASS" || s.before(name.start) == '/' {
		return
	}
	// Network devices put the kind of encoding first: "secret 0 …".
	if kind := s.while(i, inName); cmdline.Among(s.text[i:kind], "ascii-text ascii hexadecimal cipher plain-text") && name.class >= secret {
		if start, end, _ := s.value(s.skip(kind, " ")); chosen(s.text[start:end]) {
			s.accept(name, start, end)
			return
		}
	}
	if i+2 < len(s.text) && isDigit(s.text[i]) && s.text[i+1] == ' ' && name.class >= secret {
		if start, end, _ := s.value(i + 2); s.offered(name, start, end, true) {
			return
		}
	}
	start, end, quoted := s.value(i)
	value := s.text[start:end]
	switch {
	case value == "":
	case quoted && name.class == password && !name.is("pass passwd pwd") && !isQuote(s.before(name.start)) && value[0] != ' ',
		s.isSetting(name, end) && !isMessage(value):
		s.accept(name, start, end)
		return
	// A name made of several words is no part of a sentence, so its value needs no "is".
	case name.is("auth") && isUUID(value):
		s.literal(start, end)
	case s.offered(name, start, end, !quoted && strings.ContainsAny(name.text, "_-.") && (s.opensLine(name.start) || s.lineAfter(end) == "")):
		return
	}
	if name.class < likely && !name.is("key") || name.is("pass passwd pwd") || cmdline.Among(strings.ToLower(value), describing) {
		return
	}
	// "Use this password to proceed:" has it alone on the next line.
	if line := s.lineAfter(i); strings.HasSuffix(line, ":") && name.class >= secret {
		start := s.skip(i+len(line), " \t\r\n")
		if below := s.lineAfter(start); chosen(below) && !isResourceName(below) && !strings.Contains(below, ":") {
			s.accept(name, start, start+len(below))
		}
	}
	const maxWords = 8
	linked := false
	inTable := strings.HasPrefix(s.lineBefore(i), "|")
	for range maxWords {
		word := s.text[i:s.until(i, " \t\r\n")]
		if word == "" {
			return
		}
		if start, end, _ := s.value(i); linked && s.offered(name, start, end, true) {
			return
		}
		if strings.IndexByte(".;&", word[len(word)-1]) >= 0 || word[0] == '-' && word != "->" || word == "|" && !inTable {
			return
		}
		// "Password for ana: …" has its link at the end of a word.
		linked = cmdline.Among(strings.ToLower(word), linking) || strings.HasSuffix(word, ":")
		if i = s.skip(i+len(word), " \t"); linked && cmdline.Among(word, "is é es") && name.class == password {
			s.lastWord(i)
		}
	}
}

// isStoreKey reports whether a name ends the path in "put app/db/password".
func (s *scanner) isStoreKey(name label) bool {
	before := s.lineBefore(name.start)
	return s.before(name.start) == '/' && hasAny(before[:max(0, strings.LastIndexByte(before, ' '))], strings.HasSuffix, "put set SET write")
}

// isSetting reports whether a plain word, which ends at end, follows its name
// as in redis.conf or .netrc.
func (s *scanner) isSetting(name label, end int) bool {
	if name.is("requirepass masterauth rootpw bindpw auth_pass aws_secret_access_key aws_session_token") {
		return true
	}
	before := s.lineBefore(name.start)
	if before == "" && name.class == password && strings.Contains(name.text, "_") && s.lineAfter(end) == "" {
		return true
	}
	return name.text == "password" && (strings.Contains(before, "machine ") && strings.Contains(before, "login ") ||
		strings.TrimSpace(before) == "" && before != "" && s.lineAfter(end) == "" && s.before(end) != '.')
}

// offered masks a word of a sentence if it looks like a secret, and reports whether it does.
func (s *scanner) offered(name label, start, end int, linked bool) bool {
	if !isQuote(s.before(start)) {
		end = start + len(strings.TrimRight(s.text[start:end], ".,:;"))
	}
	value := s.text[start:end]
	if field, _, ok := strings.Cut(strings.TrimRight(value, "="), "="); ok && wordy(field) > 0.5 || isAddress(value) || strings.IndexAny(value, "+[") == 0 && wordy(value) > 0.4 {
		return false
	}
	switch {
	case name.class == password && !name.is("pass passwd pwd"), name.is("clave pin"), name.text == "AUTH":
		if pointedAt := linked && (isQuote(s.before(start)) || isCode(name, value)); !pointedAt && !chosen(value) {
			return false
		}
		name.class = max(name.class, likely)
	case name.is("community rocommunity rwcommunity") && chosen(value), strings.HasSuffix(s.lineBefore(name.start), "isakmp ") && chosen(value):
	case linked && name.class >= likely || name.is("bearer"):
		if !chosen(value) || isResourceName(value) && !generated(value) && !strings.Contains(value, "_") {
			return false
		}
	case !generated(value) || isResourceName(value) && wordy(value) > 0.2 || name.class == maybe && all(value, isHex):
		return false
	}
	s.accept(name, start, end)
	return true
}

// lastWord masks the plain word at i in "the password is swordfish", where it
// ends the sentence and does not describe the password.
func (s *scanner) lastWord(i int) {
	end := s.while(i, isLetter)
	word := strings.ToLower(s.text[i:end])
	describes := isMessage(word) || hasAny(word, strings.HasSuffix, "ed ing ly ble ct ng da do ta to ca ia") ||
		cmdline.Among(word, "valid blank weak strong short long correct right fine different same secret private public unset known "+
			"there here below above stale gone lost broken necessary mandatory case-sensitive safe secure insecure fraca forte nova nueva igual")
	if len(word) >= 5 && !describes && strings.TrimRight(s.lineAfter(end), ".\"' ") == "" {
		s.unremembered(i, end)
	}
}

// isResourceName reports whether a value is written as clusters and clouds name things.
func isResourceName(value string) bool {
	return strings.ContainsAny(value, "-./") && !some(value, isUpper) && all(value, func(c byte) bool { return inName(c) || c == '/' })
}

// isAddress reports whether a value is an IP address, a host or user@host, with a port or without.
func isAddress(value string) bool {
	host, _, _ := strings.Cut(value[strings.IndexByte(value, '@')+1:], ":")
	return strings.Count(host, ".") >= 1 && isResourceName(host) && (strings.Count(host, ".") >= 2 || all(host[strings.IndexByte(host, '.')+1:], isLower))
}

// identified handles SQL's IDENTIFIED [WITH plugin] BY 'password'.
func (s *scanner) identified(i int) {
	for range 3 {
		word := s.text[i:s.while(i, inName)]
		if i = s.skip(i+len(word), " "); !strings.EqualFold(word, "by") {
			continue
		}
		if start, end, quoted := s.value(i); quoted || chosen(s.text[start:end]) {
			s.literal(start, end)
		}
		return
	}
}
