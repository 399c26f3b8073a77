package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"shellmem/internal/testterm"
)

func TestJobControlSignalsAndResize(t *testing.T) {
	each(t, both, wrapped, func(r *rig) {
		term := r.terminal()
		term.Type("sleep 100\r")
		sleeping := func() bool {
			pids := r.running("100")
			return len(pids) == 1 && strings.HasPrefix(r.Sh(fmt.Sprint("ps -o stat= -p ", pids[0])), "S")
		}
		testterm.Eventually(r.t, "the job runs", sleeping)
		term.Type("\x1a")
		term.Ready()
		term.Type("fg\r")
		testterm.Eventually(r.t, "the job runs again", sleeping)
		term.Type("\x03")
		term.Ready()
		for _, size := range [][2]uint16{{1, 1}, {0, 0}, {120, 40}} {
			term.Resize(size[0], size[1])
		}
		term.Type(`until [ "$(stty size)" = "40 120" ]; do sleep 0.01; done; echo resized$((1+1))` + "\r")
		term.Expect("resized2")
		term.Close()
		if records := r.saved(); *records[0].Exit != 148 || *records[1].Exit != 130 {
			r.t.Errorf("got %+v", records)
		}
		r.wantNotIn(term.Transcript(), "]7717;")
	})
}

func TestTheWrapperFollowsTheShellsDirectory(t *testing.T) {
	each(t, both, wrapped, func(r *rig) {
		term := r.terminal()
		term.Run("cd /usr/share")
		for _, pid := range append(r.running("record", "wrap"), term.Process.Pid) {
			testterm.Eventually(r.t, "the directory is followed", func() bool {
				dir, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", pid))
				return dir == "/usr/share"
			})
		}
	})
}

func TestAMegabytePasteArrivesWhole(t *testing.T) {
	each(t, []shell{zsh}, wrapped, func(r *rig) {
		var paste strings.Builder
		for i := range 1 << 20 {
			paste.WriteByte(byte(i * 7))
		}
		term := r.terminal()
		term.Type("stty raw -echo; echo go$((1+1)); head -c 1048576 >pasted; stty sane\r")
		term.Expect("go2")
		term.Type(paste.String())
		term.Ready()
		if r.Read("pasted") != paste.String() {
			r.t.Error("the paste was changed on its way")
		}
	})
}

func TestKeysTypedBeforeThePromptAreKept(t *testing.T) {
	each(t, both, wrapped, func(r *rig) {
		term := testterm.Start(r.t, r.Command(r.shell.path))
		term.Type("echo early$((1+1))\rexit 4\r")
		term.Expect("early2")
		if status := term.Wait(); status != 4 {
			r.t.Errorf("status %d", status)
		}
		r.wantResult(r.saved()[0], 0, "early2\n")
	})
}

func TestABackgroundJobDoesNotHoldTheTerminalOpen(t *testing.T) {
	each(t, both, wrapped, func(r *rig) {
		r.Sh("mkfifo gate")
		term := r.terminal()
		term.Run("setsid -f cat gate")
		term.Type("exit 6\r")
		if status := term.Wait(); status != 6 {
			r.t.Errorf("status %d", status)
		}
		r.Sh(": >gate")
	})
}

func TestRedirectingTheShellLeavesNoMarksInTheFile(t *testing.T) {
	each(t, both, seeing, func(r *rig) {
		r.play("exec >log", "echo hi", "false")
		r.wantIn(r.Read("log"), "hi\n")
		r.wantNotIn(r.Read("log"), "]7717;")
	})
}

func TestTmuxSeesTheRealProcesses(t *testing.T) {
	each(t, both, []string{"tmux"}, func(r *rig) {
		p := r.pane()
		r.wantMode(p, "tmux")
		p.Run("cd /usr/share")
		p.Type("sleep 100\r")
		testterm.Eventually(r.t, "tmux names the command", func() bool { return p.format("pane_current_command") == "sleep" })
		if dir, procs := p.format("pane_current_path"), r.Sh("ps -o comm= -t "+p.format("pane_tty")); dir != "/usr/share" || strings.Replace(procs, "sleep\n", "", 1) != r.shell.kind+"\n" {
			r.t.Errorf("directory %q, processes %q", dir, procs)
		}
	})
}

func TestMarksNeverReachAnotherProgramsPipe(t *testing.T) {
	each(t, both, []string{"tmux"}, func(r *rig) {
		p := r.pane()
		lines := []string{"echo ours", "tmux pipe-pane 'cat >" + r.Path("log") + "'", "echo theirs$((1+1))"}
		for _, line := range lines {
			p.Run(line)
		}
		r.wantMode(p, "hooks")
		p.Run(" exec " + r.shell.path)
		p.Run("true")
		p.Close()
		records := r.saved()
		r.wantCommands(records, append(lines, "true")...)
		r.wantResult(records[0], 0, "ours\n")
		r.wantResult(records[2], 0, "")
		r.wantIn(r.Read("log"), "theirs2")
		r.wantNotIn(r.Read("log"), "]7717;")
	})
}

func TestAPaneThatIsPipedAlreadyKeepsItsPipe(t *testing.T) {
	each(t, both, []string{"tmux"}, func(r *rig) {
		r.rc("tmux pipe-pane 'cat >"+r.Path("log")+"'", "")
		r.wantResult(r.play("echo theirs$((1+1))")[0], 0, "")
		r.wantIn(r.Read("log"), "theirs2")
		r.wantNotIn(r.Read("log"), "]7717;")
	})
}
