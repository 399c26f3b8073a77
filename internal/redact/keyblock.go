package redact

import "strings"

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
