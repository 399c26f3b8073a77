// Package wording finds what a sentence in English, Portuguese or Spanish says:
// a problem and its solution, a server's address, or what a correction denies.
package wording

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"shellmem/internal/cmdline"
)

// Digits are those of ASCII, in order.
const Digits = "0123456789"

// Fold reduces text to its words, in lower case and without accents.
func Fold(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		case unicode.Is(unicode.Mn, r):
			return -1
		}
		return ' '
	}, norm.NFD.String(text))), " ")
}

// HasWord reports whether any word of folded text is in the list.
func HasWord(folded, list string) bool {
	return slices.ContainsFunc(strings.Fields(folded), func(word string) bool { return cmdline.Among(word, list) })
}

// Gist is what two statements of one fact have in common.
func Gist(text string) string {
	words := slices.AppendSeq(make([]string, 0, 32), strings.FieldsSeq(norm.NFC.String(text)))
	return strings.TrimRight(strings.ToLower(strings.Join(words, " ")), ".!; ")
}

// Wrap puts text between two others, unless it is empty.
func Wrap(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

// IsLetter reports whether a byte of UTF-8 may be part of a letter.
func IsLetter(c byte) bool { return c >= 0x80 || unicode.IsLetter(rune(c)) }
