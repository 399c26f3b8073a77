//go:build bench

package bench

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"shellmem/internal/glpi/glpitest"
	"shellmem/internal/session"
	"shellmem/internal/store"
	"shellmem/internal/testhome"
)

// script runs command lines parted by "; " and returns the time of the one
// marked with !, or of the only one. The others set it up, or clean up after
// it. WORD is a new word, RECORD and SESSION are today's, and ~ is the home.
func (h *agedHome) script(b *testing.B, lines string) (took time.Duration) {
	fill := strings.NewReplacer("WORD", fmt.Sprint("word", rand.Uint32()), "RECORD", string(h.today[100].ID), "SESSION", string(h.today[0].Session), "~", h.Dir)
	for line := range strings.SplitSeq(fill.Replace(lines), "; ") {
		line, marked := strings.CutPrefix(line, "!")
		if d := h.run(b, strings.Fields(line)...); marked || !strings.Contains(lines, "!") {
			took = d
		}
	}
	return took
}

// scriptedOperations are those that command lines alone can set up and undo.
func scriptedOperations(b *testing.B) (all []operation) {
	scripts := map[string]string{
		"output ID":           "output RECORD",
		"log --around ID":     "log --around RECORD",
		"session show ID":     "session show SESSION --markdown",
		"session show --json": "session show SESSION --json",
		"remember":            "!remember WORD; memory remove WORD --yes",
		"memory remove":       "remember WORD; !memory remove WORD --yes",
		"memory undo":         "remember WORD; !memory undo",
		"task add":            "!task add WORD; memory undo",
		"task edit":           "task add WORD; !task edit WORD -p 1; task done WORD",
		"task done":           "task add WORD; !task done WORD",
		"project status":      "!project status red WORD; project status green",
		"kb add":              "!kb add WORD ~/manual/01/1.md; kb remove WORD",
		"kb remove":           "kb add WORD ~/manual/01/1.md; !kb remove WORD",
		"connect CLIENT":      "!connect kiro; connect kiro --remove",
		"Tab: a command's id": "complete -- output 0",
		"Tab: a session's id": "complete -- resume 0",
		"Tab: a project":      "complete -- log --project c",
		"Tab: a task":         "complete -- task done 0",
	}
	for _, line := range []string{
		"--help", "--version", "init bash", "completion zsh", "recall", "recall --all", "log", "log --all", "log --failed", "output",
		"session list", "session list --all", "session show", "stats", "resume", "context", "compact", "task list", "task list --all",
		"project list", "memory show", "memory path", "review", "runbook", "why", "search deploy", "search connection refused",
		"search zzzzqq", "about gateway", "kb list", "kb refresh", "instructions", "connect", "search config cluster",
		"search how did we fix the gateway timeout after the cluster upgrade",
		"search Unable to connect to the server: dial tcp 10.0.3.17:443: i/o timeout",
	} {
		scripts[line] = line
	}
	for name, lines := range scripts {
		all = append(all, operation{name, func(h *agedHome) time.Duration { return h.script(b, lines) }, interactive})
	}
	slices.SortFunc(all, func(a, b operation) int { return strings.Compare(a.name, b.name) })
	return all
}

// preparedOperations need a file, an input or an environment of their own.
func preparedOperations(b *testing.B) []operation {
	desk := glpitest.New(b, 0)
	return []operation{
		{"why < error", func(h *agedHome) time.Duration {
			return h.feed(b, strings.NewReader("Cannot connect to the Docker daemon at unix:///var/run/docker.sock"), "why")
		}, interactive},
		{"clear", func(h *agedHome) time.Duration {
			defer os.RemoveAll(h.Home().Data("handover"))
			return h.run(b, "clear")
		}, interactive},
		{"recall, with 50 commands unsaved", func(h *agedHome) time.Duration {
			defer os.Remove(h.Open(h.newSession()).Path)
			return h.run(b, "recall")
		}, interactive},
		{"doctor", func(h *agedHome) time.Duration {
			cmd := h.inProject("doctor")
			took := clock(func() { _ = cmd.Run() }) // no hook is installed, and it exits with 1 to say so
			if cmd.ProcessState.ExitCode() > 1 {
				b.Fatalf("doctor: %v", cmd.ProcessState)
			}
			return took
		}, interactive},
		{"memory edit", func(h *agedHome) time.Duration {
			return h.with("EDITOR=true").run(b, "memory", "edit")
		}, interactive},
		{"instructions --init", func(h *agedHome) time.Duration {
			defer os.Remove(filepath.Join(h.project, "AGENTS.md"))
			return h.run(b, "instructions", "--init")
		}, interactive},
		{"project add", func(h *agedHome) time.Duration {
			return h.run(b, "project", "add", h.newFolder())
		}, interactive},
		{"project archive", func(h *agedHome) time.Duration {
			return h.script(b, strings.ReplaceAll("project add DIR; project status --project DIR red; !project archive --project DIR", "DIR", h.newFolder()))
		}, interactive},
		{"glpi sync", func(h *agedHome) time.Duration {
			const assigned, solved = 2, 5
			h.Configure(fmt.Sprintf("[glpi]\nurl = %q\n", desk.URL))
			defer h.Configure("")
			h = h.with("GLPI_USER_TOKEN="+glpitest.UserToken, "GLPI_APP_TOKEN="+glpitest.AppToken)
			ticket := glpitest.Ticket{ID: 1 + rand.IntN(1e8), Priority: 3, Status: assigned, Technician: glpitest.Me, Title: "The tunnel drops"}
			desk.Put(ticket)
			took := h.run(b, "glpi", "sync")
			ticket.Status = solved
			desk.Put(ticket)
			h.run(b, "glpi", "sync")
			return took
		}, interactive},
	}
}

