package e2e

import (
	"maps"
	"strings"
	"syscall"
	"testing"

	"shellmem/internal/session"
	"shellmem/internal/testterm"
)

func paste(text string) string { return "\x1b[200~" + text + "\x1b[201~" }

func TestRecordsTextStatusAndOutput(t *testing.T) {
	each(t, everyShell, allModes, func(r *rig) {
		lines := []string{
			`echo 'Ünï ✓ 日本語 "q" \ %s $x'`,
			`sh -c 'echo boom >&2; exit 3'`,
			`(echo sub)`,
			`printf '10%%\r\033[31m100%%\033[0m done\nno newline'`,
			`printf 'before\n\033[?1049hfull screen\033[?1049lafter\n'`,
		}
		records := r.play(append([]string{""}, lines...)...)
		r.wantCommands(records, lines...)
		r.wantResult(records[0], 0, "Ünï ✓ 日本語 \"q\" \\ %s $x\n")
		r.wantResult(records[1], 3, "boom\n")
		r.wantResult(records[2], 0, "sub\n")
		r.wantResult(records[3], 0, "100% done\nno newline")
		r.wantResult(records[4], 0, "before\nafter\n")
		if got := records[0]; got.Shell != r.shell.kind || got.Cwd != r.Dir || got.Host != "laptop" || got.Author != session.User {
			r.t.Errorf("got %+v", got)
		}
	})
}

func TestRecordsLinesThatSpanOrArePasted(t *testing.T) {
	each(t, both, allModes, func(r *rig) {
		heredoc := "cat <<EOF\none\n\n  two\nEOF"
		long := ": " + strings.Repeat("é", 5000)
		records := r.play(paste(heredoc), paste("# note: pasted\necho a\nfalse\necho b"), paste(long))
		r.wantResult(records[0], 0, "one\n\n  two\n")
		if r.isZsh() {
			r.wantCommands(records, heredoc, "# note: pasted\necho a\nfalse\necho b", long)
			r.wantResult(records[1], 0, "a\nb\n")
			return
		}
		r.wantCommands(records, heredoc, "# note: pasted", "echo a", "false", "echo b", long)
		r.wantResult(records[2], 0, "a\n")
		r.wantResult(records[3], 1, "")
		r.wantResult(records[4], 0, "b\n")
	})
}

func TestCommentsAreRecordedAndNeverRun(t *testing.T) {
	each(t, everyShell, []string{"pty", "hooks"}, func(r *rig) {
		r.Write("cfg", "precious")
		lines := []string{"# todo: move old > cfg", "# ruled out: it isn't DNS; touch ran", "true # note: after > cfg"}
		r.wantCommands(r.play(lines[0], "", lines[1], " # hidden", lines[2], ""), lines...)
		r.wantIn(r.Read("cfg"), "precious")
		r.wantNotIn(r.Sh("ls"), "ran")
	})
}

func TestRecordsWhereACommandRan(t *testing.T) {
	each(t, both, allModes, func(r *rig) {
		repo := r.Repo("work/vpn")
		r.Sh("mkdir work/vpn/infra; git -C work/vpn checkout -qb fix/mtu")
		r.Write(".aws/config", "[profile prod]\nregion = us-east-1\n")
		r.Write(".kube/config", "current-context: eks\ncontexts:\n- name: eks\n  context: {namespace: vpn}\n")
		records := r.play("cd work/vpn/infra", "export AWS_PROFILE=prod; TF_WORKSPACE=unexported", "sleep 0.5")
		want := session.Context{"git_branch": "fix/mtu", "aws_profile": "prod", "aws_region": "us-east-1", "kube_context": "eks", "kube_namespace": "vpn"}
		if got := records[2]; got.Project != repo || got.Cwd != repo+"/infra" || !maps.Equal(got.Context, want) || got.DurationMS < 100 {
			r.t.Errorf("got %+v", got)
		}
		if records[0].Project != r.Dir || records[1].Context["aws_profile"] != "" {
			r.t.Errorf("a command has the context that it left behind: %+v", records[:2])
		}
	})
}

