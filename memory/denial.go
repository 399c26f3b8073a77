package memory

import (
	"cmp"
	"slices"
	"strings"
)

// denial is a correction that names what was wrong: "we use postgres 16, not 14".
type denial struct{ right, wrong []string }

func denialIn(text string) denial {
	for _, turn := range []string{", not ", " instead of ", ", não ", ", nao ", " e não ", " em vez de ", ", no ", " y no ", " en vez de ", " en lugar de "} {
		if right, wrong, ok := strings.Cut(gist(text), turn); ok {
			return denial{strings.Fields(right), strings.Fields(wrong)}
		}
	}
	return denial{}
}

// contradicts reports whether a statement is the correction's own sentence with
// the wrong words in it. Merely holding those words is not enough: to archive
// something true is worse than to leave two lines that disagree.
func (d denial) contradicts(statement string) bool {
	const leastShared = 2
	words := strings.Fields(statement)
	if len(d.wrong) == 0 || len(words)-len(d.wrong) < leastShared {
		return false
	}
	for at := range len(words) - len(d.wrong) + 1 {
		before, after := words[:at], words[at+len(d.wrong):]
		if slices.Equal(words[at:at+len(d.wrong)], d.wrong) && len(d.right) > len(before)+len(after) &&
			slices.Equal(d.right[:at], before) && slices.Equal(d.right[len(d.right)-len(after):], after) {
			return true
		}
	}
	return false
}

// only returns the one-line entry that is contradicted, unless there are several.
func (d denial) only(stated []*block) *block {
	var found *block
	for _, b := range stated {
		if b.form != formItem || len(b.lines) > 1 || b.entry.Kind == KindRuledOut || !d.contradicts(asserted(b.entry.Text)) {
			continue
		} else if found != nil {
			return nil
		}
		found = b
	}
	return found
}

// asserted is the gist of a statement or, of an earlier correction, its right half.
func asserted(text string) string {
	label, rest, _ := strings.Cut(text, ": ")
	if !slices.Contains(wordCorrection[:], label) {
		return gist(text)
	}
	return cmp.Or(strings.Join(denialIn(rest).right, " "), gist(rest))
}
