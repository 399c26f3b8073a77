package runbook

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"shellmem/internal/home"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/textfile"
	"shellmem/summarize"
)

// An outcome is one use of an entry's solution.
type outcome struct {
	entry   string
	attempt session.ID // the command that then passed or failed
	worked  bool
	at      time.Time
}

func (o outcome) String() string {
	verdict := "failed"
	if o.worked {
		verdict = "worked"
	}
	return fmt.Sprintf("%s\t%s\t%s\t%q\n", o.entry, verdict, o.at.UTC().Format(time.RFC3339Nano), o.attempt)
}

// A ledger is the outcomes of every host, one a line. It holds no recorded
// text, and each host writes a file of its own, so it can be synced with the memory.
type ledger []byte

const ledgerName = "fixes.tsv"

func readLedger(h *home.Home) (ledger, error) {
	dir := filepath.Dir(project.HostDir(h))
	hosts, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var all ledger
	for _, host := range hosts {
		data, err := os.ReadFile(filepath.Join(dir, host.Name(), ledgerName))
		switch {
		case errors.Is(err, fs.ErrNotExist) || host.Type().IsRegular():
		case err != nil:
			return nil, err
		case all == nil:
			all = data
		default:
			all = append(append(all, '\n'), data...)
		}
	}
	return all, err
}

// outcomes returns, for each of the entries, its uses in order.
func (l ledger) outcomes(entries []*Entry) map[string][]outcome {
	byEntry := make(map[string][]outcome, len(entries))
	for _, e := range entries {
		byEntry[e.ID] = nil
	}
	counted := map[[2]string]bool{}
	for line := range bytes.Lines(l) {
		id, rest, _ := bytes.Cut(bytes.TrimPrefix(line, []byte("\ufeff")), []byte("\t"))
		if _, wanted := byEntry[string(id)]; !wanted {
			continue
		}
		fields := strings.SplitN(strings.TrimSpace(string(rest)), "\t", 3)
		if len(fields) < 3 {
			continue
		}
		at, err := time.Parse(time.RFC3339Nano, fields[1])
		attempt, quoteErr := strconv.Unquote(fields[2])
		o := outcome{string(id), session.ID(attempt), fields[0] == "worked", at}
		if use := [2]string{o.entry, attempt}; err == nil && quoteErr == nil && !counted[use] {
			byEntry[o.entry], counted[use] = append(byEntry[o.entry], o), true
		}
	}
	for _, uses := range byEntry {
		slices.SortStableFunc(uses, func(a, b outcome) int { return a.at.Compare(b.at) })
	}
	return byEntry
}

// rate adds to the ledger the fixes that were found, and the trials of known ones.
func (l *Learner) rate() error {
	x, err := openIndex(l.home, true)
	if err != nil {
		return err
	}
	defer x.close()
	outcomes := l.found
	// A large import meets the same few errors thousands of times.
	recipes := map[[2]string][]recipe{}
	for _, trial := range l.trials {
		d := summarize.Diagnose(trial.Failure)
		key := [2]string{d.Signature, d.Broad}
		if _, known := recipes[key]; !known {
			recipes[key] = nil
			for _, e := range distinct(x.matching(newQuery(trial.Failure, d))) {
				recipes[key] = append(recipes[key], recipe{*e, summarize.Generalize(e.Solution, e.ownValues(), nil)})
			}
		}
		for _, e := range recipes[key] {
			if e.followedIn(trial) {
				outcomes = append(outcomes, outcome{e.ID, trial.Attempt.ID, trial.Worked, trial.Attempt.Started})
			}
		}
	}
	if len(outcomes) == 0 {
		return nil
	}
	if err := project.Mounted(l.home); err != nil {
		return err
	}
	path := filepath.Join(project.HostDir(l.home), ledgerName)
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	lines := slices.Collect(strings.Lines(string(data)))
	known := len(lines)
	for _, o := range outcomes {
		lines = append(lines, o.String())
	}
	slices.Sort(lines)
	if lines = slices.Compact(lines); len(lines) == known {
		return nil
	}
	return textfile.Write(path, []byte(strings.Join(lines, "")))
}

// A recipe is an entry with placeholders in its solution.
type recipe struct {
	Entry
	pattern string
}

// followedIn reports whether every step of the solution was run in the trial.
func (e recipe) followedIn(trial summarize.Trial) bool {
	if e.Signature == "" {
		// The person's prose may have the command anywhere in it.
		changes := trial.Commands[:len(trial.Commands)-1]
		return slices.ContainsFunc(changes, func(command string) bool {
			return strings.Contains(command, " ") && strings.Contains(e.pattern, summarize.Generalize(command, "", nil))
		})
	}
	for step := range strings.SplitSeq(e.pattern, " && ") {
		fixed := slices.DeleteFunc(strings.Fields(step), func(word string) bool { return strings.Contains(word, "<") })
		if !slices.ContainsFunc(trial.Commands, func(command string) bool {
			words := strings.Fields(command)
			return !slices.ContainsFunc(fixed, func(word string) bool { return !slices.Contains(words, word) })
		}) {
			return false
		}
	}
	return true
}
