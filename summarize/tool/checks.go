package tool

import (
	"strings"
	"sync"

	"shellmem/internal/cmdline"
)

// checkersByRule are the first names of the entries that only their Refine can make a [Check].
const checkersByRule = "make ansible-playbook nginx"

// checkWords has the verbs that check, and how the names of the programs that do begin.
var checkWords = sync.OnceValue(func() map[string]bool {
	names, words := everydayVerbs[Check], map[string]bool{}
	for t := range All {
		if first, _, _ := strings.Cut(t.Names, " "); t.Usual == Check || t.Verbs[Check] != "" || cmdline.Among(first, checkersByRule) {
			names += " " + t.Names
		}
	}
	for name := range strings.FieldsSeq(names) {
		words[name[:firstWord(name)]] = true
	}
	return words
})

// firstWord measures the letters and digits that text begins with, less a version at their end.
func firstWord(text string) (n int) {
	for i := range len(text) {
		if c := text[i]; 'a' <= c && c <= 'z' {
			n = i + 1
		} else if c < '0' || c > '9' {
			break
		}
	}
	return n
}

// MayCheck reports whether a call in the line can have the effect [Check]. It
// goes by the words alone, at a small part of the cost of parsing them.
func MayCheck(line string) bool {
	words := checkWords()
	for at := 0; at < len(line); at++ {
		n := firstWord(line[at:])
		// What follows a dot is part of a file's or a host's name.
		if n > 0 && (at == 0 || line[at-1] != '.') && words[line[at:at+n]] {
			return true
		}
		at += n
	}
	return false
}
