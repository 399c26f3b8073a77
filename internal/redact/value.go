package redact

import (
	"strings"

	"shellmem/internal/cmdline"
)

// settings lists values that switch something on or off, or say that a secret is absent.
const settings = "0 1 basic bearer true false yes no on off none null nil undefined empty unset required optional enabled disabled " +
	"string str int bool text varchar hidden redacted masked filtered sensitive omitted data+omitted n/a ok auto always never prompt stdin ask"

// standsIn reports whether a value is a variable, a placeholder or a pointer to
// a secret kept elsewhere. before is the byte in front of it.
func standsIn(value string, before byte) bool {
	first, last := value[0], value[len(value)-1]
	switch {
	case first == '$':
		return isExpansion(value, before == '\'')
	case before == '`' && strings.Contains(value, " "):
		return true
	case first == '<' && (last == '>' || all(value[1:], isLetter)), first == '%' && (last == '%' || len(value) == 2):
		return true
	case first == '{' && (last == '}' && !strings.Contains(value, ":") || len(value) == 1), first == '(' && all(strings.Trim(value, "()"), isLetter):
		return true
	}
	return strings.Trim(value, "*xX.…•-_=[]{}|>?\\ ") == "" || cmdline.Among(strings.ToLower(strings.TrimSpace(value)), settings) ||
		strings.Contains(value, "{{") && (first == '{' || strings.Contains(value, "}}")) ||
		hasAny(value, strings.HasPrefix, `[REDACTED \$ arn: op:// vault: ref+ file: fileb: env: fd: ENC[ !vault !Ref !Sub var. local. `+
			"data. module. secrets. os.environ os.getenv os.Getenv process.env ENV[ self. projects/ alias/ YOUR_ your_ your- random_password.")
}

func isExpansion(value string, singleQuoted bool) bool {
	if len(value) == 1 || value[1] == '(' || value[1] == '{' {
		return true
	}
	if singleQuoted {
		// Typed for another shell to expand, or a password that starts with a dollar.
		return all(value[1:], func(c byte) bool { return isUpper(c) || c == '_' })
	}
	return len(value) == 2 || isLetter(value[1]) || value[1] == '_'
}

// isPath reports whether a value names a file or an address.
func isPath(value string) bool {
	value = strings.TrimPrefix(value, "@")
	if hasAny(value, strings.HasPrefix, "~/ ./ ../ http:// https:// s3:// gs://") ||
		hasAny(value, strings.HasSuffix, ".pem .key .crt .json .txt .yaml .yml .p12 .gpg .pub .env .conf .tfstate .gz .csv .log .sh") {
		return true
	}
	first, _, nested := strings.Cut(strings.TrimPrefix(value, "/"), "/")
	return (nested || strings.HasPrefix(value, "/")) && len(first) > 1 && all(first[1:], isLower) && wordy(value) > 0.3
}

// chosen reports whether a word could be a password and not a word of a sentence,
// a number, a version or a host.
func chosen(value string) bool {
	const symbols = "!@#$%^&*+=?~"
	inner := strings.TrimRight(value, "!?")
	switch {
	case len(value) < 5 || isPath(value) || isCall(value) || value[0] == '*' && isVariable(value[1:]) || value[0] == '-' || !all(value, func(c byte) bool { return c > ' ' }):
		return false
	case !some(value, isLetter):
		return len(value) >= 6 && all(value, isDigit)
	case cmdline.Among(strings.ToLower(value), "base64 sha256 sha512 oauth2 pkcs12 pkcs8 ed25519 argon2 pbkdf2 scram-sha-256 utf-8 int32 int64 uint16 uint32 uint64"):
		return false
	}
	return some(value, isDigit) || strings.ContainsAny(inner, symbols) || some(value[1:], isUpper) && some(value, isLower) && wordy(value) < 0.6
}

// isCall reports whether a value is code, such as getpass() or config["key"].
func isCall(value string) bool {
	value = strings.TrimLeft(value, "(")
	i := strings.IndexAny(value, "([")
	if i < 2 || !all(value[:i], inName) {
		return false
	}
	plain := all(value[:i], func(c byte) bool { return isLower(c) || c == '_' || c == '.' })
	return isVariable(value[:i]) || !some(value[:i], isDigit) && wordy(value[:i]) > 0.5 || plain && wordy(value[i:]) > 0.3 || strings.Contains(value, "()")
}

// isVariable reports whether a value is words joined as programs join them: user.password, new_token.
func isVariable(value string) bool {
	return strings.ContainsAny(value, "._") && all(value, func(c byte) bool { return isLetter(c) || c == '.' || c == '_' }) && wordy(strings.ToLower(value)) > 0.4
}

// generated reports whether a value looks made by a machine.
func generated(value string) bool {
	return len(value) >= 16 && chosen(value) && !strings.Contains(value, "://") && (wordy(value) < 0.45 || len(value) >= minRandom && all(value, isAlnum) && wordy(value) < 0.7) && some(value, isLetter)
}

// wordy is the share of text that lies in pronounceable words of four letters or more.
func wordy(text string) float64 {
	inWords := 0
	for i := 0; i < len(text); {
		start := i
		if i++; !isLetter(text[start]) {
			continue
		}
		for i < len(text) && isLower(text[i]) {
			i++
		}
		if pronounceable(text[start:i]) {
			inWords += i - start
		}
	}
	return float64(inWords) / float64(max(len(text), 1))
}

func pronounceable(word string) bool {
	vowels, consonants, rare := 0, 0, 0
	for i := range len(word) {
		switch word[i] | 0x20 {
		case 'a', 'e', 'i', 'o', 'u', 'y':
			vowels, consonants = vowels+1, 0
		case 'j', 'q', 'x', 'z':
			rare++
			fallthrough
		default:
			if consonants++; consonants > 4 {
				return false
			}
		}
	}
	return len(word) >= 4 && vowels*5 >= len(word) && rare*5 <= len(word)
}

// value returns the extent of the value that starts at i, inside its quotes if it has any.
func (s *scanner) value(i int) (start, end int, quoted bool) {
	rest := s.text[i:]
	if strings.HasPrefix(rest, "$'") || strings.HasPrefix(rest, "b'") {
		i, rest = i+1, rest[1:]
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
		return rest == "" || rest[0] == '\n' || isQuote(rest[0]) || rest[0] == 'n' && strings.Contains(s.lineBefore(i), `"`)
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
