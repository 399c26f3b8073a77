// Package tool says what a command does, where it acts, and what its output showed.
//
// What is known of each program is one [Tool] in the tables of cloud.go,
// cluster.go, developer.go, files.go, network.go and system.go. A program that
// has none is judged by its verb and the shape of its output.
package tool

import (
	"cmp"
	"strings"
	"sync"

	"shellmem/internal/cmdline"
	"shellmem/summarize/lex"
)

// A Tool is what we know of one program. Only names is required.
type Tool struct {
	Names  string // with spaces; the first names the family, whose members stand in for each other
	Tag    string // for the session's tags
	Valued string // the flags that take a value, with spaces
	Verbs  Verbs
	Usual  Effect // when no verb matches
	// Where maps flags to the place that they name: "-n=namespace --context=cluster".
	Where string
	// Reach lists the places in the shell's context that the tool obeys.
	Reach string
	// Anywhere means that the current folder makes no difference.
	Anywhere bool
	// SaysNo is the highest exit status that is an answer, as grep's 1 is.
	SaysNo int
	// Destroys lists, with commas, the verbs and flags that lose data: "reset --hard". "*" is any verb.
	Destroys string
	// Mends lists, with commas, the words of the errors that a change by this tool
	// cures without naming them: "clock, skew" for one that sets the time.
	Mends string
	// Refine adjusts a call in ways that the lists cannot say.
	Refine func(c *Call)
	// Read says in a few words what the output showed, or "" to leave that to the general rules.
	Read func(c *Call, output string) string
}

var unknownTool = Tool{Reach: "profile cluster", Where: "--profile=profile --region=region --namespace=namespace"}

// All yields every entry.
func All(yield func(*Tool) bool) {
	for _, table := range [...][]Tool{cloudTools, clusterTools, systemTools, networkTools, developerTools, packageTools, fileTools} {
		for i := range table {
			if !yield(&table[i]) {
				return
			}
		}
	}
}

var toolsByName = sync.OnceValue(func() map[string]*Tool {
	byName := make(map[string]*Tool, 512)
	for t := range All {
		for name := range strings.FieldsSeq(t.Names) {
			byName[name] = t
		}
	}
	return byName
})

// Named returns the entry for a program, or nil.
func Named(name string) *Tool { return toolsByName()[name] }

// FamilyOf returns the name that a program shares with those that stand in for it.
func FamilyOf(name string) string {
	_, family := toolNamed(name)
	return family
}

// toolNamed returns the entry for a program, and the name of its family.
func toolNamed(name string) (*Tool, string) {
	for _, candidate := range [...]string{name, strings.TrimRight(name, "0123456789.-")} { // python3.12
		if t := Named(candidate); t != nil {
			return t, t.family(candidate)
		}
	}
	return &unknownTool, name
}

// family is the name shared by programs that take the same verbs.
func (t *Tool) family(name string) string {
	if t.Verbs == (Verbs{}) && t.Reach == "" {
		return name // an entry such as "grep rg diff" only groups programs
	}
	first, _, _ := strings.Cut(t.Names, " ")
	return first
}

// classify returns the effect of the operands, and how many of them are the verb.
func (t *Tool) classify(operands []string) (Effect, int) {
	found, length := ByVerb, 0
	if len(operands) > 0 {
		for e, list := range t.Verbs {
			if !strings.Contains(list, operands[0]) {
				continue
			}
			for verb := range lex.Items(list) {
				if n := leads(verb, operands); n > length {
					found, length = Effect(e), n
				}
			}
		}
	}
	if found != ByVerb || t.Usual != ByVerb {
		return cmp.Or(found, t.Usual), length
	}
	for i, operand := range operands[:min(len(operands), 4)] {
		if i+1 < len(operands) && cmdline.Among(operand, verbalNouns) && cmdline.Among(operands[i+1], "list ls show status info get view describe history") {
			return Look, i + 2
		}
		if e := everydayEffect(operand); e == Change && lex.ContainsAny(strings.Join(operands[:i+1], " "), "policy", "binding", "access", "permission", "firewall", "-rule", "assignment") {
			return Permit, i + 1
		} else if e != ByVerb {
			return e, i + 1
		}
	}
	return Run, 0
}

// leads returns the number of words in verb if the operands start with them.
func leads(verb string, operands []string) int {
	n := 0
	for word := range strings.SplitSeq(verb, " ") {
		if n == len(operands) || operands[n] != word {
			return 0
		}
		n++
	}
	return n
}

// Knows reports whether the verb means anything to the tool's entry.
func (t *Tool) Knows(verb string) bool {
	_, n := t.classify(strings.Fields(verb))
	return n > 0
}
