package e2e

import (
	"regexp"
	"strings"
	"testing"
)

// keystrokes is played to a bare shell and to a recorded one. Each line prints
// something that a careless hook would have changed.
var keystrokes = []string{
	"true | false", `echo "$? ${PIPESTATUS[*]-}${pipestatus[*]-}"`,
	"echo one two", `echo "$_"`,
	"echo same", "echo same", " echo hidden", "echo same", "", "echo one two",
	"for i in 1 2\rdo echo $i\rdone", "for i in 1 2\rdo echo $i\rdone",
	"sh -c 'exit 3' || echo $?", "! true", "",
	"echo $! $SHLVL $-", "jobs", "wait", "umask", "ulimit -n", "trap",
	"ls /proc/self/fd", "grep -E 'Sig(Blk|Ign)' /proc/self/status", "stty -a",
	"command printf 'no newline'", "cd /usr", "cd - >/dev/null", "cd /", `echo "$OLDPWD" | grep -c /`,
	"env | sort >~/env", "echo last",
}

// The user's own prompt hooks show what they are told about each command. Bash
// before 5.1 cannot pass PIPESTATUS from one hook to the next.
const (
	zshPrompt  = `mine() { print -r "[$? $pipestatus]" }; precmd_functions+=(mine); HISTFILE=~/history SAVEHIST=100 HISTSIZE=100; setopt interactive_comments` + "\n"
	bashPrompt = `mine() { local s="$? ${PIPESTATUS[*]}"; ((BASH_VERSINFO*100 + BASH_VERSINFO[1] >= 501)) || s=${s%% *}; echo "[$s]"; }; PROMPT_COMMAND=mine; HISTFILE=~/history` + "\n"
)

func TestARecordedShellLooksLikeABareOne(t *testing.T) {
	setups := map[string][2]string{
		"plain":  {"", ""},
		"debian": {"setopt hist_ignore_space hist_ignore_dups", "HISTCONTROL=ignoreboth; shopt -s histappend"},
		"shared": {"setopt share_history hist_ignore_all_dups", `HISTCONTROL=ignoreboth:erasedups; PROMPT_COMMAND+='; history -a; history -c; history -r'`},
		"append": {"setopt inc_append_history", `HISTCONTROL=ignoreboth; PROMPT_COMMAND+='; history -a'`},
		"strict": {"set -u; bindkey -v; setopt ksh_arrays sh_word_split no_clobber warn_create_global; IFS=:", "set -u -o vi -o noclobber; IFS=:; alias printf=false read=false"},
	}
	for name, setup := range setups {
		t.Run(name, func(t *testing.T) {
			// Setups differ in what the shell does, and modes in how its output travels.
			shells, modes := everyShell, wrapped
			if name == "plain" {
				shells, modes = both, allModes
			}
			each(t, shells, modes, func(r *rig) {
				rc := r.pick(zshPrompt+setup[0], bashPrompt+setup[1])
				if r.shell.label == "bash4.4" || r.shell.label == "bash5.0" {
					// These lose our hooks to an assignment, until install.sh's last line loads them again.
					rc += "\n" + r.shell.source()
				}
				bare := newRig(r.t, r.shell, "off").observe(rc)
				recorded := r.observe(rc)
				for i, what := range []string{"screen", "history file", "environment"} {
					if bare[i] != recorded[i] {
						r.t.Errorf("the %s differs: %s", what, firstDifference(bare[i], recorded[i]))
					}
				}
				if got := commands(r.saved()); len(got) != len(keystrokes)-3 {
					r.t.Errorf("recorded %q", got)
				}
			})
		})
	}
}

func firstDifference(bare, recorded string) string {
	at := 0
	for at < min(len(bare), len(recorded)) && bare[at] == recorded[at] {
		at++
	}
	from := max(at-100, 0)
	return "\nbare:\n" + bare[from:min(at+200, len(bare))] + "\nrecorded:\n" + recorded[from:min(at+200, len(recorded))]
}

var incidental = regexp.MustCompile(`(?m)^(SHELLMEM_\w+|TMUX|TMPDIR)=.*\n|^: \d+:\d+;| +$`)

// observe plays the keystrokes inside tmux, which renders the screen for every mode alike.
func (r *rig) observe(rc string) [3]string {
	r.rc("", rc)
	if r.mode == "pty" {
		r.Env = append(r.Env, "SHELLMEM_MODE=pty")
	}
	p := r.pane()
	for _, keys := range keystrokes {
		// Each line waits for the one before, or the terminal would echo it early.
		lines := strings.Split(keys, "\r")
		for _, line := range lines[:len(lines)-1] {
			p.Type(line + "\r")
			p.Expect("\n")
			p.Expect(">")
		}
		p.Run(lines[len(lines)-1])
	}
	seen := [3]string{p.screen()}
	p.Type("\x04")
	r.Quiet()
	seen[1], seen[2] = r.Read("history"), r.Read("env")
	for i := range seen {
		seen[i] = incidental.ReplaceAllString(strings.ReplaceAll(seen[i], r.Dir, "~"), "")
	}
	return seen
}
