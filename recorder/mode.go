package recorder

import (
	"os"
	"slices"
	"strings"

	"shellmem/internal/control"
	"shellmem/internal/process"
)

// Mode is how a terminal's output reaches the recorder.
type Mode string

// The values of SHELLMEM_MODE. Empty chooses by itself.
const (
	ModePTY   Mode = "pty"
	ModeTmux  Mode = "tmux"
	ModeHooks Mode = "hooks"
	ModeOff   Mode = "off"
)

// Known reports whether the mode is one of the above.
func (m Mode) Known() bool {
	return slices.Contains([]Mode{"", ModePTY, ModeTmux, ModeHooks, ModeOff}, m)
}

// Unwanted says why a shell with this environment is not recorded at all, or "".
func Unwanted(mode Mode, getenv func(string) string) string {
	if mode == ModeOff || !mode.Known() {
		// Anything unknown counts as off: it may be a misspelling of that.
		return "SHELLMEM_MODE is " + string(mode)
	}
	for name := range strings.FieldsSeq("INTELLIJ_ENVIRONMENT_READER VSCODE_RESOLVING_ENVIRONMENT CLAUDECODE CODEX_THREAD_ID GEMINI_CLI CURSOR_AGENT") {
		if getenv(name) != "" && mode == "" {
			return "a program, not a person, is driving this shell (" + name + " is set)"
		}
	}
	if getenv("TERM") == "dumb" && mode == "" {
		return "TERM is dumb"
	}
	return ""
}

// obstacle says why the shell cannot be started again on our pty, or "".
func obstacle(shell Shell, launch process.Launch, tty string) string {
	switch {
	case shell.Mode == ModeTmux || shell.Mode == ModeHooks:
		return "SHELLMEM_MODE is " + string(shell.Mode)
	case len(launch.Args) == 0:
		return "the shell's arguments cannot be read"
	case strings.Contains(os.Getenv(control.TerminalVar), terminalPrefix(process.Parent(shell.PID))):
		return "the shell is wrapped already, but lost its recorder"
	case !replayable(launch):
		return "the shell was started on a script, or on a startup file that is gone"
	case shell.Mode == ModePTY:
		return ""
	case !strings.HasPrefix(tty, "/dev/pts/") && !strings.HasPrefix(tty, "/dev/ttys"):
		return "this is a console, where startx and the like need the real terminal"
	case os.Getenv("INSIDE_EMACS") != "" || os.Getenv("TERM_PROGRAM") == "WarpTerminal":
		return "this terminal drives the shell itself"
	}
	return ""
}

// replayable reports whether the same arguments and environment would give the
// same interactive shell. That replay is what keeps a terminal's injected
// integration, the login state and the options.
func replayable(launch process.Launch) bool {
	for args := launch.Args[1:]; len(args) > 0; args = args[1:] {
		switch arg := args[0]; {
		case len(args) > 1 && (arg == "--rcfile" || arg == "--init-file"):
			args = args[1:]
			if info, err := os.Stat(args[0]); err != nil || !info.Mode().IsRegular() || strings.HasPrefix(args[0], "/dev/") {
				return false
			}
		case len(args) > 1 && slices.Contains([]string{"-o", "+o", "-O", "+O"}, arg):
			args = args[1:]
		case !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+"):
			return false
		}
	}
	for _, pair := range launch.Env {
		if dir, ok := strings.CutPrefix(pair, "ZDOTDIR="); ok && dir != "" {
			if _, err := os.Stat(dir); err != nil {
				return false
			}
		}
	}
	return true
}
