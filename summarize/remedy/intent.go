package remedy

import (
	"path"
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/internal/session"
	"shellmem/summarize/fault"
	"shellmem/summarize/lex"
	"shellmem/summarize/step"
	"shellmem/summarize/tool"
)

// A relation is what a later call has to do with one that failed.
type relation uint8

const (
	unrelated relation = iota
	sibling            // another use of the access that was refused
	again              // the same thing tried again
	reworked           // the same aim in other words
	slip               // the same but for a typo or the wrong folder
)

// nearby is how many commands later a rewording can still be told from new work.
const nearby = 4

// relate compares call c of a later step with the call that failed in f.
func relate(f, later *step.Step, c *tool.Call) relation {
	tried := f.Main
	symptom := f.Complaint.Symptom
	near := later.Session == f.Session && later.Index-f.Index <= nearby
	if !near && (c.Family != tried.Family || !symptom.External() && c.Verb != "apply" && (c.Verb != tried.Verb || !sameOperands(tried, c))) {
		return unrelated // as most are
	}
	if c.Effect == tool.Noise || c.Rehearsal() || onlyAsks(c) && !onlyAsks(tried) {
		return unrelated
	}
	if near && isTypo(f, c) {
		return slip
	}
	if c.Family != tried.Family {
		if near && (replacesProgram(f, c) || symptom == fault.Denied && len(c.Files) > 0 && slices.Equal(c.Files, tried.Files)) {
			return reworked
		}
		return unrelated
	}
	if !tried.Tool.Anywhere && later.ProjectID != f.ProjectID && (!near || symptom != fault.Missing) {
		return unrelated
	}
	if c.Verb == "push" && c.Family == "git" && later.Context[session.GitBranch] != f.Context[session.GitBranch] && len(tried.Targets) < 2 {
		return unrelated
	}
	// Passing somewhere else says nothing, unless being in the wrong place was the trouble.
	here, there := f.Place.Within(tried), tool.ContextPlace(later.Context).With(c.Named).Within(c)
	redirected := near && c.Named[tool.Region] != "" && strings.Contains(f.Complaint.Line, c.Named[tool.Region])
	if here.Conflicts(there) && !redirected && (tried.Named.Conflicts(c.Named) || symptom != fault.LoggedOut && symptom != fault.Untrusted && symptom != fault.Denied && symptom != fault.Missing) {
		return unrelated
	}
	switch {
	case c.Verb == tried.Verb && sameOperands(tried, c) && !otherManifest(f, c), near && c.Verb != tried.Verb && addsOptions(tried, c):
		if !c.Known() && c.Effect != tried.Effect && c.Effect.Changes() {
			return unrelated // its verb is a flag: "agent --enable" after "agent --test"
		}
		if tried.Tool.Anywhere || tried.Family == "git" && later.ProjectID == f.ProjectID || later.Cwd == f.Cwd {
			return again
		}
		if near && (symptom == fault.Missing || symptom <= fault.Vague && strings.Contains(f.Complaint.Line, "No ")) {
			return slip
		}
	case near && rewords(f, c):
		if symptom == fault.Misuse && !superseded(f, c) {
			return slip
		}
		return reworked
	case symptom.External() && c.NeedsAccess() && (c.Family != "docker" || lex.ContainsAny(f.Complaint.Line, "daemon at", "socket") || cmdline.Among(c.Verb, "push pull")):
		return sibling
	case symptom.External() && !c.Known() && c.Effect == tool.Look && !lex.ContainsAny(c.Verb, "config", "version", "help", "context"):
		return sibling
	case tried.Verb == "plan" && c.Verb == "apply" && later.Cwd == f.Cwd:
		return sibling // an apply plans first
	}
	return unrelated
}

// sameOperands reports whether two calls of one verb are after the same thing.
func sameOperands(tried, c *tool.Call) bool {
	a, b := tried.Targets, c.Targets
	if tried.Effect == tool.Check {
		// Passing a few tests does not mend the rest; passing all mends the few.
		whole := len(b) == 0 || b[0] == "./..." || b[0] == "."
		narrowed := c.Has("-run", "-k", "-t", "-target") && !slices.Equal(tried.Argv(), c.Argv())
		return !narrowed && (whole || slices.Equal(a, b) || len(a) > 0 && (lex.HasAll(b, a) || strings.HasPrefix(a[0], b[0])))
	}
	if len(a) == len(b) {
		return slices.EqualFunc(a, b, func(x, y string) bool {
			return x == y || path.Clean(x) == path.Clean(y) || tried.Family == "kubectl" && lex.IsID(x) && lex.IsID(y) && generatedStem(x) == generatedStem(y)
		})
	}
	// "git push" becomes "git push origin main", and a new flag brings its value.
	return len(b) > len(a) && lex.HasAll(b, a) && (len(a) > 0 || tried.Verb != "" && tried.Effect != tool.Look && tried.Effect != tool.Install || len(c.Args)-len(b) > len(tried.Args))
}

// otherManifest reports whether c gives kubectl another file than the one that
// the cluster refused, which may be the cure but is not the same thing again.
func otherManifest(f *step.Step, c *tool.Call) bool {
	before, had := f.Main.Flag("-f", "--filename", "-k")
	after, has := c.Flag("-f", "--filename", "-k")
	return c.Family == "kubectl" && c.Verb != "logs" && had && has && path.Base(before) != path.Base(after) &&
		!strings.HasPrefix(path.Clean(before), path.Clean(after)+"/") && after != "." && !strings.Contains(f.Complaint.Line, "the path ")
}

// generatedStem returns "web" for the pod "web-7d9f8b-x2k4p".
func generatedStem(name string) string {
	parts := lex.Alphanumerics(name)
	return strings.Join(parts[:max(slices.IndexFunc(parts, lex.IsIDPart), 0)], "-")
}

func onlyAsks(c *tool.Call) bool { return c.Has("--help", "--version", "-version", "--dry-run") }
