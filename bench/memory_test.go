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
	"shellmem/internal/session"
	"shellmem/internal/testhome"
	"shellmem/internal/textfile"
	"shellmem/memory"
)

// busyMemory has 200 projects, all visited this month, and five years of
// archive. The first is worked in three times a day, so its hot file is long.
func busyMemory(b *testing.B) *testhome.Scratch {
	user := testhome.New(b)
	h := user.Home()
	projects, err := project.Open(h)
	if err != nil {
		b.Fatal(err)
	}
	var summaries []session.Summary
	for n := range 200 {
		dir := fmt.Sprint("work/project-", n)
		user.Write(dir+"/.git/config", fmt.Sprintf("[remote \"origin\"]\n\turl = git@example.test:acme/project-%d.git\n", n))
		p, err := projects.Enroll(user.Path(dir))
		if err != nil {
			b.Fatal(err)
		}
		every := 90 * 24 * time.Hour
		if n == 0 {
			every = 8 * time.Hour
		}
		for ago := time.Duration(n) * 3 * time.Hour; ago < 5*365*24*time.Hour; ago += every {
			end := time.Now().Add(-ago)
			s := session.Summary{Session: session.NewID(), Project: p.ID, Host: h.Host, Started: end.Add(-time.Hour), Ended: end, Title: "Raise the rekey margin", Tags: []string{"aws"}}
			for i := range 10 {
				s.Facts = append(s.Facts, session.Fact{Kind: session.FactChecked, Record: session.NewID(), Command: fmt.Sprint("kubectl get pods -n team-", i), Detail: "3 of 3 running"})
			}
			if len(summaries)%10 == 0 {
				s.Fixes = []session.Fix{{Signature: string(s.Session), Problem: "Error acquiring the state lock", Steps: []string{"terraform force-unlock"}, At: end}}
				s.Notes = []session.Note{{Kind: session.NotePlain, Record: s.Session, At: end, Text: "ask about " + string(s.Session)}}
			}
			summaries = append(summaries, s)
		}
	}
	if _, err := memory.Open(h, projects).Save(summaries); err != nil {
		b.Fatal(err)
	}
	return user
}

// BenchmarkHotMemory sets the everyday commands beside process start.
func BenchmarkHotMemory(b *testing.B) {
	user, binary := busyMemory(b), testhome.Binary(b)
	run := func(line string) time.Duration {
		cmd := user.Command(binary, strings.Fields(line)...)
		cmd.Dir = user.Path("work/project-0")
		return timed(b, cmd)
	}
	hot, err := os.ReadFile(user.Home().MemoryDir + "/projects/project-0.md")
	if err != nil {
		b.Fatal(err)
	}
	replace := func() time.Duration {
		start := time.Now()
		if err := textfile.Write(user.Path("synced"), hot); err != nil {
			b.Fatal(err)
		}
		return time.Since(start)
	}
	rows := [][]string{{"command", "ms", "`--version`, ms", "its fsync, ms", "× `--version`, without the fsync", "≤ 1.5"}}
	for _, c := range []struct{ name, before, line string }{
		{"recall", "", "recall"}, {"task list", "", "task list"}, {"remember", "", "remember note N"}, {"remember --global", "", "remember --global note N"},
		{"task add", "", "task add chore N"}, {"task done", "task add errand N", "task done errand N"},
	} {
		took := takeTurns(31, func() time.Duration {
			n := fmt.Sprint(rand.Uint32())
			if c.before != "" {
				run(strings.ReplaceAll(c.before, "N", n))
			}
			return run(strings.ReplaceAll(c.line, "N", n))
		}, func() time.Duration { return run("--version") }, replace)
		if !strings.Contains(c.line, "N") {
			took[2] = 0
		}
		ratio := float64(took[0]-took[2]) / float64(took[1])
		rows = append(rows, []string{"`" + c.name + "`", ms(took[0]), ms(took[1]), ms(took[2]), fmt.Sprintf("%.2f", ratio), verdict(ratio <= 1.5)})
	}
	table(fmt.Sprintf("200 active projects, five years of archive, and a hot file of %d lines.", strings.Count(string(hot), "\n")), rows...)
}
