package summarize

import (
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/internal/session"
	"shellmem/summarize/fault"
	"shellmem/summarize/lex"
	"shellmem/summarize/remedy"
	"shellmem/summarize/step"
	"shellmem/summarize/tool"
)

// A Diagnosis describes a failure. It is zero for any other record.
type Diagnosis struct {
	Line      string // states the error
	Signature string // is equal when the same error is met again
	// Broad is the signature given to a fix that works whatever is missing, as "apt update" does.
	Broad string
	Where string // names the accounts and clusters in play, like [session.Fix.Where]
	// Named means that something is missing or unknown, so that its name is the point of the error.
	Named bool

	complaint fault.Complaint
	supplied  []string
	output    string
	call      *tool.Call // nil if only the text is known
	afar      bool       // the command was after another machine
}

// Diagnose finds the error of a command that failed.
func Diagnose(r *session.Record) Diagnosis {
	if !isCommand(r) {
		return Diagnosis{}
	}
	s := step.New(r)
	if s.Outcome != step.Failed {
		return Diagnosis{}
	}
	return Diagnosis{
		Line: s.Complaint.Brief(), Signature: s.Signature, Broad: s.BroadSignature(), Where: s.Where(), Named: s.Complaint.AboutAName(),
		complaint: s.Complaint, supplied: s.Supplied(), output: r.Output, call: s.Main, afar: s.AimsAfar(),
	}
}

// DiagnoseText is [Diagnose] for output whose command is not known.
func DiagnoseText(output string) Diagnosis {
	c := fault.Find(output)
	if c.Line == "" {
		return Diagnosis{}
	}
	var program string
	if name, _, _ := strings.Cut(fault.Canonical(c.Line), ": "); !strings.Contains(name, " ") && (lex.StartsAny(name, "./", "bin/") || strings.HasSuffix(name, ".sh")) {
		program = step.AnyScript
	}
	return Diagnosis{Line: c.Brief(), Signature: c.Signature(program, nil, false), complaint: c, output: output, Named: c.AboutAName()}
}

// Aliases returns the signatures that the error has under another program or wrapper.
func (d Diagnosis) Aliases() []string { return d.complaint.Aliases(d.supplied, d.output) }

// Repeats reports whether the failure is a variant of a learnt problem, which
// its solution answers too.
func (d Diagnosis) Repeats(problem, solution string) bool {
	p := remedy.ReadProblem(problem)
	r := fault.Remedy{Text: solution, General: true, Moves: true, Makes: true, Own: true, AnyTool: d.call == nil}
	output := strings.ToLower(d.edges())
	for _, c := range tool.CallsIn(solution, cmdline.Parse(solution), 0) {
		r.General = r.General && len(c.Targets) == 0 && c.Verb != ""
		r.Moves = r.Moves && c.Effect == tool.Choose && c.Named != tool.Place{}
		r.Own = r.Own && c.Family == tool.FamilyOf(p.Program())
		r.Makes = r.Makes && c.Effect == tool.Change && strings.HasSuffix(c.Verb, "create")
		r.Advised = r.Advised || c.Acting().IsProposedIn(output) && !strings.HasPrefix(p.Label, c.Name+" "+c.Verb)
	}
	// A problem does not repeat the name with which its program opened the error.
	line, spoke := strings.CutPrefix(d.Line, p.Program()+": ")
	r.SameTool = spoke || d.isFrom(p.Program())
	if line == p.Line && d.call != nil && d.call.Name == p.Program() && strings.HasPrefix(line, "… ") {
		return true // what is left of a long error may say too little to be compared by its parts
	}
	var operands []string
	if d.call != nil {
		operands = slices.Concat(lex.Without(d.call.Argv(), strings.Fields(d.call.Verb)), d.supplied)
	}
	now, then, detail := fault.Tell(line, operands), fault.Tell(p.Line, p.Operands()), fault.Tell(p.Detail, nil)
	return then.Recurs(now, r) || detail.Symptom > fault.Vague && detail.Recurs(now, r) ||
		d.complaint.Heading != "" && then.Recurs(fault.Tell(d.complaint.Heading, operands), r)
}

// Refutes reports whether the rest of the output, or the machine that it was after,
// shows the failure to have another cause than a learnt problem with the same line.
func (d Diagnosis) Refutes(problem string) bool {
	p := remedy.ReadProblem(problem)
	if p.IsLocal() {
		return d.afar
	}
	// Another program has other things to say around the same cause.
	return p.Detail != "" && (d.call == nil || d.isFrom(p.Program())) && d.complaint.IsAmbiguous() &&
		fault.Contradicts(problem, p.Detail, d.edges(), d.complaint.Detail(d.output))
}

func (d Diagnosis) edges() string { return strings.Join(lex.Edges(d.output, 20, 40), "\n") }

func (d Diagnosis) isFrom(program string) bool {
	return d.call != nil && (d.call.Family == tool.FamilyOf(program) || !d.call.Known() && strings.Contains(d.call.Program.Text, "/") && tool.Named(program) == nil)
}