func TestLongOutputKeepsBothEnds(t *testing.T) {
	each(t, both, wrapped, func(r *rig) {
		got := r.play("seq 300000")[0]
		head, tail, _ := strings.Cut(got.Output, session.Gap(got.OmittedBytes))
		whole := r.Sh("seq 300000")
		if !strings.HasPrefix(whole, head) || !strings.HasSuffix(whole, "\n"+tail) || len(head)+len(tail)+int(got.OmittedBytes) != len(whole) ||
			len(head) > session.OutputHead || len(tail) > session.OutputTail || len(tail) < session.OutputTail-10 {
			r.t.Errorf("kept %d and %d bytes and omitted %d, of %d", len(head), len(tail), got.OmittedBytes, len(whole))
		}
	})
}

func TestClosingTheWindowKeepsTheRunningCommand(t *testing.T) {
	each(t, both, allModes, func(r *rig) {
		w := r.open()
		w.Type("echo so$((1+1))far; sleep 100\r")
		w.Expect("so2far")
		// A hang-up in the instant that a shell starts a program misses that program.
		testterm.Eventually(r.t, "the command runs", func() bool { return len(r.running("100")) > 0 })
		w.Close()
		got := r.saved()
		if len(got) != 1 || got[0].State != session.Interrupted || got[0].Exit != nil || r.mode != "hooks" && got[0].Output != "so2far\n" {
			r.t.Errorf("got %+v", got)
		}
	})
}

func TestEveryEndOfTheShellSaves(t *testing.T) {
	for name, keys := range map[string]string{"exit": "exit 7\r", "ctrl-d": "\x04", "kill": "kill -9 $$\r", "exec": "exec true\r"} {
		t.Run(name, func(t *testing.T) {
			each(t, both, allModes, func(r *rig) {
				r.Repo("vpn")
				w := r.open()
				w.Run("cd vpn")
				w.Run("# todo: rotate the tunnel key")
				w.Type(keys)
				r.Quiet()
				// Read before any other shellmem process could catch up.
				r.wantIn(r.Read(".local/share/shellmem/memory/projects/vpn.md"), "rotate the tunnel key")
				r.wantNotIn(r.Sh("ls "+r.tmp), "shellmem-")
				if records := r.log(); name != "kill" && records[len(records)-1].State != session.Finished {
					r.t.Errorf("leaving is not an interruption: %+v", records)
				}
			})
		})
	}
}

func TestAnIdleTerminalIsSaved(t *testing.T) {
	each(t, []shell{zsh}, wrapped, func(r *rig) {
		r.Configure("[save]\nidle_seconds = 1\n")
		r.Repo("vpn")
		w := r.open()
		w.Run("cd vpn")
		w.Run("# todo: still open")
		r.awaitFile("memory/projects/vpn.md", "still open")
	})
}

// awaitFile waits for text in the data files that match the pattern.
func (r *rig) awaitFile(pattern, text string) {
	r.t.Helper()
	testterm.Eventually(r.t, pattern+" holds "+text, func() bool {
		return strings.Contains(r.Sh("cat .local/share/shellmem/"+pattern+" 2>/dev/null || :"), text)
	})
}

func TestAKilledRecorderLeavesTheOutputSoFar(t *testing.T) {
	each(t, both, wrapped, func(r *rig) {
		term := r.terminal()
		term.Type("echo so$((1+1))far; sleep 100\r")
		r.awaitFile("journal/*.jsonl", `so2far\n`)
		r.signal(syscall.SIGKILL, "record", "wrap")
		term.Expect("this is a fresh shell")
		term.Ready()
		r.wantIn(term.Run("stty -a"), " icanon")
		term.Close()
		got := r.saved()
		r.wantCommands(got, "echo so$((1+1))far; sleep 100", "stty -a")
		if got[0].State != session.Interrupted || got[0].Output != "so2far\n" {
			r.t.Errorf("got %+v", got[0])
		}
	})
}

func TestTheDataFolderIsTheOneThatTheStartupFileSets(t *testing.T) {
	each(t, both, wrapped, func(r *rig) {
		r.rc("", "export XDG_DATA_HOME=$HOME/elsewhere")
		w := r.open()
		w.Run("echo hi")
		w.Close()
		r.Quiet()
		r.wantNotIn(r.Sh("ls .local"), "share")
		r.Env = append(r.Env, "XDG_DATA_HOME="+r.Path("elsewhere"))
		r.wantCommands(r.log(), "echo hi")
	})
}
