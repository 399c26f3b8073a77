package redact

import (
	"iter"
	"strings"

	"shellmem/internal/cmdline"
)

// url masks the password in the URL whose authority starts at i, or a token
// that stands for the user, or the last part of a webhook's address.
func (s *scanner) url(i int) {
	url := s.text[i:s.until(i, " \t\r\n\"'`")]
	if next := strings.Index(url, "://"); next >= 0 {
		url = url[:next]
	}
	user, rest, _ := strings.Cut(url, ":")
	// People do not escape the @ and / in their passwords, so the last @ counts.
	at := strings.LastIndexByte(rest, '@')
	if query := strings.IndexByte(rest, '?'); query >= 0 && strings.Contains(rest[:query], "@") && strings.Contains(rest[query:], "=") {
		at = strings.LastIndexByte(rest[:query], '@')
	}
	port, _, hasPath := strings.Cut(rest, "/")
	if at >= 0 && !strings.ContainsAny(user, "/[") && !(hasPath && all(port, isDigit)) {
		s.literal(i+len(user)+1, i+len(user)+1+at)
	}
	if token, _, ok := strings.Cut(url, "@"); ok {
		if token, _, _ = strings.Cut(token, ":"); generated(token) && !strings.ContainsAny(token, "/.") {
			s.literal(i, i+len(token))
		}
	}
	if path, _, _ := strings.Cut(url, "?"); hasAny(path, strings.Contains, "hook api.telegram.org/bot hc-ping.com") {
		for part := range strings.SplitSeq(path, "/") {
			if generated(part) && !strings.Contains(part, ".") {
				s.literal(i, i+len(part))
			}
			i += len(part) + 1
		}
	}
}

// dataSource masks the password in user:password@tcp(host), whose @ is at i.
func (s *scanner) dataSource(i int) {
	before := s.lineBefore(i)
	before = before[strings.LastIndexAny(before, " \t\"'")+1:]
	if _, after, ok := strings.Cut(before, "://"); ok {
		before = after
	}
	if _, password, ok := strings.Cut(before, ":"); ok {
		s.literal(i-len(password), i)
	}
}

// passwordHash masks a crypt(3) string, as in /etc/shadow and htpasswd files.
func (s *scanner) passwordHash(i int) {
	end := s.while(i+1, isAlnum)
	if !strings.HasPrefix(s.text[end:], "$") || !cmdline.Among(s.text[i+1:end], "1 5 6 y 2a 2b 2y apr1 argon2i argon2id") {
		return
	}
	const shortest = 26
	end = s.until(end, " \t\r\n:\"'")
	if end-i >= shortest && strings.Count(s.text[i:end], "$") >= 3 {
		s.add(i, end)
	}
}

// armour is a line such as -----BEGIN PRIVATE KEY-----.
type armour struct {
	start, end      int
	begins, private bool
}

func (s *scanner) armours() []armour {
	var found []armour
	for i := 0; ; {
		n := strings.Index(s.text[i:], "-----")
		if n < 0 {
			return found
		}
		start := i + n
		i = s.skip(start, "-")
		title := s.text[i:s.while(i, func(c byte) bool { return isAlnum(c) || c == ' ' })]
		if begins := strings.HasPrefix(title, "BEGIN "); begins || strings.HasPrefix(title, "END ") {
			private := strings.Contains(title, "PRIVATE") || strings.Contains(title, "Static key")
			// The dashes of two armours can touch.
			i += len(title)
			i = min(s.skip(i, "-"), i+len("-----"))
			found = append(found, armour{start, i, begins, private})
		}
	}
}

// keyBlocks masks private keys, and notes where certificates and public keys
// lie. A cut may have taken either end of a block.
func (s *scanner) keyBlocks() {
	armours := s.armours()
	for n := 0; n < len(armours); n++ {
		a := armours[n]
		start, end := a.end, a.start
		switch {
		case !a.begins:
			start = s.bodyBefore(a.start)
		case n+1 < len(armours) && !armours[n+1].begins && s.isBody(a.end, armours[n+1].start):
			n++
			end = armours[n].start
		default:
			end = s.bodyAfter(a.end)
		}
		if a.private && start < end {
			s.spans = append(s.spans, span{start: start, end: end, exact: true})
		} else if start < end {
			s.public = append(s.public, span{start: start, end: end})
		}
	}
}

