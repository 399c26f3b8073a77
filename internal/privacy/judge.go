package privacy

import (
	"regexp"
	"slices"
	"strings"

	"shellmem/internal/cmdline"
)

// Verdict says how much of a command may be recorded.
type Verdict int

// The verdicts, from the mildest.
const (
	Keep       Verdict = iota // the command and its output, both redacted
	DropOutput                // the command alone
	Drop                      // nothing
)

// Judge decides on a line typed in the folder cwd, before it has printed anything.
func (f *Filter) Judge(command, cwd string) Verdict {
	verdict := f.judge(command, cwd, true)
	if verdict == Drop {
		f.Text(command) // " export TOKEN=…" is hidden, and so is that token from now on
	}
	return verdict
}

func (f *Filter) judge(command, cwd string, hasOutput bool) Verdict {
	if strings.HasPrefix(command, " ") || f.ignored.hold(cwd) {
		return Drop
	}
	// Imported history has no output to decide on, and so seldom needs parsing.
	if !hasOutput && len(f.rules.IgnoreCommands)+len(f.rules.IgnoreDirs) == 0 && !strings.Contains(command, "forget") {
		return Keep
	}
	return judgement{Filter: f, builtIn: true}.script(command, cwd, 0)
}

// judgement applies the user's rules, and the built-in ones about output if builtIn is set.
type judgement struct {
	*Filter
	builtIn bool
}

// script judges a line, or the part of one that another shell runs.
func (f judgement) script(text, cwd string, depth int) Verdict {
	const maxDepth = 8
	if depth > maxDepth {
		return DropOutput
	}
	verdict := f.configured(text)
	commands := cmdline.Parse(text).Commands
	for i := range commands {
		if c := &commands[i]; !c.Defined {
			own := max(f.command(c, cwd, depth), f.configuredCommand(c, text))
			if own == Drop || own == DropOutput && reachesScreen(commands, i) {
				verdict = max(verdict, own)
			}
		}
	}
	return verdict
}

func (f judgement) command(c *cmdline.Command, cwd string, depth int) Verdict {
	// The second form knows forget behind an alias.
	if c.Has("forget") && (c.Name == "shellmem" || c.Has("--match")) {
		return Drop
	}
	verdict := f.touchesIgnored(c, cwd)
	if c.Name == "shellmem" || f.builtIn && (printsSecrets(c) || !f.rules.InteractiveOutput && isInteractive(c)) {
		verdict = max(verdict, DropOutput)
	}
	if script, ok := c.Script(); ok {
		verdict = max(verdict, f.script(script, cwd, depth+1))
	} else if remote, ok := c.Remote(); ok {
		verdict = max(verdict, f.script(remote.Script, "", depth+1))
	}
	if isShell := cmdline.Among(c.Name, cmdline.Shells+" ssh"); isShell {
		for _, r := range c.Redirects {
			if strings.HasPrefix(r.Op, "<<") {
				verdict = max(verdict, f.script(r.Target.Text, "", depth+1))
			}
		}
	}
	return verdict
}

// configured applies the user's patterns to a text.
func (f *Filter) configured(text string) Verdict {
	matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(text) }
	switch {
	case slices.ContainsFunc(f.rules.IgnoreCommands, matches):
		return Drop
	case slices.ContainsFunc(f.rules.DropOutput, matches):
		return DropOutput
	}
	return Keep
}

// configuredCommand lets "^vault " match after a pipe, a sudo or a folder too.
func (f *Filter) configuredCommand(c *cmdline.Command, text string) Verdict {
	if len(f.rules.IgnoreCommands)+len(f.rules.DropOutput) == 0 {
		return Keep
	}
	return max(f.configured(text[c.Start:c.End]), f.configured(strings.Join(append([]string{c.Name}, c.Argv()...), " ")))
}

// reachesScreen reports whether what commands[i] prints may be shown. When it
// is not, as in "… | docker login", the line's output is worth keeping.
func reachesScreen(commands []cmdline.Command, i int) bool {
	c := &commands[i]
	if c.Captured {
		// Trust only an assignment, or a program that is known to send its arguments elsewhere.
		return slices.ContainsFunc(commands, func(outer cmdline.Command) bool {
			around := outer.Start < c.Start && c.End <= outer.End
			return around && cmdline.Among(outer.Name, "echo printf print cat diff jq yq base64 grep tee comm sdiff")
		}) || !slices.ContainsFunc(commands, func(outer cmdline.Command) bool { return outer.Start < c.Start && c.End <= outer.End })
	}
	for j := i + 1; j < len(commands) && c.PipedOut; j++ {
		if commands[j].Pipeline == c.Pipeline {
			if c = &commands[j]; c.Name == "tee" {
				return true
			}
		}
	}
	if file, ok := c.Stdout(); ok {
		return strings.HasPrefix(file, "/dev/") && file != "/dev/null"
	}
	consumes := cmdline.Among(c.Name, "wc pbcopy xclip xsel wl-copy sha256sum shasum md5sum") || c.Has("--password-stdin", "--with-token", "apply")
	return !c.PipedIn || !consumes
}
