package doctor

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"shellmem/hooks"
	"shellmem/internal/health"
	"shellmem/internal/home"
	"shellmem/internal/textfile"
)

// startupFiles checks the user's own shell, and the other if it loads us too.
func startupFiles(h *home.Home) []health.Finding {
	var findings []health.Finding
	for _, shell := range []struct{ name, rc, file, hook string }{
		{"zsh", filepath.Join(cmp.Or(h.Getenv("ZDOTDIR"), h.UserDir), ".zshrc"), "shellmem.plugin.zsh", hooks.Zsh},
		{"bash", filepath.Join(h.UserDir, ".bashrc"), "shellmem.bash", hooks.Bash},
	} {
		text, _ := textfile.Read(shell.rc)
		above, found := linesAboveHook(string(text))
		f := health.Finding{Check: shell.name + " hook", Detail: "loaded first by " + h.Abbreviate(shell.rc)}
		installed, err := os.ReadFile(filepath.Join(h.Data("hooks"), shell.file))
		switch {
		case !found && filepath.Base(h.Getenv("SHELL")) != shell.name:
			continue
		case !found:
			f.Detail = h.Abbreviate(shell.rc) + " does not load it"
			f.Fix = fmt.Sprintf(`run install.sh, or make this its first line: eval "$(shellmem init %s)"`, shell.name)
		case err != nil && strings.Contains(string(text), "shellmem/hooks/"):
			f.Detail, f.Fix = "the hook file that "+h.Abbreviate(shell.rc)+" names is missing", "run install.sh again"
		case err == nil && string(installed) != shell.hook:
			f.Detail, f.Fix = "the installed hook is from another version of shellmem", "run install.sh again"
		case above > 0:
			f.Detail = fmt.Sprintf("%s runs %d lines before it, and in pty mode those run twice", h.Abbreviate(shell.rc), above)
			f.Fix = "move shellmem's lines to the top of the file"
		}
		findings = append(findings, f)
	}
	return findings
}

// linesAboveHook counts the lines of code before the first that is ours.
func linesAboveHook(rc string) (above int, found bool) {
	for line := range strings.Lines(rc) {
		line = strings.TrimSpace(line)
		switch comment := strings.HasPrefix(line, "#"); {
		case strings.HasPrefix(line, "# >>> shellmem"), !comment && strings.Contains(line, "shellmem"):
			return above, true
		case line != "" && !comment:
			above++
		}
	}
	return 0, false
}
