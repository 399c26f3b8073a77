package redact

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// joint is a line break taken out of a text.
type joint struct {
	lineBreak
	at      int  // in the joined text
	removed int  // bytes taken out up to and including this break
	inWord  bool // what follows it reads as the rest of a token
}

// findWrapped finds the secrets that a program has broken over lines. plain
// has scanned the text as it stands.
func (r *Redactor) findWrapped(plain *scanner) []span {
	alerts := plain.alerts
	for _, found := range plain.spans {
		alerts = append(alerts, found.end)
	}
	slices.Sort(alerts)
	var cuts []lineBreak
	var spans []span
	for b := range lineBreaks(plain.text) {
		// Scanning again is worth it only near something that announces a secret, which the break itself may hide.
		from := b.end - len(b.line)
		if n := len(cuts); n > 0 && cuts[n-1].start >= from {
			const carried = 400 // from the earlier pieces of one line
			from -= carried
		}
		i, _ := slices.BinarySearch(alerts, from)
		if i == len(alerts) || alerts[i] > b.start {
			if !b.widest || !b.mayCutWord() || !r.announces(b) {
				continue
			}
			alerts = slices.Insert(alerts, i, b.start)
		}
		if b.mayCutWord() && (b.usual || b.widest && isWidest(plain.text, b.end, b.width)) {
			cuts = append(cuts, b)
		}
		if i, _ = slices.BinarySearch(alerts, b.end); i > 0 && alerts[i-1] >= b.end-min(len(b.line), 60) {
			spans = append(spans, r.findPushedDown(plain.text, b)...)
		}
	}
	return append(spans, r.findCut(plain, cuts)...)
}

// announces reports whether the words on either side of a break make one that any rule starts from.
func (r *Redactor) announces(b lineBreak) bool {
	s := scanner{text: b.line[strings.LastIndexByte(b.line, ' ')+1:] + firstWord(b.next) + " ", glance: true}
	s.scan()
	// Any id makes noise of the word that is put after it.
	return len(s.alerts)+len(r.seen.find(s.text, s.spans)) > 0 || s.noisy && b.continuesWord()
}

// findPushedDown finds a secret that wrapping between words has put on the line after its name.
func (r *Redactor) findPushedDown(text string, b lineBreak) (spans []span) {
	word := firstWord(b.next)
	value, last := word, len(word)
	if len(word) == len("-p") && word[0] == '-' && len(b.next) > last { // its option has gone down with it
		value = firstWord(b.next[last+1:])
		last += 1 + len(value)
	}
	if !plausible(strings.Trim(value, "\"'`.,;)]")) || b.width+len(word) < narrowest || !isWidest(text, b.end, b.width+len(word)) {
		return nil
	}
	line := strings.TrimRight(b.line, " ") + " "
	for _, found := range r.find(line+b.next, nil).spans {
		if start := found.start - len(line); start >= 0 && start < last {
			spans = append(spans, span{start: b.start + start, end: b.start + found.end - len(line)})
		}
	}
	return spans
}

// findCut finds the secrets that show once the lines are joined at breaks that may have fallen anywhere.
func (r *Redactor) findCut(plain *scanner, cuts []lineBreak) (spans []span) {
	joined, joints := join(plain.text, cuts)
	if len(joints) == 0 {
		return nil
	}
	ends := map[int]bool{}
	for _, found := range plain.spans {
		ends[found.end] = true
	}
	for _, found := range r.findNear(joined, joints) {
		first := sort.Search(len(joints), func(i int) bool { return joints[i].at > found.start })
		last := first
		enclosed := isEnclosed(joined, found)
		for ; last < len(joints) && joints[last].at < found.end; last++ {
			if j := joints[last]; !j.inWord && !enclosed && (!found.exact || ends[j.end]) {
				found.end = j.at
				break
			}
		}
		// Away from every joint, the plain pass has had its say.
		if last == first && !onJoinedLine(joined, found, joints[max(0, first-1):min(len(joints), first+1)]) {
			continue
		}
		// One span for each line, since the side of a box may stand between them.
		start := found.start
		if first > 0 {
			start += joints[first-1].removed
		}
		for _, j := range joints[first:last] {
			if !among(plain.text[start:j.end], linking) {
				spans = append(spans, span{start: start, end: j.end})
			}
			start = j.start
		}
		if last > 0 {
			found.end += joints[last-1].removed
		}
		spans = append(spans, span{start: start, end: found.end})
	}
	return spans
}

// findNear scans the lines around the joints. A wrong joint makes a wrong
// value, so nothing found here is remembered.
func (r *Redactor) findNear(joined string, joints []joint) (spans []span) {
	const near = 300
	lineStart := func(i int) int { return strings.LastIndexByte(joined[:max(0, i)], '\n') + 1 }
	for len(joints) > 0 {
		start, end := lineStart(lineStart(joints[0].at)-near), 0
		for ; len(joints) > 0 && (end == 0 || joints[0].at-2*near < end); joints = joints[1:] {
			end = min(len(joined), joints[0].at+near)
		}
		rest, _, _ := strings.Cut(joined[end:], "\n")
		for _, found := range r.find(joined[start:end+len(rest)], nil).spans {
			spans = append(spans, span{start: start + found.start, end: start + found.end, exact: found.exact})
		}
	}
	return spans
}

// onJoinedLine reports whether a secret owes its finding to one of the joints beside it.
func onJoinedLine(joined string, found span, beside []joint) bool {
	return slices.ContainsFunc(beside, func(j joint) bool {
		gap := joined[min(j.at, found.start):max(j.at, found.start)]
		return len(gap) <= 200 && !strings.Contains(gap, "\n") && (j.usual || len(gap) <= 40)
	})
}

// isEnclosed reports whether quotes, tags or a URL's syntax mark both ends of a secret.
func isEnclosed(text string, s span) bool {
	if s.start == 0 || s.end == len(text) {
		return false
	}
	before, after := text[s.start-1], strings.TrimPrefix(text[s.end:min(len(text), s.end+2)], `\`)+" "
	return isQuote(before) && after[0] == before || before == '>' && after[0] == '<' || (before == ':' || before == '/') && after[0] == '@' ||
		before == '=' && (isQuote(after[0]) || after[0] == ';')
}

// join takes the breaks out of text, but for those before a line that is indented for its own sake.
func join(text string, cuts []lineBreak) (string, []joint) {
	var b strings.Builder
	var joints []joint
	copied := 0
	for _, cut := range cuts {
		inWord := cut.continuesWord()
		if cut.indented && (!inWord || !cut.usual && wordy(cut.line[max(0, len(cut.line)-20):]) > 0.4) {
			continue
		}
		b.WriteString(text[copied:cut.end])
		copied = cut.start
		joints = append(joints, joint{lineBreak: cut, at: b.Len(), removed: copied - b.Len(), inWord: inWord})
	}
	if len(joints) > 0 {
		b.WriteString(text[copied:])
	}
	return b.String(), joints
}

// isWidest reports whether no line near position i is wider than width.
func isWidest(text string, i, width int) bool {
	const near = 400
	for line := range strings.Lines(strings.ToValidUTF8(text[max(0, i-near):min(len(text), i+near)], "")) {
		if utf8.RuneCountInString(strings.TrimRight(line, "\r\n")) > width {
			return false
		}
	}
	return true
}

func firstWord(line string) string {
	word, _, _ := strings.Cut(line, " ")
	return word
}