// isBody reports whether text[start:end] is one block's content, whatever
// prefix a diff or a log has put on its lines.
func (s *scanner) isBody(start, end int) bool {
	body := s.text[start:end]
	encoded := 0
	for field := range strings.FieldsFuncSeq(body, func(r rune) bool { return r > 0x7f || !inBase64(byte(r)) }) {
		if len(field) >= 16 {
			encoded += len(field)
		}
	}
	return encoded*4 > len(body) && !strings.Contains(body, "\n[… ")
}

func isEncodedLine(line string) bool {
	line = strings.TrimSpace(line)
	return all(strings.TrimRight(line, "="), inBase64) && wordy(line) < 0.6 || line == Mask ||
		hasAny(line, strings.HasPrefix, "Proc-Type: DEK-Info:")
}

func (s *scanner) bodyAfter(i int) int {
	for line := range strings.Lines(s.text[i:]) {
		if !isEncodedLine(strings.ReplaceAll(line, `\n`, "")) {
			break
		}
		i += len(line)
	}
	return i
}

func (s *scanner) bodyBefore(i int) int {
	for i > 0 {
		start := strings.LastIndexByte(s.text[:i-1], '\n') + 1
		if !isEncodedLine(s.text[start:i]) {
			break
		}
		i = start
	}
	return i
}

// secretManifests masks the data of Kubernetes Secrets, whatever its keys are called.
func (s *scanner) secretManifests() {
	if !strings.Contains(s.text, "Secret") {
		return
	}
	start := 0
	for document := range strings.SplitAfterSeq(s.text, "\n---") {
		if strings.Contains(document, "kind: Secret\n") || strings.HasSuffix(document, "kind: Secret") ||
			strings.Contains(document, "kind: Secret\r") || hasAny(strings.ReplaceAll(document, `": "`, `":"`), strings.Contains, `"kind":"Secret"`) {
			s.secretData(start, document)
		}
		start += len(document)
	}
}

func (s *scanner) secretData(i int, document string) {
	for line := range strings.Lines(document) {
		if key := strings.Trim(line, " \t\r\n\":{"); key == "data" || key == "stringData" {
			for start, end := range s.indented(i+strings.Index(line, key), i+len(strings.TrimRight(line, "\r\n"))) {
				if colon := strings.Index(s.text[start:end], ": "); colon >= 0 {
					start, end, _ = s.value(s.skip(start+colon+1, " "))
				}
				s.unremembered(start, end)
			}
		}
		// kubectl apply keeps a copy on one line, in an annotation.
		for _, key := range [...]string{`"data":{`, `"stringData":{`} {
			if at := strings.Index(line, key); at >= 0 {
				start := i + at + len(key)
				s.unremembered(start, s.until(start, "}\n"))
			}
		}
		i += len(line)
	}
}

// unremembered is literal for a value that may as well be a user or host name.
func (s *scanner) unremembered(start, end int) {
	switch value := s.text[start:end]; {
	case generated(value):
		s.literal(start, end)
	case value != "" && !standsIn(value, 0):
		s.spans = append(s.spans, span{start: start, end: end})
	}
}

// indented yields the extent of each line, after the one that ends at i, that
// is indented further than the key at position key.
func (s *scanner) indented(key, i int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		column := len(s.lineBefore(key))
		for i = s.until(i, "\n"); i < len(s.text) && s.text[i] == '\n'; {
			start := s.skip(i+1, " \t")
			if start-i-1 <= column || !yield(start, start+len(s.lineAfter(start))) {
				return
			}
			i = s.until(start, "\n")
		}
	}
}
