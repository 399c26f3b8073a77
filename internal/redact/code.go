package redact

import (
	"iter"
	"strings"
)

// literals yields the extent of each string in the list or the arguments that start at i, up to anything else.
func (s *scanner) literals(i int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for range 32 {
			start, end, quoted := s.value(s.skip(i, " \t\r\n"))
			if !quoted || !yield(start, end) {
				return
			}
			if i = s.skip(end, `\"' `); !strings.HasPrefix(s.text[i:], ",") {
				return
			}
			i++
		}
	}
}

// items masks each string of the list that a name is given, which starts at i.
func (s *scanner) items(name label, i int) {
	for start, end := range s.literals(i) {
		s.accept(name, start, end)
	}
}

// nextItem handles a name in quotes before the comma that ends at i: the first
// argument of define("NAME", "value"), or an option in a list of arguments.
func (s *scanner) nextItem(name label, i int) {
	before := strings.TrimRight(s.lineBefore(name.start), `\"' `)
	sure := name.text[0] == '-' || strings.HasSuffix(before, "(") && (name.class >= secret || name.compound())
	for start, end := range s.literals(i) {
		value := s.text[start:end]
		if !strings.HasPrefix(value, "-") && !strings.HasPrefix(s.text[end+1:], ":") && (sure && classify(value) == harmless || name.class >= secret && plausible(value) && !ordinary(value)) {
			s.accept(name, start, end)
		}
		break
	}
}

// getters lists parts of the names of functions whose argument says where a secret is.
const getters = "get env input prompt ask read load open file lookup fetch find config var param path join ref error has_ is_ check require new"

// called handles setPassword("…") and its like, whose arguments start at i. Of
// several strings the last is the secret, and the others say whose.
func (s *scanner) called(name label, i int) {
	function := strings.ToLower(name.text[strings.LastIndexByte(name.text, '.')+1:])
	if name.class < secret || classify(function) == harmless || hasAny(function, strings.Contains, getters) {
		return
	}
	start, end := 0, 0
	for from, to := range s.literals(i) {
		start, end = from, to
	}
	if value := s.text[start:end]; plausible(value) || name.class == password && !ordinary(value) && !strings.Contains(value, " ") {
		s.accept(name, start, end)
	}
}

// wrapped handles a name that is given the call at i, as in password = crypt('…').
func (s *scanner) wrapped(name label, i int) {
	open := s.until(i, "([")
	if s.text[open] != '(' || name.class < secret || hasAny(strings.ToLower(s.text[i:open]), strings.Contains, getters) {
		return
	}
	for start, end := range s.literals(open + 1) {
		if value := s.text[start:end]; !ordinary(value) && !strings.Contains(value, " ") {
			s.accept(name, start, end)
		}
		break
	}
}

// loginCall masks the password in login("user", "secret"), auth=("user", "secret")
// and their like, whose name is at text[start:end].
func (s *scanner) loginCall(start, end int) bool {
	open := s.skip(end, "=: ")
	if !strings.HasPrefix(s.text[open:], "(") {
		return false
	}
	lower := strings.ToLower(s.text[start:end])
	// These take data and then a key, or a key first.
	if second := hasAny(lower, strings.HasSuffix, "sym_encrypt sym_decrypt aes_encrypt aes_decrypt jwt.encode jwt.decode jwt.sign jwt.verify"); second ||
		hasAny(lower, strings.HasSuffix, "hmac.new fernet hashpw crypt hashsync") {
		if s.alert(start); second {
			open = s.until(open, ",\n")
		}
		for start, end := range s.literals(min(len(s.text), open+1)) {
			s.literal(start, end)
			break
		}
		return true
	}
	if strings.HasSuffix(lower, "sendline") || hasAny(lower, strings.HasSuffix, "make hash") && hasAny(s.lineBefore(end), strings.Contains, "Hash:: crypt argon") {
		for start, end := range s.literals(open + 1) {
			if value := s.text[start:end]; plausible(value) {
				s.literal(start, end)
			}
		}
		return true
	}
	sure := hasAny(lower, strings.HasSuffix, "auth login credential credentials authenticate authentication bind bind_s")
	if !sure && !hasAny(lower, strings.HasSuffix, "connect connection mysqli pdo minio create_user create_superuser") {
		return false
	}
	s.alert(start)
	n := 0
	for ; n < 2; n++ { // past the arguments that are variables
		next := s.while(s.skip(open+1, " "), inName)
		if !strings.HasPrefix(s.text[next:], ",") {
			break
		}
		open = next
	}
	var previous span
	for start, end := range s.literals(open + 1) {
		// A connection's arguments are a host, a user and then the password, unless the address comes last.
		if n++; sure && n == 2 || !sure && n == 3 {
			if !sure && strings.Contains(s.text[start:end], "://") {
				start, end = previous.start, previous.end
			}
			s.literal(start, end)
			return true
		}
		previous = span{start: start, end: end}
	}
	return false
}

// element masks the text of the XML element that has a name as its tag or in an attribute.
func (s *scanner) element(name label) bool {
	before := s.lineBefore(name.start)
	open := strings.LastIndexByte(before, '<')
	if open <= strings.LastIndexByte(before, '>') || strings.HasPrefix(before[open:], "</") {
		return false
	}
	isTag := !strings.Contains(before[open:], " ")
	start := s.until(name.end, "<>\n")
	if !strings.HasPrefix(s.text[start:], ">") || !isTag && !hasAny(before, strings.HasSuffix, `name=" key=" Name=" Key="`) {
		return false
	}
	if start = s.skip(start+1, " \t\r\n"); name.is("auth-user-pass") { // OpenVPN's has a line for the user first
		s.below(name, start)
		return true
	}
	if strings.HasPrefix(s.text[start:], "<![CDATA[") {
		start += len("<![CDATA[")
		value, _, _ := strings.Cut(s.lineAfter(start), "]]>")
		s.accept(name, start, start+len(value))
		return true
	}
	line := s.lineAfter(start)
	value, _, closed := strings.Cut(line, "</")
	if !closed && !strings.HasPrefix(s.text[s.skip(start+len(line), " \t\r\n"):], "</") || strings.HasPrefix(value, "<") {
		return false
	}
	s.accept(name, start, start+len(value))
	return true
}

// substituted masks what sed puts in the place of a name: s/DB_PASSWORD/…/.
func (s *scanner) substituted(name label) {
	before := s.lineBefore(name.start)
	delimiter := s.text[name.end : name.end+1]
	if !strings.Contains(before, "sed ") || !strings.HasSuffix(before[:strings.LastIndex(before, delimiter)+1], "s"+delimiter) {
		return
	}
	if end := s.until(name.end+1, delimiter+"\n"); plausible(s.text[name.end+1 : end]) {
		s.accept(name, name.end+1, end)
	}
}
