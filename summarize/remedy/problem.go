package remedy

import (
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/summarize/fault"
	"shellmem/summarize/lex"
	"shellmem/summarize/step"
	"shellmem/summarize/tool"
)

// A Problem is a failure as the runbook words it: "LABEL: LINE — DETAIL". The
// text is all that an entry keeps of its error, besides the signature.
type Problem struct {
	Label  string // of the command
	Line   string // states the error
	Detail string // tells its cause from others, if the output had more to say
}

const beforeDetail = " — "

// onThisMachine is the detail of a service that was down here. Its error is that of any other.
const onThisMachine = "on this machine"

func problemOf(f *step.Step) Problem {
	p := Problem{Label: f.Main.Label(), Line: f.Complaint.Brief(), Detail: f.Complaint.Detail(f.Output)}
	if symptom := f.Complaint.Symptom; (symptom == fault.Unreachable || symptom == fault.Transient) && !f.AimsAfar() && lex.ContainsAny(f.Text+f.Complaint.Line, "localhost", "127.0.0.1") {
		p.Detail = onThisMachine
	}
	if rest, ok := strings.CutPrefix(p.Line, p.Label+": "); ok {
		p.Line = rest
	} else if fault.MissingProgram(f.Complaint.Line) != "" {
		p.Line = fault.Canonical(f.Complaint.Line)
	} else {
		p.Line = strings.TrimPrefix(fault.WithoutShell(p.Line), f.Main.Name+": ")
	}
	return p
}

// ReadProblem takes apart the text of a learnt entry.
func ReadProblem(text string) (p Problem) {
	p.Label, text, _ = strings.Cut(text, ": ")
	p.Line, p.Detail, _ = strings.Cut(text, beforeDetail)
	return p
}

func (p Problem) String() string {
	return p.Label + ": " + lex.Joined(beforeDetail, p.Line, p.Detail)
}

// IsLocal reports whether the trouble was with a service of the machine that met it.
func (p Problem) IsLocal() bool { return p.Detail == onThisMachine }

// Program is the name of what failed.
func (p Problem) Program() string {
	name, _, _ := strings.Cut(p.Label, " ")
	return name
}

// Operands returns those of the failed command that its label has.
func (p Problem) Operands() []string {
	if calls := tool.CallsIn(p.Label, cmdline.Parse(p.Label), 0); len(calls) > 0 {
		return calls[0].Targets
	}
	return nil
}
