package redact

import "strings"

// value returns the extent of the value that starts at i, inside its quotes if it has any.
func (s *scanner) value(i int) (start, end int, quoted bool) {
	rest := s.text[i:]
	// The prefixes of strings in shells, Python, SQL and C#, and triple quotes.
	if len(rest) > 2 && strings.IndexByte("$bruNE@", rest[0]) >= 0 && (rest[1] == '\'' || rest[1] == '"') && rest[2] > ' ' && strings.IndexByte(rest[2:min(len(rest), reach)], rest[1]) > 0 {
		i, rest = i+1, rest[1:]
	} else if strings.HasPrefix(rest, `"""`) && len(rest) > 3 && rest[3] > ' ' {
		i, rest = i+2, rest[2:]
	}
	for _, quote := range [...]string{"$$", `\$\$`, "&quot;"} { // PostgreSQL's and HTML's
		if strings.HasPrefix(rest, quote) {
			if end, ok := s.closing(i+len(quote), quote); ok {
				return i + len(quote), end, true
			}
		}
	}
	// JSON inside a string has its quotes escaped, once or more.
	if n := s.skip(i, `\`) - i; n < len(rest) && isQuote(rest[n]) {
		start = i + n + 1
		if end, ok := s.closing(start, rest[:n+1]); ok {
			return start, end, true
		}
		if start == len(s.text) || s.text[start] <= ' ' {
			return start, start, false // the end of a string that holds the name
		}
		i = start
	}
	return i, s.bareEnd(i), false
}

// closing finds the quote that ends a string on its line.
func (s *scanner) closing(start int, quote string) (int, bool) {
	line := s.lineAfter(start)
	for i := 0; i < len(line); i++ {
		switch rest := line[i:]; {
		case strings.HasPrefix(rest, `'\''`) && quote == "'":
			i += 3
		case strings.HasPrefix(rest, `'"'"'`) && quote == "'":
			i += 4
		case strings.HasPrefix(rest, "''") && quote == "'" && i > 0:
			i++
		case strings.HasPrefix(rest, quote):
			return start + i, true
		case rest[0] == '\\' && quote == `"`:
			i++
		}
	}
	return 0, false
}

// bareEnd finds the end of a value without quotes. Punctuation may be part of
// a password, so it ends the value only where another field or nothing follows.
func (s *scanner) bareEnd(start int) int {
	end := start
	for ; end < len(s.text) && s.text[end] > ' ' && !s.endsValue(end); end++ {
		if strings.HasPrefix(s.text[end:], `\ `) {
			end++
		}
	}
	for end > start {
		value := s.text[start:end]
		closer := strings.IndexByte(")]}", value[len(value)-1])
		if closer < 0 || strings.IndexByte(value, "([{"[closer]) >= 0 {
			break
		}
		end--
	}
	return end
}

func (s *scanner) endsValue(i int) bool {
	rest := s.text[i+1:]
	last := rest == "" || rest[0] <= ' '
	switch s.text[i] {
	case '"', '\'', '`':
		return last || !isAlnum(rest[0])
	case '\\':
		return rest == "" || rest[0] == '\n' || isQuote(rest[0]) || (rest[0] == 'n' || strings.HasPrefix(rest, `r\n`)) && strings.ContainsAny(s.lineBefore(i), `"'`)
	case ')':
		return strings.HasPrefix(rest, "](") || strings.HasPrefix(rest, ":") && (len(rest) == 1 || rest[1] <= ' ')
	case '<':
		return strings.HasPrefix(rest, "/")
	case '&', ';', ',', '|':
		next := s.while(i+1, inName)
		field := next > i+1 && next < len(s.text) && s.text[next] == '='
		return last || field || isQuote(rest[0]) || rest[0] == s.text[i] || s.text[i] == ';' && strings.HasPrefix(rest, "User ")
	}
	return false
}
