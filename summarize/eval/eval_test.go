//go:build eval

package eval

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"shellmem/internal/markdown"
	"shellmem/internal/runbook"
	"shellmem/internal/session"
	"shellmem/internal/testhome"
	"shellmem/summarize"
)

var reveal = flag.Bool("reveal", false, "print the mistakes made on the held-out third too")

func digest(name string) [sha256.Size]byte { return sha256.Sum256([]byte(name)) }

// A sample is some sessions with their labels.
type sample struct {
	source, name, cause string
	records             []session.Record
	failures            []int // indexes of records
	fixes               []fix
	says                []string // what the briefing must hold
	again               *sample  // the same months later, if it can be run
}

type fix struct {
	failure         int
	steps, optional []string
}

func (c *sample) heldOut() bool { return digest(c.name)[0]%3 == 0 }

func (c *sample) add(r session.Record, start time.Time) {
	r.ID, r.Kind, r.State, r.Author = session.NewID(), session.KindCommand, session.Finished, session.User
	r.Started, r.DurationMS = start.Add(time.Duration(len(c.records))*20*time.Second), 500
	c.records = append(c.records, r)
}

// matches reports whether a solution has every step of the fix, and nothing else.
func (f fix) matches(solution string) bool {
	steps := strings.Split(solution, " && ")
	return !slices.ContainsFunc(f.steps, func(step string) bool { return !slices.Contains(steps, step) }) &&
		!slices.ContainsFunc(steps, func(step string) bool { return !slices.Contains(f.steps, step) && !slices.Contains(f.optional, step) })
}

// A measure counts the cases that went right.
type measure struct {
	name   string
	target float64
}

var (
	precision   = measure{"runbook precision", 0.90}
	recall      = measure{"runbook recall", 0.80}
	recognition = measure{"recurring error recognised", 0.90}
	silence     = measure{"no hint on an unrelated failure", 0.99}
	briefing    = measure{"briefing answers the four questions", 0.95}
)

type cell struct {
	measure
	source  string
	heldOut bool
}

type tally struct {
	t            *testing.T
	right, total map[cell]int
}

func (s tally) count(m measure, c *sample, right bool, format string, args ...any) {
	for _, key := range []cell{{m, c.source, c.heldOut()}, {m, "all", c.heldOut()}} {
		if s.total[key]++; right {
			s.right[key]++
		}
	}
	if !right && (*reveal || !c.heldOut()) {
		s.t.Logf("%s: %s: %s", m.name, c.name, fmt.Sprintf(format, args...))
	}
}

func TestEvalSummaries(t *testing.T) {
	samples := slices.Concat(playAll(t), publicErrors(t), publicSessions(t))
	s := tally{t, map[cell]int{}, map[cell]int{}}
	for _, c := range samples {
		s.judgeAlone(&c)
	}
	s.judgeSilence(samples)

	fmt.Printf("\n| measure | target | held out | scenarios | thefuck | intercode | tuning set |\n|---|---|---|---|---|---|---|\n")
	for _, m := range []measure{precision, recall, recognition, silence, briefing} {
		share := func(source string, heldOut bool) string {
			if key := (cell{m, source, heldOut}); s.total[key] > 0 {
				return fmt.Sprintf("%d/%d", s.right[key], s.total[key])
			}
			return ""
		}
		held := cell{m, "all", true}
		result := float64(s.right[held]) / float64(s.total[held])
		fmt.Printf("| %s | %.0f%% | %.1f%% (%s) | %s | %s | %s | %s |\n", m.name, 100*m.target, 100*result, share("all", true),
			share("scenarios", true), share("thefuck", true), share("intercode", true), share("all", false))
		if result < m.target {
			t.Errorf("%s is %.1f%% on the held-out third, below %.0f%%", m.name, 100*result, 100*m.target)
		}
	}
}

func playAll(t *testing.T) []sample {
	// Not t.TempDir: another user must be able to enter it, and a socket's path must be short.
	stage, err := os.MkdirTemp("", "eval")
	if err != nil || os.Chmod(stage, 0o777) != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(stage) })
	all := scenarios(t)
	samples := make([]sample, len(all))
	t.Run("play", func(t *testing.T) {
		for i, s := range all {
			t.Run(s.name, func(t *testing.T) {
				t.Parallel()
				again := s.play(t, stage, september)
				samples[i] = s.play(t, stage, march)
				samples[i].again = &again
			})
		}
	})
	if t.Failed() {
		t.FailNow()
	}
	return samples
}

