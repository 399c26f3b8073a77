package redact

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// joint is a line break that may be hard wrapping, taken out of a text.
type joint struct {
	at      int  // in the joined text
	lineEnd int  // in the original
	removed int  // bytes taken out up to and including this break
	inWord  bool // what follows it reads as the rest of a token
}

// findWrapped finds the secrets that a program has broken over lines. plain
// holds what was found in the text as it stands.
func (r *Redactor) findWrapped(text string, plain []span) []span {
	joined, joints := unwrap(text)
	if len(joints) == 0 {
		return nil
	}
	ends := map[int]bool{}
	for _, found := range plain {
		ends[found.end] = true
	}
	var spans []span
	// A wrong joint makes a wrong value, so nothing found here is remembered.
	for _, found := range r.find(joined, nil) {
		first := sort.Search(len(joints), func(i int) bool { return joints[i].at >= found.start })
		last := first
		enclosed := isEnclosed(joined, found)
		for ; last < len(joints) && joints[last].at < found.end; last++ {
			if j := joints[last]; !j.inWord && !enclosed && (!found.exact || ends[j.lineEnd]) {
				found.end = j.at
				break
			}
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

// isEnclosed reports whether quotes, tags or a URL's syntax mark both ends of a secret.
func isEnclosed(text string, s span) bool {
	if s.start == 0 || s.end == len(text) {
		return false
	}
	before, after := text[s.start-1], strings.TrimPrefix(text[s.end:], `\`)+" "
	return isQuote(before) && after[0] == before || before == '>' && after[0] == '<' || (before == ':' || before == '/') && after[0] == '@' ||
		before == '=' && (isQuote(after[0]) || after[0] == ';')
}

// unwrap joins each line that may be full to the one after it. No width is
// known, so a line may be full if it is no shorter than its neighbours.
func unwrap(text string) (string, []joint) {
	const narrowest = 20
	var b strings.Builder
	var joints []joint
	copied, previous := 0, 0
	for start := 0; ; {
		n := strings.IndexByte(text[start:], '\n')
		if n < 0 {
			break
		}
		line := strings.TrimSuffix(text[start:start+n], "\r")
		end := start + len(line)
		start += n + 1
		next, _, _ := strings.Cut(text[start:], "\n")
		width, above, below := utf8.RuneCountInString(line), previous, utf8.RuneCountInString(strings.TrimSuffix(next, "\r"))
		previous = width
		rest := strings.TrimLeft(next, " ")
		if width < narrowest || rest == "" || below > width || strings.HasSuffix(line, Mask) ||
			strings.HasSuffix(line, "-----") || strings.HasPrefix(rest, "-----") {
			continue
		}
		usual := width >= 40 && (width == above || width%20 == 0 || slices.Contains([]int{64, 72, 76, 132}, width))
		inWord := continuesWord(rest, usual) || usual && below == width && all(next, inToken)
		if len(next)-len(rest) == 1 {
			rest = next // the break fell before a space
		} else if rest != next && (!inWord || !usual && wordy(line[len(line)-narrowest:]) > 0.4) {
			continue
		}
		b.WriteString(text[copied:end])
		copied = start + len(next) - len(rest)
		joints = append(joints, joint{at: b.Len(), lineEnd: end, removed: copied - b.Len(), inWord: inWord})
	}
	if len(joints) == 0 {
		return "", nil
	}
	b.WriteString(text[copied:])
	return b.String(), joints
}

// continuesWord reports whether a line starts with the rest of a token, and not
// with a field or an id of its own. After a line of a width that programs wrap
// at, that rest may look like a word; after any other, it must be noise.
func continuesWord(line string, usualWidth bool) bool {
	if end := strings.IndexAny(line, " \t\r\"',&;"); end >= 0 {
		line = line[:end]
	}
	if strings.HasSuffix(line, "=") && all(strings.TrimRight(line, "="), inBase64) && line != strings.ToUpper(line) {
		return true
	}
	name, _, isField := strings.Cut(strings.ReplaceAll(line, ":", "="), "=")
	if isField && (wordy(strings.ToLower(name)) > 0.5 || len(name) < 16) || !some(line, isAlnum) || line[0] == '[' || isAddress(line) || isID(line) {
		return false
	}
	if usualWidth {
		return true
	}
	plain := wordy(line) >= 0.6 || all(line, func(c byte) bool { return isUpper(c) || c == '_' }) && wordy(strings.ToLower(line)) > 0.7
	endsInNumber := all(line, isAlnum) && isDigit(line[len(line)-1]) && !isUpper(line[0])
	return len(line) > 3 && some(line, isLetter) && (!plain || endsInNumber) && !isPath(line) && (!isResourceName(line) || wordy(line) == 0 && len(line) > 16)
}

// isID reports whether a word is an account id, a UUID, a digest or an id such as i-0abc1234.
func isID(word string) bool {
	kind, id, dashed := strings.Cut(word, "-")
	return len(word) == 12 && all(word, isDigit) || isUUID(word) || (len(word) == 40 || len(word) == 64) && all(word, isHex) ||
		dashed && kind != "" && all(kind, isLower) && (len(id) == 8 || len(id) == 17) && all(id, isHex)
}