func (h *agedHome) newFolder() string {
	return filepath.Dir(h.Write(fmt.Sprint("customers/c", rand.Uint32(), "/README"), ""))
}

// importOperations bring in 50 commands of last night, or a few facts, that the home lacks.
func importOperations(b *testing.B) (all []operation) {
	add := func(source, name string, text func(*agedHome) string) {
		all = append(all, operation{"import " + source, func(h *agedHome) time.Duration {
			return h.run(b, "import", source, h.Write(name, text(h)))
		}, interactive})
	}
	history := func(source string, line func(r session.Record) string) {
		add(source, "import/"+source, func(h *agedHome) (text string) {
			for _, r := range h.newSession() {
				text += line(r) + "\n"
			}
			return text
		})
	}
	history("bash", func(r session.Record) string { return fmt.Sprintf("#%d\n%s", r.Started.Unix(), r.Command) })
	history("zsh", func(r session.Record) string { return fmt.Sprintf(": %d:0;%s", r.Started.Unix(), r.Command) })
	history("fish", func(r session.Record) string {
		return fmt.Sprintf("- cmd: %s\n  when: %d", r.Command, r.Started.Unix())
	})
	history("atuin", func(r session.Record) string {
		return fmt.Sprintf("%s\t%s\t%d\t1s\t%s\t%s", r.ID, r.Started.Format(time.DateTime), *r.Exit, r.Cwd, r.Command)
	})
	history("jsonl", func(r session.Record) string { return string(testhome.Must(json.Marshal(r))) })
	facts := func(*agedHome) string {
		return fmt.Sprintf("- the rekey margin is %d\n- the rack is number %d\n", rand.Uint32(), rand.Uint32())
	}
	add("kiro", "import/memory.md", func(h *agedHome) string { return "## Quick Notes\n\n" + facts(h) })
	add("kiwi", "import/global.md", facts)
	return all
}

// storeOperations put recordings in, take them out, or go through them all.
func storeOperations(b *testing.B) []operation {
	// forget saves a session, and times the removal of what args names.
	forget := func(args func(*agedHome, []session.Record) string) func(*agedHome) time.Duration {
		return func(h *agedHome) time.Duration {
			saved := h.session(rand.Uint64(), 50, time.Now().Add(-50*time.Minute))
			h.Ended(saved)
			h.run(b, "save")
			h.settle(b)
			return h.script(b, "forget --yes "+args(h, saved))
		}
	}
	scripted := func(line string) func(*agedHome) time.Duration {
		return func(h *agedHome) time.Duration { return h.script(b, line) }
	}
	return []operation{
		{"save, of 50 commands", func(h *agedHome) time.Duration {
			h.Ended(h.newSession())
			return h.run(b, "save")
		}, 2},
		{"save, of nothing", scripted("save"), 2},
		{"forget --last", forget(func(*agedHome, []session.Record) string { return "--last" }), interactive},
		{"forget --session", forget(func(_ *agedHome, saved []session.Record) string { return "--session " + string(saved[0].Session) }), interactive},
		{"forget ID, of any age", forget(func(h *agedHome, _ []session.Record) string { return string(h.anyRecord(b)) }), interactive},
		{"log --all --json", scripted("log --all --json"), 0},
		{"forget --match", scripted("forget --yes --match zzzzqq"), 0},
		{"reindex", scripted("reindex"), 0},
	}
}

func (h *agedHome) newSession() []session.Record {
	return h.session(rand.Uint64(), 50, time.Now().Add(-6*time.Hour))
}

// anyRecord picks the first command after a random moment of the five years.
func (h *agedHome) anyRecord(b *testing.B) (id session.ID) {
	err := store.View(h.Home(), func(r *store.Reader) error {
		for record, err := range r.Records(store.Query{Since: time.Now().Add(-24*time.Hour - rand.N(5*365*24*time.Hour))}) {
			id = record.ID
			return err
		}
		return nil
	})
	if err != nil {
		b.Fatal(err)
	}
	return id
}
