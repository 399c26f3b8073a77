//go:build bench

package bench

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dustin/go-humanize"

	"shellmem/internal/session"
)

// An operation is one row of the table. It returns the time of the part that a
// person waits for, and leaves the home much as it found it.
type operation struct {
	name string
	run  func(*agedHome) time.Duration
	// limit is the most that five years may cost, in first days. Zero is for
	// work that must grow with the data, and is run once.
	limit float64
}

const interactive = 3

func commandOperations(b *testing.B) []operation {
	var all []operation
	add := func(name string, limit float64, run func(*agedHome) time.Duration) {
		all = append(all, operation{name, run, limit})
	}
	for _, line := range []string{
		"--help", "--version", "recall", "recall --all", "log", "log --all", "log --failed", "output", "session list", "session list --all", "session show",
		"stats", "resume", "context", "compact", "task list", "task list --all", "project list", "memory show", "memory path", "review",
		"runbook", "why", "search deploy", "search connection refused", "search zzzzqq", "about gateway", "kb list", "kb refresh", "instructions", "connect",
	} {
		add(line, interactive, func(h *agedHome) time.Duration { return h.run(b, strings.Fields(line)...) })
	}
	for name, flag := range map[string]string{"output ID": "output", "log --around ID": "log --around"} {
		add(name, interactive, func(h *agedHome) time.Duration {
			return h.run(b, append(strings.Fields(flag), string(h.today[100].ID))...)
		})
	}
	add("why < error", interactive, func(h *agedHome) time.Duration {
		return h.feed(b, strings.NewReader("Cannot connect to the Docker daemon at unix:///var/run/docker.sock"), "why")
	})
	// The step marked with ! is timed; the others set it up, or clean up after it.
	for name, steps := range map[string]string{
		"remember":      "!remember WORD; memory remove WORD --yes",
		"memory remove": "remember WORD; !memory remove WORD --yes",
		"memory undo":   "remember WORD; !memory undo",
		"task add":      "!task add WORD; memory undo",
		"task edit":     "task add WORD; !task edit WORD -p 1; task done WORD",
		"task done":     "task add WORD; !task done WORD",
	} {
		add(name, interactive, func(h *agedHome) (took time.Duration) {
			for step := range strings.SplitSeq(strings.ReplaceAll(steps, "WORD", fmt.Sprint("word", rand.Uint32())), "; ") {
				step, counts := strings.CutPrefix(step, "!")
				if d := h.run(b, strings.Fields(step)...); counts {
					took = d
				}
			}
			return took
		})
	}
	add("project status", interactive, func(h *agedHome) time.Duration {
		return h.run(b, "project", "status", filepath.Base(h.project), []string{"red", "yellow", "green"}[rand.IntN(3)])
	})
	add("clear", interactive, func(h *agedHome) time.Duration {
		defer os.RemoveAll(h.Home().Data("handover"))
		return h.run(b, "clear")
	})
	add("recall, with 50 commands unsaved", interactive, func(h *agedHome) time.Duration {
		defer os.Remove(h.Open(h.newSession()).Path)
		return h.run(b, "recall")
	})
	add("save, of 50 commands", 2, func(h *agedHome) time.Duration {
		h.Ended(h.newSession())
		return h.run(b, "save")
	})
	add("save, of nothing", 2, func(h *agedHome) time.Duration { return h.run(b, "save") })
	add("log --all --json", 0, func(h *agedHome) time.Duration { return h.run(b, "log", "--all", "--json") })
	add("forget --last", 0, func(h *agedHome) time.Duration { return h.run(b, "forget", "--last", "--yes") })
	add("forget --match", 0, func(h *agedHome) time.Duration { return h.run(b, "forget", "--match", "zzzzqq", "--yes") })
	add("reindex", 0, func(h *agedHome) time.Duration { return h.run(b, "reindex") })
	return all
}

func (h *agedHome) newSession() []session.Record {
	return h.session(rand.Uint64(), 50, time.Now().Add(-6*time.Hour))
}

// BenchmarkFiveYears ranks every operation by its distance from process start
// ("init zsh", which reads no file) in a five-year home.
// $SHELLMEM_BENCH_ONLY, a regular expression, narrows it.
func BenchmarkFiveYears(b *testing.B) {
	young, old := agedHomes(b)
	only := regexp.MustCompile(os.Getenv("SHELLMEM_BENCH_ONLY"))
	type result struct {
		operation
		young, old, floor time.Duration
	}
	var results []result
	for _, op := range slices.Concat(commandOperations(b), hookOperations(b), toolOperations(b)) {
		if !only.MatchString(op.name) {
			continue
		}
		floor := func() time.Duration { return old.run(b, "init", "zsh") }
		if op.limit == 0 {
			results = append(results, result{op, op.run(young), op.run(old), takeTurns(5, floor)[0]})
			continue
		}
		took := takeTurns(7, func() time.Duration { return op.run(young) }, func() time.Duration { return op.run(old) }, floor)
		results = append(results, result{op, took[0], took[1], took[2]})
	}
	times := func(a, b time.Duration) float64 { return float64(a) / float64(b) }
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(times(b.old, b.floor), times(a.old, a.floor)) })
	rows := [][]string{{"operation", "first day, ms", "five years, ms", "× process start", "× first day", "target"}}
	for _, r := range results {
		target := "grows with the data"
		if r.limit > 0 {
			target = fmt.Sprintf("≤ %g: %s", r.limit, verdict(times(r.old, r.young) <= r.limit))
		}
		rows = append(rows, []string{"`" + r.name + "`", ms(r.young), ms(r.old), fmt.Sprintf("%.1f", times(r.old, r.floor)), fmt.Sprintf("%.1f", times(r.old, r.young)), target})
	}
	notes, _ := filepath.Glob(filepath.Join(old.Home().ArchiveDir, "*", "*.md"))
	table(fmt.Sprintf("Five years (seed %d): 200 projects, 1M commands with output, %d archive notes, 5,000 manual pages. Imported in %.0f s with %s resident, to %s on disk.",
		old.seed, len(notes), old.filled.took.Seconds(), humanize.Bytes(uint64(old.filled.resident)), humanize.Bytes(uint64(old.filled.disk))), rows...)
}
