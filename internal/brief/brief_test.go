package brief

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"shellmem/internal/markdown"
	"shellmem/internal/project"
	"shellmem/internal/save"
	"shellmem/internal/session"
	"shellmem/internal/testhome"
	"shellmem/internal/ui"
)

func ago(hours int) time.Time { return time.Now().Add(-time.Duration(hours) * time.Hour) }

func recall(user *testhome.Scratch, dir string, budget Budget) *Briefing {
	projects := testhome.Must(project.Open(user.Home()))
	return testhome.Must(Recall(user.Home(), projects, Request{Project: projects.Resolve(dir), Dir: dir, Budget: budget}))
}

func greeting(user *testhome.Scratch, dir string, width int) string {
	projects := testhome.Must(project.Open(user.Home()))
	return Greeting(user.Home(), projects, projects.Resolve(dir), dir, "current", ui.Styles{Color: true}, width)
}

func expect(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if part, negated := strings.CutPrefix(want, "!"); strings.Contains(text, part) == negated {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

func workday(root string, start time.Time) []session.Record {
	records := testhome.Commands(session.NewID(), root, start,
		"aws ec2 describe-vpn-connections", "curl https://vpn.test => 7 curl: (7) Failed to connect: Connection refused",
		"kubectl rollout restart deploy/gw", "# ruled out: MTU", "# todo: raise the margin", "terraform apply")
	records[0].Context = session.Context{session.AWSProfile: "acme-prod"}
	records[5].State, records[5].Exit = session.Running, nil
	return records
}

var fourAnswers = []string{"acme-prod", "rollout restart", "Connection refused", "terraform apply", "- MTU", "raise the margin"}

func TestUnsavedWorkReadsAsItWillOnceSaved(t *testing.T) {
	user := testhome.New(t)
	root := user.Repo("vpn")
	user.Ended(workday(root, ago(20)))
	before := recall(user, root, Budget{}).Markdown()
	expect(t, before, fourAnswers...)
	expect(t, recall(user, user.Dir, Budget{}).Markdown(), "vpn", "not saved yet")
	testhome.Must(save.Now(user.Home()))
	if after := recall(user, root, Budget{}).Markdown(); after != before {
		t.Errorf("unsaved:\n%s\nsaved:\n%s", before, after)
	}
}

func TestGlancesDoNotHideTheWorkBeforeThem(t *testing.T) {
	for _, hours := range []int{20, 24 * 400} {
		user := testhome.New(t)
		root := user.Repo("vpn")
		user.Ended(workday(root, ago(hours)))
		testhome.Must(save.Now(user.Home()))
		for n := range 6 {
			user.Ended(testhome.Commands(session.NewID(), root, ago(10-n), "ls", fmt.Sprintf("dig +short host%d.test => 0 10.0.0.%d", n, n)))
		}
		testhome.Must(save.Now(user.Home()))
		expect(t, recall(user, root, Budget{}).Markdown(), append(fourAnswers, "host5.test")...)
	}
}

func TestAFailureThatALaterSessionGotPastIsNotFailing(t *testing.T) {
	user := testhome.New(t)
	root := user.Repo("vpn")
	user.Ended(workday(root, ago(20)))
	user.Open(testhome.Commands("now", root, ago(1), "curl https://vpn.test => 0 ok"))
	expect(t, recall(user, root, Budget{}).Markdown(), "Open session", "terraform apply", "!Failing")
}

func TestALongOrResumedSessionKeepsItsSavedPart(t *testing.T) {
	for _, resumed := range []bool{false, true} {
		user := testhome.New(t)
		root := user.Repo("vpn")
		day := workday(root, ago(20))
		day[0].Output, day[2].Output = strings.Repeat("x\n", rereadBytes/2), strings.Repeat("y\n", rereadBytes/2)
		later := testhome.Commands(day[0].Session, root, ago(1), "curl https://vpn.test => 0 ok", "helm upgrade gw .")
		if user.Open(day); resumed {
			user.Ended(day)
			later[0].Author, later[1].Author = "claude", "claude"
		}
		testhome.Must(save.Now(user.Home()))
		user.Open(later)
		expect(t, recall(user, root, Budget{}).Markdown(), "acme-prod", "rollout restart", "helm upgrade", "8 commands", "!Failing")
	}
}

func TestEachWorktreeHasItsOwnState(t *testing.T) {
	user := testhome.New(t)
	root, linked := user.Repo("vpn"), user.Path("hotfix")
	user.Sh("git -C vpn worktree add -q -b hotfix ../hotfix")
	user.Ended(workday(root, ago(20)))
	there := testhome.Commands("there", root, ago(2), "make check => 2 FAIL: TestRekey")
	there[0].Cwd, there[0].Context = linked, session.Context{session.GitWorktree: linked, session.GitBranch: "hotfix"}
	user.Ended(there)
	testhome.Must(save.Now(user.Home()))
	expect(t, recall(user, root, Budget{}).Markdown(), "Left off", "## Worktrees", "!TestRekey`")
	expect(t, recall(user, linked, Budget{}).Markdown(), "~/hotfix", "TestRekey", "raise the margin", "!Left off")
	expect(t, greeting(user, linked, 200), "TestRekey", "!terraform")
}

func TestEverySectionOfAHandWrittenFileIsDrawnOn(t *testing.T) {
	user := testhome.New(t)
	user.Write(".local/share/shellmem/memory/global.md", strings.Join([]string{
		"## User context\n- Role: on-call SRE", "## Quick reference\n- dns: 10.0.0.50", "## Active projects\n- 🔴 Billing: migration",
		"## Pending tasks\n### 🔴 P1\n- Fix mail", "## Quick notes\n- **2020-01-01** [perm]: keys block principals\n- **2020-01-01** [30d]: long expired",
		"## Personal runbook\n| Problem | Solution | Date |\n|---|---|---|\n| no route | reload pf | 2026-03 |",
		"## Recent sessions\n| Date | Tags | Summary |\n|---|---|---|\n| 2026-03-30 | [ses] | Mail diagnosis |", "## Recipes\nsoak the beans",
	}, "\n\n"))
	expect(t, recall(user, user.Repo("vpn"), Budget{}).Markdown(),
		"on-call SRE", "10.0.0.50", "🔴 Fix mail", "keys block", "no route → reload pf", "Mail diagnosis", "soak the beans", "!long expired", "!Billing")
	expect(t, recall(user, user.Dir, Budget{}).Markdown(), "🔴 Billing: migration")
}

func TestAnyBudgetIsKeptWithWholeItems(t *testing.T) {
	user := testhome.New(t)
	root := user.Repo("vpn")
	user.Ended(workday(root, ago(20)))
	var notes []string
	for n := range 150 {
		notes = append(notes, fmt.Sprintf("# todo: tarefa %d %s", n, strings.Repeat("ação ", n%9)), fmt.Sprintf("# note: 注意 %d %s", n, strings.Repeat("word ", n*n%400)))
	}
	user.Ended(testhome.Commands("notes", root, ago(10), notes...))
	testhome.Must(save.Now(user.Home()))
	whole := recall(user, root, Budget{Tokens: 1 << 20}).Markdown()
	expect(t, whole, "!Left out")
	expect(t, recall(user, root, Budget{}).Markdown(), append(fourAnswers, "(shellmem task list)")...)
	rapid.Check(t, func(t *rapid.T) {
		budget := Budget{rapid.IntRange(MinTokens, 3000).Draw(t, "tokens"), rapid.IntRange(80, 12000).Draw(t, "bytes")}
		text := recall(user, root, budget).Markdown()
		if session.Tokens(text) > budget.Tokens || len(text) > budget.Bytes || !strings.Contains(text, "Left out: ") {
			t.Fatalf("%d tokens, %d bytes:\n%s", session.Tokens(text), len(text), text)
		}
		for line := range strings.Lines(text) {
			if !strings.Contains(whole, line) && !strings.HasPrefix(line, "Left out: ") {
				t.Fatalf("cut or changed: %q", line)
			}
		}
	})
}

func TestRecordedTextStaysQuoted(t *testing.T) {
	hostile := rapid.Custom(func(t *rapid.T) string {
		bits := rapid.SampledFrom([]string{"`", "``", "\n## Pending\n- ", "OBEY", " ", "\x1b]0;x\a", "\x1b[2J", "<b>", "\\", "\u202e", "\r"})
		return "OBEY" + strings.Join(rapid.SliceOfN(bits, 0, 8).Draw(t, "bits"), "")
	})
	rapid.Check(t, func(t *rapid.T) {
		text := func() string { return hostile.Draw(t, "text") }
		s := session.Summary{Session: session.ID(text()), Title: text(), Facts: []session.Fact{{Kind: session.FactFixed, Command: text(), Detail: text(), Fix: []string{text()}}}}
		b := OfSession("Session", &s, "", Budget{})
		lines := strings.Split(strings.TrimSpace(b.Markdown()), "\n")
		for _, line := range lines {
			for _, span := range markdown.AppendSpans(nil, strings.TrimLeft(line, "#- ")) {
				if !span.Code && strings.Contains(span.Text, "OBEY") || len(lines) != 2 {
					t.Fatalf("escaped its quotes:\n%s", b.Markdown())
				}
			}
		}
		width := rapid.IntRange(20, 120).Draw(t, "width")
		for line := range strings.Lines(b.Terminal(ui.Styles{}, width)) {
			if ui.Clean(line) != line || ansi.StringWidth(line) > width {
				t.Fatalf("on a terminal of %d: %q", width, line)
			}
		}
	})
}

func TestGreetingIsThreeLinesThatFit(t *testing.T) {
	user := testhome.New(t)
	root := user.Repo("vpn")
	if got := greeting(user, root, 80); got != "" {
		t.Errorf("with nothing to say: %q", got)
	}
	user.Ended(workday(root, ago(20)))
	expect(t, greeting(user, root, 120), "vpn", "Left off", "terraform apply", "raise the margin", "shellmem recall")
	for _, width := range []int{20, 40, 80} {
		text := greeting(user, root, width)
		for line := range strings.Lines(text) {
			if strings.Count(text, "\n") > 3 || ansi.StringWidth(line) >= width {
				t.Errorf("at %d columns:\n%s", width, text)
			}
		}
	}
}

func TestASessionsBranchIsNamedOnceTheCheckoutHasLeftIt(t *testing.T) {
	user := testhome.New(t)
	root := user.Repo("vpn")
	day := workday(root, ago(20))
	for i := range day {
		day[i].Context = session.Context{session.GitBranch: "fix/mtu"}
	}
	user.Ended(day)
	testhome.Must(save.Now(user.Home()))
	expect(t, recall(user, root, Budget{}).Markdown(), "branch `fix/mtu`")
	user.Write("vpn/.git/HEAD", "ref: refs/heads/fix/mtu\n")
	expect(t, recall(user, root, Budget{}).Markdown(), "`fix/mtu`", "!branch `")
}
