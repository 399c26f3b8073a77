package fault

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"shellmem/summarize/lex"
)

// Signature is equal for two errors that differ only in ids, times, ports,
// paths, what wraps their cause, and whichever account or object they happened
// to meet. own and broad are as for [complaint.causes].
func (c Complaint) Signature(program string, own []string, broad bool) string {
	causes := c.causes(own, broad)
	whole := causes[len(causes)-1]
	switch {
	case len(whole.words) == 0:
		return ""
	case broad || !c.standsAlone(whole):
		return digest(append(whole.words, program))
	}
	return digest(whole.words)
}

// standsAlone reports whether a cause means the same from any program.
func (c Complaint) standsAlone(k cause) bool {
	switch {
	case c.Score == ScoreWrapUp:
		return false
	case c.Score == 0:
		return k.uncommon >= telling
	case c.Symptom == Exhausted:
		return k.uncommon > 1
	}
	return len(k.words) >= telling || k.uncommon > 1 && len(k.words) > 2
}

// Aliases returns the other signatures that the same error may have been learnt
// under: from a program that wrapped it less, with other names in its command,
// without the causes listed under it, or from another of the errors in this output.
func (c Complaint) Aliases(own []string, output string) []string {
	const mostErrors = 6
	var found []string
	add := func(c Complaint, causes []cause, least int) {
		for _, k := range causes {
			if k.uncommon >= least && c.standsAlone(k) {
				found = append(found, digest(k.words))
			}
		}
	}
	add(c, c.causes(own, false), 2)
	if len(own) > 0 {
		add(c, c.causes(nil, false), 2)
	}
	released := c
	released.released = true
	add(released, released.causes(own, false), 2)
	if c.Heading != "" {
		bare := Judge(c.Heading)
		add(bare, bare.causes(nil, false), telling)
	}
	errors := 0
	for _, line := range slices.Backward(lex.Edges(output, 10, 30)) {
		if !Suspect(line) {
			continue
		}
		// An error with a lesser symptom only follows from this one.
		if other := Judge(line); other.Score > ScoreWrapUp && other.Symptom >= c.Symptom && other.Line != c.Line {
			other.Line = MessageIn(other.Line)
			add(other, other.causes(nil, false), telling-1)
			if errors++; errors == mostErrors {
				break
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func digest(words []string) string {
	sum := fnv.New64a()
	sum.Write([]byte(strings.Join(words, " ")))
	return fmt.Sprintf("%016x", sum.Sum64())
}
