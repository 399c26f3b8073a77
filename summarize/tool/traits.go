package tool

import (
	"cmp"
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/summarize/lex"
)

// Acting returns the call that does the work: the remote one, if there is one.
func (c *Call) Acting() *Call { return cmp.Or(c.Inner, c) }

// Rehearsal reports whether the call only asks what would happen, or how.
func (c *Call) Rehearsal() bool {
	return c.Effect > Look && c.Has("--help", "-help", "--version", "-version", "--dry-run", "--dryrun", "--what-if")
}

// Filter reports whether the call only shapes the output of another.
func (c *Call) Filter() bool { return c.PipedIn && c.Effect <= Run && c.Effect != Edit }

// AsRoot reports whether the call runs under sudo or doas.
func (c *Call) AsRoot() bool {
	return slices.ContainsFunc(c.Wrappers, func(w cmdline.Wrapper) bool { return w.Name == "sudo" || w.Name == "doas" })
}

// IsOpaque reports whether we cannot tell what the call is for: its program or its verb is new to us.
func (c *Call) IsOpaque() bool {
	return !c.Known() || c.Family == "make" || c.Family == "docker" && c.Has("--privileged") || c.Verb == "" && c.Tool.Tag != "" && c.Tool.Tag != "python"
}

// HandlesManyThings reports whether two calls of this tool are mostly about unrelated objects.
func (c *Call) HandlesManyThings() bool {
	return cmdline.Among(c.Tool.Tag, "aws gcp azure kubernetes helm docker github packages")
}

// Labels reports whether the call only changes what an object is marked with.
func (c *Call) Labels() bool {
	return (c.Tool.Reach != "" && c.Family != "docker" || c.Family == "gh") && (c.Verb == "update" && c.Has("--tags") || slices.ContainsFunc(lex.Alphanumerics(c.Verb), func(word string) bool {
		return cmdline.Among(word, "label labels annotate tag tags untag tagging comment")
	}))
}

// Variable is the name, in lower case, that the call sets or unsets.
func (c *Call) Variable() string {
	switch {
	case c.Effect != Choose || c.Tool.Reach != "":
		return ""
	case len(c.Assigns) > 0:
		return strings.ToLower(c.Assigns[0].Name)
	case c.Name == "unset":
		return strings.ToLower(c.Target(0))
	}
	return ""
}

// IsComfort reports whether the call sets how the terminal looks, or which editor opens.
func (c *Call) IsComfort() bool {
	name := c.Variable()
	return lex.ContainsAny(name, "editor", "visual", "pager", "ps1", "prompt", "color", "_diff") || lex.StartsAny(name, "hist", "less")
}

// EndsJob reports whether the call kills one of the shell's own jobs.
func (c *Call) EndsJob() bool { return c.Name == "kill" && strings.HasPrefix(c.Target(0), "%") }

// Answers reports whether the call gives its answer by this exit status.
func (c *Call) Answers(exit int) bool {
	switch {
	case c.Inner != nil:
		return c.Inner.Answers(exit)
	case c.Family == "terraform":
		return exit == 2 && c.Has("-detailed-exitcode")
	case c.Family == "systemctl":
		return exit <= 4 && lex.StartsAny(c.Verb, "is-") || exit == 3 && c.Effect == Look
	}
	return exit <= c.Tool.SaysNo ||
		exit == 1 && c.Known() && cmdline.Among(strings.ReplaceAll(c.Verb, " ", "-"), "diff grep auth-can-i check-ignore merge-base outdated")
}

// NeedsAccess reports whether the call could not have passed without reaching its tool's system.
func (c *Call) NeedsAccess() bool {
	return c.Tool.Reach != "" && c.Tool.Tag != "" && c.Family != "make" && (c.Tool.Anywhere || c.Family == "docker" || c.Effect == Change) &&
		c.Effect != Login && c.Effect != Choose && !lex.ContainsAny(c.Verb, "config", "version", "context", "machine")
}

// MayCure reports whether the call changes anything, or might for all we know.
func (c *Call) MayCure() bool {
	return c.Effect.Changes() || c.Effect == Run && !c.Filter() || c.Effect == Check && lex.ContainsAny(c.Verb, "build", "compile")
}

// IsProposedIn reports whether an output, in lower case, spells out the call.
func (c *Call) IsProposedIn(output string) bool {
	opening := cmp.Or(c.Verb, strings.Join(c.Argv()[:min(len(c.Args), 2)], " "))
	return opening != "" && strings.Contains(output, strings.ToLower(c.Name+" "+opening))
}

// Known reports whether the program has an entry.
func (c *Call) Known() bool { return c.Tool != &unknownTool }
