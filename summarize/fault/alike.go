package fault

import (
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/summarize/lex"
)

// A Telling is one occurrence of an error, ready to be compared with another.
type Telling struct {
	Complaint
	causes []cause
	typed  []string // the stems of the words of its operands
}

// Tell reads an error line and, if that is known, the operands of the command that met it.
func Tell(line string, operands []string) Telling {
	t := Telling{Complaint: Judge(line), typed: stems(lex.Alphanumerics(strings.ToLower(strings.Join(operands, " "))))}
	t.causes = t.Complaint.causes(nil, false)
	return t
}

// A Remedy is what decides whether the fix for one error holds for a variant of it.
type Remedy struct {
	Text     string
	SameTool bool // both errors came from one program
	General  bool // it has no operand, as "npm install" has none
	Moves    bool // it only goes to another account or cluster
	Advised  bool // the new failure itself proposes it
}

// What a word that only one of two errors has takes from the uncommon words that they share.
const (
	costOfName    = 1 // it has the shape of a file's or an object's name
	costOfAdded   = 3 // one version or caller says more
	costOfSwapped = 4 // another word stands in its place
)

// Recurs reports whether now is the error t again although their signatures
// differ: what varies is a name, a wrapper or a word among many, and the remedy
// does not depend on it.
func (t Telling) Recurs(now Telling, r Remedy) bool {
	if t.Score == ScoreWrapUp || now.Score == ScoreWrapUp || max(t.Symptom, Vague) != max(now.Symptom, Vague) {
		return false
	}
	last := min(len(t.causes), len(now.causes)) - 1
	// One program wraps one cause in whatever it was doing.
	if r.SameTool && t.Symptom != Denied && t.Symptom != Bug && !t.causes[len(t.causes)-1].named && !now.causes[len(now.causes)-1].named {
		for i, k := range t.causes[:last] {
			if k.uncommon >= telling-1 && slices.Equal(k.words, now.causes[i].words) && t.causes[i+1].opensWithActivity(k) && now.causes[i+1].opensWithActivity(k) {
				return true
			}
		}
	}
	return t.varies(now, t.causes[last], now.causes[last], r) || t.varies(now, t.causes[len(t.causes)-1], now.causes[len(now.causes)-1], r)
}

// opensWithActivity reports whether what k adds to a shorter cause is such as "listing members".
func (k cause) opensWithActivity(shorter cause) bool {
	return slices.ContainsFunc(k.words[:len(k.words)-len(shorter.words)], func(word string) bool { return strings.HasSuffix(word, "ing") })
}

func (t Telling) varies(now Telling, a, b cause, r Remedy) bool {
	gone, come := unlike(a.words, b.words), unlike(b.words, a.words)
	shared := uncommon(lex.Without(a.words, gone))
	if shared < 2 || shared < telling && !r.SameTool || slices.ContainsFunc(slices.Concat(gone, come), isDecisive) {
		return false
	}
	fix := strings.ToLower(r.Text)
	if slices.ContainsFunc(gone, func(word string) bool { return !t.wasTyped(word) && isUsedIn(fix, word) }) {
		return false
	}
	if r.Moves && r.SameTool && t.Symptom == Missing && len(gone) == 1 && len(come) == 1 && now.wasTyped(come[0]) {
		return true // whatever was asked for is elsewhere
	}
	if r.Advised && shared >= telling-1 && len(gone)+len(come) <= 2*shared {
		return true
	}
	// A name that was typed stands for whatever the other error has in its place.
	restGone, restCome := slices.DeleteFunc(slices.Clone(gone), t.wasTyped), slices.DeleteFunc(slices.Clone(come), now.wasTyped)
	restGone, restCome = restGone[min(len(come)-len(restCome), len(restGone)):], restCome[min(len(gone)-len(restGone), len(restCome)):]
	if t.AboutAName() || t.Symptom == Bug {
		// The name is the point, unless the message says a great deal without it.
		if len(gone)+len(come) > 0 && (shared < telling+2 || len(restGone)+len(restCome) > 0 && !r.General) || len(gone)+len(come) == 0 && a.named != b.named {
			return false
		}
	}
	cost := 0
	for _, word := range slices.Concat(restGone, restCome) {
		switch {
		case strings.ContainsAny(word, ".-"):
			cost += costOfName
		case len(restGone) == 0 || len(restCome) == 0:
			cost += costOfAdded
		default:
			cost += costOfSwapped
		}
	}
	return cost <= shared
}

// unlike returns the words of a that say something, and that b has in no form.
func unlike(a, b []string) []string {
	others := stems(b)
	return slices.DeleteFunc(slices.Clone(a), func(word string) bool {
		return slices.Contains(others, lex.Stem(word)) || cmdline.Among(word, connectives) && !isDecisive(word)
	})
}

func stems(words []string) []string {
	found := make([]string, len(words))
	for i, word := range words {
		found[i] = lex.Stem(word)
	}
	return found
}

// isDecisive reports whether a word makes another error by itself: a negation, a
// code, a setting, a right, or the host that is down.
func isDecisive(word string) bool {
	return cmdline.Among(word, "no not never") || strings.ContainsAny(word, "_:") || lex.IsNumber(word) || lex.IsHostname(strings.ReplaceAll(word, "-", "."))
}

// wasTyped reports whether the command gave the word, or the most of it.
func (t Telling) wasTyped(word string) bool {
	parts := stems(lex.Alphanumerics(word))
	return 2*len(lex.Without(parts, t.typed)) < len(parts)
}

func isUsedIn(fix, word string) bool {
	return slices.ContainsFunc(lex.Alphanumerics(word), func(part string) bool { return len(part) > 2 && strings.Contains(fix, lex.Stem(part)) })
}
