// Package step understands one recorded command line: its calls, how it ended,
// where it acted and, if it failed, which call did and with what error.
package step

import (
	"cmp"
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/internal/session"
	"shellmem/summarize/fault"
	"shellmem/summarize/lex"
	"shellmem/summarize/tool"
)

// A Step is one recorded command line, understood.
type Step struct {
	*session.Record
	Index    int    // in the sequence under study
	Text     string // without its comments
	Comments []cmdline.Comment
	Calls    []*tool.Call
	Main     *tool.Call // the one that failed, else the one that matters most; nil for a bare comment
	Outcome  Outcome
	Place    tool.Place

	// Only for a failure:
	Complaint fault.Complaint
	Signature string // empty when the output does not state an error
}

// New reads a record of a command.
func New(r *session.Record) *Step {
	line := cmdline.Parse(r.Command)
	s := &Step{Record: r, Text: r.Command, Comments: line.Comments}
	for _, c := range slices.Backward(line.Comments) {
		s.Text = s.Text[:c.Start] + s.Text[min(c.End, len(s.Text)):]
	}
	s.Text = strings.TrimSpace(s.Text)
	if r.Effective() != r.Command {
		line = cmdline.Parse(r.Effective())
	}
	if s.Calls = tool.CallsIn(r.Effective(), line, 0); len(s.Calls) == 0 {
		return s
	}
	s.Main = tool.Weightiest(s.Calls)
	if s.Outcome = s.judge(); s.Outcome == Failed {
		s.Main = s.culprit()
	}
	if s.Outcome == Passed && s.Main.Effect == tool.Run && !s.Main.Known() && tool.IsListing(r.Output) {
		s.Main.Effect = tool.Look
	}
	s.Place = tool.ContextPlace(r.Context).With(s.Main.Named)
	if s.Outcome == Failed {
		s.sign()
	}
	return s
}

// Noise reports whether the line says nothing about the work.
func (s *Step) Noise() bool { return s.Main == nil || s.Main.Effect == tool.Noise }

// AnyScript stands in a signature for a program whose name is a path like any other.
const AnyScript = "a script"

func (s *Step) sign() {
	if s.Complaint.Line == "" && s.Exit != nil && *s.Exit == exitNotFound && len(s.Calls) == 1 {
		s.Complaint = fault.Complaint{Line: s.Main.Name + ": command not found", Score: fault.ScoreStated, Symptom: fault.Missing}
	}
	if s.Complaint.Line == "" {
		return
	}
	if fault.MissingProgram(s.Complaint.Line) != "" {
		s.Complaint.Symptom = fault.Missing
	}
	program := s.Main.Family
	if strings.Contains(s.Main.Program.Text, "/") && s.Complaint.Score > fault.ScoreWrapUp {
		program = AnyScript
	}
	s.Signature = s.Complaint.Signature(program, s.Supplied(), false)
}

// BroadSignature is the signature without the name of what was missing or out of
// reach, for a fix that works whatever that is.
func (s *Step) BroadSignature() string {
	// A host that refuses has been reached, so the way to it is not the trouble.
	if s.Complaint.Symptom == fault.Unreachable && lex.ContainsAny(s.Complaint.Line, "timed out", "timeout", "route", "nreachable") {
		return s.Complaint.Signature(s.Main.Family, s.Supplied(), true)
	}
	if s.Complaint.Symptom != fault.Missing || !slices.ContainsFunc(s.Main.Targets, func(operand string) bool { return slices.Contains(lex.Tokens(s.Complaint.Line), operand) }) {
		return s.Signature
	}
	return s.Complaint.Signature(s.Main.Family+" "+s.Main.Verb, s.Supplied(), true)
}

// Supplied returns the names that the command and its context gave.
func (s *Step) Supplied() []string {
	return slices.Concat(s.Main.Targets, s.Place[:], []string{s.Context[session.GitBranch]})
}

// AimsAfar reports whether the step was after another machine.
func (s *Step) AimsAfar() bool {
	return slices.ContainsFunc(append(s.Main.Argv(), lex.Tokens(s.Complaint.Line)...), func(arg string) bool {
		host := lex.HostOf(arg)
		return lex.IsHostname(host) && !strings.Contains(arg, "local") || lex.IsAddress(host) && lex.IsGenerated(host)
	}) || s.Main.Named[tool.Machine] != "" && !lex.ContainsAny(s.Main.Named[tool.Machine], "localhost", "127.0.0.1")
}

// Shown is the command line as a summary quotes it.
func (s *Step) Shown() string {
	text := strings.ReplaceAll(s.Text, "\\\n", " ")
	if !strings.Contains(text, "<<") && !strings.ContainsAny(text, `'"`) && len(s.Calls) > 1 && !lex.ContainsAny(text, "|\n", "&\n", "do\n", "then\n") {
		text = strings.ReplaceAll(text, "\n", "; ")
	}
	return cmp.Or(lex.Short(text, lex.CommandWidth), s.Main.Name)
}
