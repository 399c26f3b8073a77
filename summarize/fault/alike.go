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
	if t.Symptom == Bug {
		t.Symptom = SymptomOf(lastLink(line)) // a test or a parser reports the errors of others too
	}
	t.causes = t.Complaint.causes(nil, false)
	return t
}

// A Remedy is what decides whether the fix for one error holds for a variant of it.
type Remedy struct {
	Text     string
	SameTool bool // both errors came from one program
	Own      bool // and so does the remedy
	General  bool // it has no operand, as "npm install" has none
	Moves    bool // it only goes to another account or cluster
	Makes    bool // it creates an object, which no package has to provide
	AnyTool  bool // it is not known where the new error came from
	Advised  bool // the new failure itself proposes it
}

// What a word that only one of two errors has takes from the uncommon words that they share.
const (
	costOfName    = 1 // one name stands for another, or a commonplace is added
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
	// A cause that is stated in full, in words of its own, is the same whoever met it.
	if a, b := t.causes[0], now.causes[0]; slices.Equal(a.words, b.words) && len(a.words) > 2 && a.uncommon > 1 && t.Symptom <= Stale && !t.AboutAName() && t.Symptom != Bug && SymptomOf(lastLink(t.Line)) != Vague {
		return true
	}
	// One program that cannot reach one address has one trouble, whatever it was asked.
	if address := addressIn(t.Line); t.Symptom == Unreachable && r.SameTool && address != "" && address == addressIn(now.Line) && lastLink(t.Line) == lastLink(now.Line) {
		return true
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
	if a, b := t.causes[len(t.causes)-1], now.causes[len(now.causes)-1]; t.varies(now, a, b, r) || !t.AboutAName() && (a.extends(b) || b.extends(a)) {
		return true
	}
	r.AnyTool = false // the end of a chain says too little to be trusted in a text alone
	return t.varies(now, t.causes[last], now.causes[last], r)
}

// opensWithActivity reports whether what k adds to a shorter cause is such as "listing members".
func (k cause) opensWithActivity(shorter cause) bool {
	return slices.ContainsFunc(k.words[:len(k.words)-len(shorter.words)], func(word string) bool { return strings.HasSuffix(word, "ing") })
}

// extends reports whether k only adds a few words to a long cause, as happens
// between the versions and callers of a library.
func (k cause) extends(other cause) bool {
	const leastShared, sharedPerExtra = 6, 5
	extra := lex.Without(k.words, other.words)
	shared := len(k.words) - len(extra)
	return lex.HasAll(k.words, other.words) && other.uncommon >= telling-1 && shared >= max(leastShared, 2*len(extra)) && uncommon(extra)*sharedPerExtra <= shared &&
		!slices.ContainsFunc(extra, isDecisive) && !slices.ContainsFunc(extra, isHost)
}

func (t Telling) varies(now Telling, a, b cause, r Remedy) bool {
	gone, come := now.lacks(a.words, b.words), t.lacks(b.words, a.words)
	shared := uncommon(slices.Compact(slices.Sorted(slices.Values(lex.Without(a.words, gone)))))
	// A name that was typed stands for whatever the other error has in its place.
	restGone, restCome := slices.DeleteFunc(slices.Clone(gone), t.wasTyped), slices.DeleteFunc(slices.Clone(come), now.wasTyped)
	restGone, restCome = restGone[min(len(come)-len(restCome), len(restGone)):], restCome[min(len(gone)-len(restGone), len(restCome)):]
	same, explained := len(gone)+len(come) == 0, len(restGone)+len(restCome) == 0
	renamed := t.Symptom == Missing && len(gone) == 1 && len(come) == 1 && shared > 1 && (r.SameTool || r.AnyTool)
	fix := strings.ToLower(r.Text)
	switch {
	case slices.ContainsFunc(slices.Concat(restGone, restCome), isDecisive), slices.ContainsFunc(slices.Concat(gone, come), isHost):
		return false
	case explained && r.SameTool && r.AnyTool && (same || !t.AboutAName()):
		return true // the signatures would be equal, were the command known
	case renamed && r.Makes && isUsedIn(fix, gone[0]):
		return !t.wasTyped(gone[0]) && !now.wasTyped(come[0]) // a name that a file gave is no typo
	case slices.ContainsFunc(gone, func(word string) bool { return !t.wasTyped(word) && isUsedIn(fix, word) }):
		return false
	case renamed && r.Moves && now.wasTyped(come[0]):
		return true // whatever was asked for is elsewhere
	case shared < 2, shared < telling && !r.SameTool && (!explained || !r.AnyTool && shared < telling-1):
		return false
	case r.Advised && shared >= telling-1 && len(gone)+len(come) <= 2*shared:
		return true
	case (t.AboutAName() || t.Symptom == Bug) && (same && a.named != b.named || !same && (shared < telling+2 || !r.General && (!explained || !r.Own))):
		return false // the name is the point, unless the message says a great deal without it
	}
	return cost(restGone, restCome) < shared
}

// cost weighs the words that only one of two errors has.
func cost(gone, come []string) (sum int) {
	for _, word := range slices.Concat(gone, come) {
		switch {
		case (len(gone) == 0 || len(come) == 0) && cmdline.Among(word, commonplaces):
			sum += costOfName
		case len(gone) == 0 || len(come) == 0:
			sum += costOfAdded
		case strings.ContainsAny(word, ".-"):
			sum += costOfName
		default:
			sum += costOfSwapped
		}
	}
	return sum
}

// lacks returns the words of a that say something, and that b, a cause of t, has in no form.
func (t Telling) lacks(a, b []string) []string {
	others := stems(b)
	isSetting := func(word string) bool { return strings.Contains(word, "_") }
	return slices.DeleteFunc(slices.Clone(a), func(word string) bool {
		if !slices.ContainsFunc(b, isSetting) {
			word = word[strings.LastIndexByte(word, '_')+1:] // "cp_settings" only adds to "settings"
		}
		return slices.Contains(others, lex.Stem(word)) || lex.IsNumber(word) && slices.Contains(lex.Tokens(t.Line), word) || cmdline.Among(word, connectives) && !isDecisive(word)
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
// code, a setting or a right.
func isDecisive(word string) bool {
	return cmdline.Among(word, "no not never") || strings.ContainsAny(word, "_:") || lex.IsNumber(word)
}

// isHost finds the host that is down, which [hostsIn] spells with hyphens.
func isHost(word string) bool { return lex.IsHostname(strings.ReplaceAll(word, "-", ".")) }

// wasTyped reports whether the command gave the word, or the most of it.
func (t Telling) wasTyped(word string) bool {
	parts := stems(lex.Alphanumerics(strings.TrimSuffix(word, ".service")))
	return 2*len(lex.Without(parts, t.typed)) < len(parts)
}

func isUsedIn(fix, word string) bool {
	return slices.ContainsFunc(lex.Alphanumerics(word), func(part string) bool { return len(part) > 2 && strings.Contains(fix, lex.Stem(part)) })
}