// run runs shellmem as the user and returns what it printed.
func run(t *testing.T, user *testhome.Scratch, stdin []byte, args ...string) string {
	cmd := user.Command(testhome.Binary(t), args...)
	cmd.Stdin = bytes.NewReader(stdin)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("shellmem %v: %v\n%s", args, err, &stderr)
	}
	return string(out)
}

// imported returns a new user who has recorded just these.
func imported(t *testing.T, records []session.Record) *testhome.Scratch {
	var lines bytes.Buffer
	for _, r := range records {
		if err := json.NewEncoder(&lines).Encode(r); err != nil {
			t.Fatal(err)
		}
	}
	user := testhome.New(t)
	run(t, user, nil, "import", "jsonl", user.Write("in.jsonl", lines.String()))
	return user
}

func (s tally) judgeAlone(c *sample) {
	user := imported(s.t, c.records)
	entries, err := runbook.List(user.Home(), nil)
	if err != nil {
		s.t.Fatal(err)
	}
	for _, e := range entries {
		s.count(precision, c, slices.ContainsFunc(c.fixes, func(f fix) bool { return f.matches(e.Solution) }), "%s → %s", e.Problem, e.Solution)
	}
	for _, f := range c.fixes {
		if len(f.steps) == 0 {
			continue
		}
		found := slices.ContainsFunc(entries, func(e runbook.Entry) bool { return f.matches(e.Solution) })
		s.count(recall, c, found, "%s → %s", summarize.ErrorLine(&c.records[f.failure]), f.steps)
		// Whether a fix was learnt at all is what recall measures.
		if found && c.again != nil {
			r := &c.again.records[f.failure]
			s.count(recognition, c, runbook.NewHinter(user.Home()).Hint(r) != "", "%s, then %s", summarize.ErrorLine(&c.records[f.failure]), summarize.ErrorLine(r))
		}
	}
	if c.says == nil {
		return
	}
	text := run(s.t, user, nil, "recall", "--project", march.name)
	var plain string
	for line := range strings.Lines(text) {
		plain += markdown.Plain(line) + "\n"
	}
	absent := slices.DeleteFunc(slices.Clone(c.says), func(part string) bool { return strings.Contains(plain, part) })
	s.count(briefing, c, len(absent) == 0, "lacks %q in\n%s", absent, text)
}

// judgeSilence shows each failure to a user who has every fix but those for its own cause.
func (s tally) judgeSilence(samples []sample) {
	var records []session.Record
	causes := map[session.ID]string{}
	for i, c := range samples {
		for _, r := range c.records {
			// A month apart, and each in a project of its own, no sample continues another.
			r.Started = r.Started.AddDate(0, i-len(samples), 0)
			r.Cwd = strings.Replace(r.Cwd, "/work/public", fmt.Sprint("/work/public", i), 1)
			r.Project = strings.Replace(r.Project, "/work/public", fmt.Sprint("/work/public", i), 1)
			records, causes[r.Session] = append(records, r), c.cause
		}
	}
	h := imported(s.t, records).Home()
	entries, err := runbook.List(h, nil)
	if err != nil {
		s.t.Fatal(err)
	}
	for _, c := range samples {
		later := c
		if c.again != nil {
			later = *c.again
		}
		for _, i := range later.failures {
			r := &later.records[i]
			d := summarize.Diagnose(r)
			wrong := slices.IndexFunc(entries, func(e runbook.Entry) bool {
				return e.Signature == d.Signature && causes[e.Session] != c.cause && !sameFix(&c, e)
			})
			if wrong >= 0 && runbook.NewHinter(h).Hint(r) != "" {
				s.count(silence, &c, false, "%s was answered with %s → %s", d.Line, entries[wrong].Problem, entries[wrong].Solution)
			} else {
				s.count(silence, &c, true, "")
			}
		}
	}
}

// sameFix reports whether an entry learnt elsewhere gives the advice that the sample is labelled with.
func sameFix(c *sample, e runbook.Entry) bool {
	opening := func(command string) []string { return strings.Fields(command + " .")[:2] }
	return slices.ContainsFunc(c.fixes, func(f fix) bool {
		return slices.ContainsFunc(f.steps, func(step string) bool { return slices.Equal(opening(step), opening(e.Solution)) })
	})
}
