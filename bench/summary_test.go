//go:build bench

package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"shellmem/internal/project"
	"shellmem/internal/runbook"
	"shellmem/internal/session"
	"shellmem/internal/testhome"
	"shellmem/memory"
	"shellmem/summarize"
)

// workday returns n commands as an operator might type them: most look, one in
// five fails, and some print pages. No two of a kind are the same line.
func workday(n int) []session.Record {
	page := strings.Repeat("2026-03-12T09:00:00Z INFO request served path=/api/v1/orders status=200 took=12ms\n", 600)
	lines := []string{
		"ls -la", "cd svc-#", "git status => 0 nothing to commit, working tree clean", "vim svc-#/main.tf",
		"kubectl get pods -n team-# => 0 NAME READY STATUS\nweb-1 1/1 Running\nweb-2 0/1 Pending", "kubectl logs web-# => 0 " + page,
		"terraform plan => 1 " + page + "Error: Error acquiring the state lock\nID: 7c1e#", "terraform force-unlock 7c1e#",
		"terraform plan => 0 Plan: # to add, 0 to change, 0 to destroy.", "git add . && git commit -m 'Change #' => 0 [main 9b2e4d1] Change #",
		"curl -sS https://h#.acme.test/health | jq . => 7 curl: (7) Failed to connect to h#.acme.test port 443: Connection refused",
		"python3 job#.py => 1 ModuleNotFoundError: No module named 'lib#'", "pip install lib#", "python3 job#.py", "./tool-# --all # note: run #",
	}
	random := rand.New(rand.NewPCG(1, 2))
	typed := make([]string, n)
	for i := range typed {
		typed[i] = strings.ReplaceAll(strings.ReplaceAll(lines[random.IntN(len(lines))], "#", fmt.Sprint(i/40)), fmt.Sprint(i/40, " note"), "# note")
	}
	return testhome.Commands("day", "/work/acme", time.Date(2026, 3, 12, 9, 0, 0, 0, time.UTC), typed...)
}

func BenchmarkSummarize(*testing.B) {
	rows := [][]string{{"commands", "ms", "target"}}
	for _, n := range []int{100, 10_000, 100_000} {
		records := workday(n)
		took := takeTurns(3, func() time.Duration {
			start := time.Now()
			summarize.Session(records)
			return time.Since(start)
		})[0]
		rows = append(rows, []string{fmt.Sprint(n), ms(took), ""})
		if n == 10_000 {
			rows[len(rows)-1][2] = "under 1,000 ms: " + verdict(took < time.Second)
		}
	}
	table("Summarizing one session", rows...)
}

// BenchmarkHint times a new Hinter's first hint, as a recorder asks for it.
func BenchmarkHint(b *testing.B) {
	const projects, derived, written = 200, 4000, 1000
	user := testhome.New(b)
	h := user.Home()
	global := "## Personal runbook\n| Problem | Solution | Date |\n|---|---|---|\n"
	name := func(i int) string { return fmt.Sprintf("lib%c%c%c", 'a'+i%26, 'a'+i/26%26, 'a'+i/676) }
	for i := range written {
		global += fmt.Sprintf("| the %s service refuses connections | systemctl restart %[1]s | 2026-03-12 |\n", name(i))
	}
	user.Write(".local/share/shellmem/memory/global.md", global)
	missing := func(i int) string {
		return "python3 job.py => 1 ModuleNotFoundError: No module named '" + name(i) + "'"
	}

	registry, learner := testhome.Must(project.Open(h)), testhome.Must(runbook.OpenLearner(h))
	var summaries []session.Summary
	for p := range projects {
		enrolled := testhome.Must(registry.Enroll(user.Path(fmt.Sprint("work/p", p))))
		var lines []string
		for i := p; i < derived; i += projects {
			lines = append(lines, missing(i), "pip install "+name(i), "python3 job.py")
		}
		records := testhome.Commands(session.NewID(), enrolled.Root, time.Now().Add(time.Duration(p-projects)*time.Hour), lines...)
		for i := range records {
			records[i].ProjectID = enrolled.ID
		}
		summaries = append(summaries, learner.Summarize(records)...)
	}
	testhome.Must(memory.Open(h, registry).Save(summaries))
	if err, n := learner.Close(), len(testhome.Must(runbook.List(h, nil))); err != nil || n != derived+written {
		b.Fatalf("%d entries: %v", n, err)
	}

	hint := func(line string, known bool, before func()) func() time.Duration {
		r := &testhome.Commands("now", "/work/other", time.Now(), line)[0]
		return func() time.Duration {
			before()
			start := time.Now()
			text := runbook.NewHinter(h).Hint(r)
			if (text != "") != known {
				b.Fatalf("%s gave %q", line, text)
			}
			return time.Since(start)
		}
	}
	nothing := func() {}
	took := takeTurns(101,
		hint(missing(derived/2), true, nothing),
		hint("./check => 1 error: the "+name(7)+" service refuses connections", true, nothing),
		hint("make => 2 error: something new", false, nothing))
	took = append(took, takeTurns(101, hint(missing(derived/2), true, func() {
		if err := os.Chtimes(user.Path(".local/share/shellmem/memory/projects/p7.md"), time.Time{}, time.Now()); err != nil {
			b.Fatal(err)
		}
	}))...)
	rows := [][]string{{"failure", "ms", "at most 3 ms"}}
	for i, label := range []string{"with a learnt fix", "with a written fix", "with no fix", "after a memory file was edited"} {
		rows = append(rows, []string{label, ms(took[i]), verdict(took[i] <= 3*time.Millisecond)})
	}
	table(fmt.Sprintf("A hint, with %d entries in %d projects", derived+written, projects), rows...)
}
