package runbook

import (
	"errors"
	"math"
	"slices"
	"strings"

	"shellmem/summarize/remedy"
)

// rate adds to the ledger the fixes that were found, and the trials of known ones.
func (l *Learner) rate() error {
	x := openIndex(l.home)
	defer x.close()
	outcomes := l.found
	// A large import meets the same few errors thousands of times.
	recipes := map[string][]*Entry{}
	for _, trial := range l.trials {
		if _, known := recipes[trial.Signature]; !known {
			q := queryFor(trial.Failure)
			q.most = math.MaxInt
			recipes[trial.Signature] = x.matching(q)
		}
		for _, e := range recipes[trial.Signature] {
			if e.followedIn(trial) {
				outcomes = append(outcomes, outcome{e.ID, trial.Attempt.ID, trial.Worked, trial.Attempt.Started})
			}
		}
	}
	// The ledger first: its sync would wait for the index to reach the disk too.
	return errors.Join(record(l.home, outcomes), x.save())
}

// followedIn reports whether every step of the solution was run in the trial.
func (e *Entry) followedIn(trial remedy.Trial) bool {
	if e.Signature == "" {
		// The person's prose may have the command anywhere in it.
		changes := trial.Commands[:len(trial.Commands)-1]
		return slices.ContainsFunc(changes, func(command string) bool {
			return strings.Contains(command, " ") && strings.Contains(e.pattern, remedy.Generalize(command, "", nil))
		})
	}
	for step := range strings.SplitSeq(e.pattern, " && ") {
		if !slices.ContainsFunc(trial.Commands, func(command string) bool { return hasFixedWords(command, step) }) {
			return false
		}
	}
	return true
}

// hasFixedWords reports whether a command has every word of a step that is no placeholder.
func hasFixedWords(command, step string) bool {
	for word := range strings.FieldsSeq(step) {
		if !strings.Contains(word, "<") && (!strings.Contains(command, word) || !slices.Contains(strings.Fields(command), word)) {
			return false
		}
	}
	return true
}
