package merge

import (
	"strconv"
	"strings"

	"shellmem/memory/wording"
)

// CutConflict takes a sync engine's addition off a file's name, which has no extension:
//
//	NAME.sync-conflict-20270102-103000-ABCDEFG   Syncthing
//	NAME (Conflicted copy phone 202701021030)    Obsidian
//	NAME (Ana's conflicted copy 2027-01-02)      Dropbox, in its user's language
//	NAME (conflicted copy 2027-01-02 103000)     Nextcloud
//	NAME_conflict-20270102-103000                ownCloud, and Nextcloud before that
func CutConflict(name string) (original string, isCopy bool) {
	if !strings.Contains(name, "onfli") {
		return name, false
	}
	for _, sign := range [...]string{".sync-conflict-", "_conflict-"} {
		if before, after, ok := strings.Cut(name, sign); ok && (sign[0] == '.' || len(after) >= 8 && strings.Trim(after[:8], wording.Digits) == "") {
			return before, true
		}
	}
	// Both the project's name and the machine's may have brackets of their own.
	opened, depth := 0, 0
	for at, c := range name {
		if c == '(' {
			if depth++; depth == 1 {
				opened = at
			}
		} else if c == ')' && depth > 0 {
			if depth--; depth == 0 && opened > 1 && name[opened-1] == ' ' && speaksOfConflict(name[opened:at]) {
				return name[:opened-1], true
			}
		}
	}
	return name, false
}

func speaksOfConflict(remark string) bool {
	words := wording.Fold(remark)
	return strings.Contains(words, "conflicted copy") ||
		wording.HasWord(words, "conflict conflicto conflito conflit conflitto konflikt") && strings.ContainsAny(words, wording.Digits)
}

// CutNumber takes off what iCloud and Google Drive add: "NAME 2" and "NAME (1)".
// People give such names too, so only the content can tell a copy.
func CutNumber(name string) (original string, numbered bool) {
	before, number, ok := strings.CutLast(name, " ")
	if inside, bracketed := strings.CutPrefix(number, "("); bracketed {
		number = strings.TrimSuffix(inside, ")")
	}
	if n, err := strconv.Atoi(number); ok && err == nil && n > 0 && n < 100 {
		return before, true
	}
	return name, false
}
