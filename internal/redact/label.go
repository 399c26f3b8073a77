package redact

import "strings"

// label is a name that may announce a secret.
type label struct {
	text       string
	start, end int
	class      class
}

func (l label) is(list string) bool { return among(l.text, list) }

// compound reports whether the name is several words, and so no word of a sentence.
func (l label) compound() bool {
	return strings.ContainsAny(strings.TrimLeft(l.text, "-"), "_-.") || isMixed(l.text) ||
		l.class >= secret && !l.is(lexicon+" pw")
}

// label reads the name at text[start:end].
func (s *scanner) label(start, end int) label {
	const maxName = 100
	name := label{text: s.text[start:end], start: start, end: end}
	if s.before(start) == '%' && end-start > 2 && isDigit(name.text[0]) { // %3Ftoken
		name.text = name.text[2:]
	} else if s.before(start) == '\\' && name.text[0] == 'n' { // a line break inside a string
		name.text = name.text[1:]
	}
	switch {
	case strings.HasSuffix(name.text, ".."): // dots that lead to a colon
		name.class = classify(strings.TrimRight(name.text, "."))
	case len(name.text) > maxName, strings.HasSuffix(name.text, "."):
	case name.is("key token code codes phrase passe"): // "API key", "unexpected token"
		name.class = classifyWord(strings.ToLower(strings.Trim(s.wordBefore(start), "-")), strings.ToLower(name.text))
		if name.class == harmless && name.text == "code" && s.inQuery(name) {
			name.class = maybe
		} else if name.text == "key" && (hasAny(s.lineBefore(start), strings.Contains, "ssid wlan wifi wireless") || strings.TrimSpace(s.lineBefore(start)) == "option") {
			name.class = password
		}
	case strings.HasPrefix(name.text, "wireless.") && strings.HasSuffix(name.text, ".key"): // OpenWrt's
		name.class = password
	default:
		name.class = s.classify(name.text)
	}
	if name.class != harmless && len(name.text) >= minToken && all(name.text, isAlnum) && surprise(name.text) > 5 {
		name.class = harmless // noise, in which "pw" or "key" is chance
	}
	return name
}

func (s *scanner) classify(name string) class {
	c, known := s.classes[name]
	if !known {
		if c = classify(name); s.classes == nil {
			s.classes = map[string]class{}
		}
		s.classes[name] = c
	}
	return c
}
