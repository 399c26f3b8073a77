package e2e

import (
	"os"
	"testing"

	"shellmem/internal/testterm"
)

func TestNestedShellsRecordEachCommandOnce(t *testing.T) {
	each(t, both, allModes, func(r *rig) {
		lines := []string{"bash", "echo one", "exec zsh", "echo two", "exit", "exec " + r.shell.kind, "echo three"}
		records := r.play(append(lines[:2:2], append([]string{" echo canary"}, lines[2:]...)...)...)
		r.wantCommands(records, lines...)
		r.wantResult(records[0], 0, "")
		r.wantResult(records[1], 0, "one\n")
		r.wantResult(records[3], 0, "two\n")
		r.wantResult(records[6], 0, "three\n")
		r.wantNowhere("canary")
	})
}

func TestAShellOnAnInnerTerminalIsRecordedOnce(t *testing.T) {
	each(t, both, wrapped, func(r *rig) {
		r.Write("launcher", "exec script -qc "+r.shell.path+" /dev/null\n")
		records := r.play("sh launcher", "echo inner", " echo canary", "exit")
		r.wantCommands(records, "sh launcher", "echo inner", "exit")
		r.wantResult(records[0], 0, "")
		r.wantResult(records[1], 0, "inner\n")
		r.wantNowhere("canary")
	})
}

func TestTmuxStartedFromARecordedShell(t *testing.T) {
	each(t, both, wrapped, func(r *rig) {
		term := r.terminal()
		p := &pane{r: r, socket: r.tmp + "/inner"}
		start := "tmux -S " + p.socket + " -f /dev/null new env " + r.shell.path
		term.Type(start + "\r")
		term.Expect("\x1b[?1049h")
		p.Ready()
		p.Run("echo inner")
		p.Close()
		term.Expect("[server exited]")
		term.Ready()
		term.Close()
		records := r.saved()
		r.wantCommands(records, start, "echo inner")
		r.wantResult(records[1], 0, "inner\n")
		r.wantNotIn(records[0].Output, "inner")
	})
}

func TestAUserWhoDoesNotOwnTheTerminalIsRecorded(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("changing user without a password needs root")
	}
	each(t, both, []string{"pty", "hooks"}, func(r *rig) {
		// As after "su -": the files are theirs, and the terminal is still root's.
		r.Write("."+r.shell.kind+"rc", r.Sh("shellmem init "+r.shell.kind)+setPrompt+"\n")
		r.Sh("cp -L .local/bin/shellmem copy && mv copy .local/bin/shellmem && chmod a+rx .. && chown -R nobody . " + r.tmp)
		term := testterm.Start(r.t, r.Command("setpriv", "--reuid=nobody", r.shell.path))
		r.wantNotIn(term.Ready()+term.Run("echo hi"), "denied")
		term.Close()
		r.wantResult(r.saved()[0], 0, "hi\n")
	})
}

func TestAnotherUsersShellWithOurHomeDoesNothing(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("changing user without a password needs root")
	}
	each(t, both, wrapped, func(r *rig) {
		r.Sh("chmod a+rx . .. && chmod a+r .*rc")
		sudo := "sudo -E -u nobody " + r.shell.path
		records := r.play(sudo, "echo as nobody", "exit", "echo back")
		r.wantCommands(records, sudo, "echo back")
		r.wantResult(records[0], 0, "")
		r.wantResult(records[1], 0, "back\n")
	})
}
