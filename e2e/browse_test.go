package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"shellmem/internal/testhome"
	"shellmem/internal/testterm"
)

// browsing is an 80×24 pane of a user who has worked in two projects.
func browsing(r *rig) *pane {
	var long strings.Builder
	for i := range 100 {
		fmt.Fprintf(&long, "line %d 日本語\n", i)
	}
	start := time.Now().Add(-time.Hour)
	r.Ended(testhome.Commands("aaaa1111aaaa1111", r.Repo("billing"), start, "make report => 0 "+long.String()))
	r.Ended(testhome.Commands("bbbb2222bbbb2222", r.Repo("acme-vpn"), start.Add(time.Minute),
		"terraform plan => 1 Error acquiring the state lock", "terraform force-unlock 7c1e", "echo 'olá  $HOME' | tr a-z A-Z"))
	r.Sh("shellmem save")
	p := r.pane()
	p.tmux("resize-window", "-x", "80", "-y", "24")
	return p
}

// press sends keys by tmux's names for them, and waits until the screen has
// each text, or lacks one that starts with "!".
func (p *pane) press(keys string, texts ...string) {
	p.r.t.Helper()
	p.tmux(append([]string{"send-keys"}, strings.Fields(keys)...)...)
	var screen string
	defer func() {
		if p.r.t.Failed() {
			p.r.t.Logf("after %s the pane shows:\n%s", keys, screen)
		}
	}()
	testterm.Eventually(p.r.t, fmt.Sprintf("the pane shows %q", texts), func() bool {
		screen = p.tmux("capture-pane", "-p")
		for _, text := range texts {
			if text, absent := strings.CutPrefix(text, "!"); strings.Contains(screen, text) == absent {
				return false
			}
		}
		return true
	})
}

func TestBrowseMovesSearchesCopiesAndForgets(t *testing.T) {
	each(t, []shell{zsh}, []string{"tmux"}, func(r *rig) {
		p := browsing(r)
		p.press("shellmem Space browse Enter", "[Commands]", "make report", "exit 1", "esc quit")
		p.press("Tab", "[Projects]", "~/billing")
		p.press("bill Enter", "[Sessions]", "1 command", "!acme-vpn")
		p.press("Enter", "session aaaa1111", "line 0 日本語")
		p.press("Enter G", "line 99 日本語")
		p.press("q Left Left", "[Projects]", "> bill")
		p.press("BTab acquiring", "Error acquiring the state lock", "!make report")
		p.press("C-u force-unl", "$ terraform force-unlock 7c1e")
		p.press("C-y", "Copied.")
		if copied := p.tmux("show-buffer"); copied != "terraform force-unlock 7c1e" {
			r.t.Errorf("copied %q", copied)
		}
		p.press("C-x", "for good?")
		p.press("n C-s", "session bbbb2222", "1/3")
		p.press("Down C-x y", "Forgot 1 command", "!force-unlock")
		p.tmux("resize-window", "-x", "3", "-y", "2", ";", "resize-window", "-x", "40", "-y", "10")
		p.press("Home", "terraform plan", "esc back")
		p.press("C-c", "!Commands", "shellmem browse")
		if log := r.Sh("shellmem log --all"); strings.Contains(log, "force-unlock") || !strings.Contains(log, "terraform plan") {
			r.t.Errorf("log:\n%s", log)
		}
	})
}

func TestTheBrowseKeyPutsACommandOnThePromptUnrun(t *testing.T) {
	each(t, everyShell, []string{"tmux"}, func(r *rig) {
		r.rc("", `eval "$(shellmem browse --key-binding `+r.shell.kind+`)"`)
		p := browsing(r)
		p.press("a-z C-r", "> a-z", "enter choose")
		p.press("Escape", "!enter choose", testterm.Prompt+"a-z")
		p.press("C-r", "enter choose")
		p.press("Enter", testterm.Prompt+"echo 'olá  $HOME' | tr a-z A-Z", "!OL")
		p.press("Space | Space rev Enter", "EMOH$")
	})
}

func TestBrowseWithoutATerminalSaysWhatToUse(t *testing.T) {
	r := newRig(t, zsh, "off")
	if out := r.Sh("! TERM=dumb shellmem browse 2>&1"); !strings.Contains(out, "shellmem search") {
		t.Errorf("output = %q", out)
	}
}
