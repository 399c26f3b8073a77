package memory

import (
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/memory/page"
)

// What callers get back from a [Book], so that they need not know the format behind it.
type (
	// Entry is one remembered thing: see [page.Entry].
	Entry = page.Entry
	// Kind is what an entry is, and so which section holds it.
	Kind = page.Kind
	// Priority runs from 1, urgent, to 3. It is also the state of a project.
	Priority = page.Priority
)

// The kinds of entry, and the priorities.
const (
	KindContext   = page.KindContext
	KindReference = page.KindReference
	KindProject   = page.KindProject
	KindTask      = page.KindTask
	KindDone      = page.KindDone
	KindNote      = page.KindNote
	KindDecision  = page.KindDecision
	KindRuledOut  = page.KindRuledOut
	KindFix       = page.KindFix
	KindSession   = page.KindSession
	KindOther     = page.KindOther

	P1 = page.P1
	P2 = page.P2
	P3 = page.P3
)

// Global stands for the global file wherever a project is asked for.
var Global = page.Global

// ParsePriority reads "1", "P1", "red", "🔴" and the like. Anything else is zero.
func ParsePriority(text string) Priority {
	for i, names := range [...]string{"1 p1 red vermelho rojo", "2 p2 yellow amarelo amarillo", "3 p3 green verde"} {
		if p := Priority(i + 1); text == p.Emoji() || cmdline.Among(strings.ToLower(text), names) {
			return p
		}
	}
	return 0
}
