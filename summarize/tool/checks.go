package tool

import (
	"path"
	"strings"
	"unicode"

	"shellmem/internal/cmdline"
)

// checkersByRule are the first names of the entries that only their Refine can make a [Check].
const checkersByRule = "make ansible-playbook nginx"

// MayCheck reports whether a call in the line can have the effect [Check]. It
// goes by the words alone, at a small part of the cost of parsing them.
func MayCheck(line string) bool {
	notAlphanumeric := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return notAlphanumeric(r) && r != '.' && r != '-' && r != '+' }) {
		t, _ := toolNamed(word)
		if name, _, _ := strings.Cut(t.Names, " "); t.Usual == Check || t.Verbs[Check] != "" || cmdline.Among(name, checkersByRule) {
			return true
		}
		for part := range strings.FieldsFuncSeq(strings.TrimSuffix(word, path.Ext(word)), notAlphanumeric) {
			if cmdline.Among(part, everydayVerbs[Check]) {
				return true
			}
		}
	}
	return false
}
