package redact

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// joint is a line break that may be hard wrapping, taken out of a text.
type joint struct {
	at      int  // in the joined text
	removed int  // bytes taken out up to and including this break
	inWord  bool // what follows it reads as the rest of a token
}

// findWrapped finds the secrets that a program has broken over lines.
func (r *Redactor) findWrapped(text string) []span {
	joined, joints := unwrap(text)
	if len(joints) == 0 {
		return nil
	}
	// A wrong joint makes a wrong value, so nothing found here is remembered.
	s := scanner{text: joined, seen: new(seen)}
	s.scan()
	for _, pattern := range r.patterns {
		s.pattern(pattern)
	}
	var spans []span
	for _, found := range r.seen.find(joined, s.spans) {
		first := sort.Search(len(joints), func(i int) bool { return joints[i].at >= found.start })
		last := first
		for last < len(joints) && joints[last].at < found.end && (joints[last].inWord || found.exact) {
			last++
		}
		if last < len(joints) {
			found.end = min(found.end, joints[last].at)
		}
		// With no joint in it or in its name, the plain pass has had its say.
		const nameLength = 40
		if found.start >= found.end || last == first && (first == 0 || found.start-joints[first-1].at > nameLength) {
			continue
		}
		if first < last && joints[first].at == found.start {
			first++
		}
		if first > 0 {
			found.start += joints[first-1].removed
		}
		if last > 0 {
			found.end += joints[last-1].removed
		}
		spans = append(spans, found)
	}
	return spans
}

// unwrap joins each line that is full to the one after it. No width is known,
// so a line is full if the next is no longer.
func unwrap(text string) (string, []joint) {
	const narrowest = 20
	var b strings.Builder
	var joints []joint
	copied := 0
	for start := 0; ; {
		n := strings.IndexByte(text[start:], '\n')
		if n < 0 {
			break
		}
		line := strings.TrimSuffix(text[start:start+n], "\r")
		end := start + len(line)
		start += n + 1
		next, _, _ := strings.Cut(text[start:], "\n")
		rest := strings.TrimLeft(next, " ")
		width := utf8.RuneCountInString(line)
		if width < narrowest || rest == "" || utf8.RuneCountInString(strings.TrimSuffix(next, "\r")) > width ||
			strings.HasSuffix(line, Mask) || strings.HasSuffix(line, "-----") || strings.HasPrefix(rest, "-----") {
			continue
		}
		inWord := continuesWord(rest) && (rest == next || wordy(line[max(0, len(line)-narrowest):]) < 0.4)
		if rest != next && !inWord {
			continue
		}
		b.WriteString(text[copied:end])
		copied = start + len(next) - len(rest)
		joints = append(joints, joint{at: b.Len(), removed: copied - b.Len(), inWord: inWord})
	}
	if len(joints) == 0 {
		return "", nil
	}
	b.WriteString(text[copied:])
	return b.String(), joints
}

// continuesWord reports whether a line starts with noise, and not with a word,
// a field, a date or an address of its own.
func continuesWord(line string) bool {
	if end := strings.IndexAny(line, " \t\r\"',&"); end >= 0 {
		line = line[:end]
	}
	if at := strings.LastIndexByte(line, '@'); at > 0 {
		line = line[:at] // the end of a URL's password
	}
	line = strings.TrimRight(line, "=")
	shouted := all(line, func(c byte) bool { return isUpper(c) || c == '_' }) && wordy(strings.ToLower(line)) > 0.7
	return some(line, isAlnum) && !strings.ContainsAny(line, "=:[") && wordy(line) < 0.6 && !shouted && !isAddress(line) &&
		(some(line, isLetter) || all(line, isDigit)) && (len(line) > 3 || !all(line, isLower) && line != "OK")
}
