package remedy

import (
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/internal/session"
	"shellmem/summarize/fault"
	"shellmem/summarize/lex"
	"shellmem/summarize/step"
	"shellmem/summarize/tool"
)

// Cure returns the commands that ended the trouble, and the steps they were
// typed in. Nothing is returned for a typo, a retry or a change to one's own code.
func (tr *Trouble) Cure() (commands []string, steps []*step.Step) {
	const stepWidth = 400
	if !tr.Cured || tr.how == slip {
		return nil, nil
	}
	shown := func(c *tool.Call) string { return lex.Short(strings.ReplaceAll(c.Text, "\\\n", " "), stepWidth) }
	found, footing := remedies(tr.Last, tr.deeds)
	edited := slices.ContainsFunc(tr.deeds, func(d deed) bool { return d.mayMend(tr.Last) }) && tr.Last.Complaint.Symptom <= fault.Vague
	// A command that was changed and then passed needs no other explanation, unless there is a good one.
	explained := footing == plausible && (tr.Last.Complaint.Symptom.External() || slices.ContainsFunc(found, func(d deed) bool { return d.isPartOf(tr.by) })) ||
		tr.by.Effect == tool.Look && tr.by.AsRoot() == tr.Last.Main.AsRoot() && slices.ContainsFunc(found, deed.altersMachine) // people check a cure by looking another way
	if tr.how != sibling && footing < evident && correction(tr.Last, tr.by) && (!explained && !edited || heedsAdvice(tr.Last, tr.by)) {
		return []string{shown(tr.by)}, []*step.Step{tr.Ended}
	}
	for _, d := range found {
		if text := shown(d.Call); !slices.Contains(commands, text) {
			commands, steps = append(commands, text), append(steps, d.step)
		}
	}
	return commands, steps
}

// Misspelt reports whether the trouble was only a typo, corrected or not.
func (tr *Trouble) Misspelt() bool {
	if tr.how == slip {
		return true
	}
	name := fault.MissingProgram(tr.Last.Complaint.Line)
	if tr.Cured || name == "" || tr.Last.Main.Name != name || tr.Last.Main.Known() {
		return false
	}
	for known := range strings.FieldsSeq("ls cd git cat vim grep make clear exit sudo curl docker kubectl terraform python") {
		if lex.Resembles(name, known) && (len(name) > 2 || name == string([]byte{known[1], known[0]})) {
			return true
		}
	}
	return false
}

// Involves reports whether a session had a part in the trouble.
func (tr *Trouble) Involves(id session.ID) bool {
	return tr.First.Session == id || tr.Last.Session == id || tr.Ended != nil && tr.Ended.Session == id ||
		slices.ContainsFunc(tr.deeds, func(d deed) bool { return d.step.Session == id })
}

// fitsAnyName reports whether a solution brings in no name of its own, as
// "apt update" and "mkdir -p" with the same folder do not, or opens
// the way to any host, as a VPN does.
func fitsAnyName(f *step.Step, solution string) bool {
	// That a project lacks the branch or target that was typed has many causes, a typo first.
	if heart := lex.Tokens(f.Complaint.Heart()); f.Complaint.Symptom == fault.Missing && !f.Main.Tool.Anywhere && len(lex.Without(f.Main.Targets, heart)) < len(f.Main.Targets) {
		return false
	}
	return !slices.ContainsFunc(tool.CallsIn(solution, cmdline.Parse(solution), 0), func(c *tool.Call) bool {
		if f.Complaint.Symptom == fault.Unreachable {
			return c.Effect != tool.Connect && c.Effect != tool.Permit && c.Effect != tool.Login
		}
		return c.Family != f.Main.Family || len(lex.Without(c.Targets, f.Main.Targets)) > 0
	})
}

// Entry is what the runbook is to keep of a trouble that these commands cured.
func (tr *Trouble) Entry(commands []string) session.Fix {
	f := tr.Last
	fix := session.Fix{
		Signature: f.Signature, Problem: problemOf(f).String(), Steps: commands, Where: f.Where(),
		Failure: f.ID, Success: tr.Ended.ID, At: tr.Ended.Started,
	}
	fix.Pattern = Generalize(fix.Solution(), fix.Problem, nil)
	if fitsAnyName(f, fix.Solution()) {
		fix.Signature = f.BroadSignature()
	}
	return fix
}

// Edited returns the files of the project that were changed before it passed.
func (tr *Trouble) Edited() []string {
	var files []string
	for _, deed := range tr.deeds {
		if deed.editsSource() {
			files = append(files, lex.Without(deed.Files, files)...)
		}
	}
	return files
}

// Attempts counts the failures of the same intent, with this error or one before it.
func (tr *Trouble) Attempts() (n int) {
	for ; tr != nil; tr = tr.earlier {
		n += tr.tries
	}
	return n
}
