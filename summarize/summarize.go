// Package summarize turns the records of a session into facts, by rules.
//
// It does no I/O and keeps no state: the same records give the same summaries.
// Every fact names the record that it came from. Only comments that the person
// typed become notes; output and an assistant's commands never do.
//
// The rules are in its folders, each of which imports only those before it: lex
// (words), fault (errors), tool (programs), step (one command line) and remedy
// (fixes). This package writes what they find into a summary.
package summarize

import (
	"fmt"
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/internal/session"
	"shellmem/summarize/lex"
	"shellmem/summarize/remedy"
	"shellmem/summarize/step"
	"shellmem/summarize/tool"
)

// Session summarizes the records of one session, in the order they started.
// It returns one summary for each project, in order of first appearance.
func Session(records []session.Record) (all []session.Summary) {
	if len(records) == 0 {
		return nil
	}
	defer salvage(records, &all)
	own := stepsOf(records)
	return summaries(records, own, remedy.Track(own))
}

// salvage keeps the person's notes when a rule panics. Otherwise one odd line
// would keep a session from being saved or recalled for ever.
func salvage(records []session.Record, all *[]session.Summary) {
	fault := recover()
	if fault == nil {
		return
	}
	drafts := draftsFor(records)
	for i := range records {
		if r := &records[i]; isCommand(r) {
			drafts.of(r.ProjectID).add(&step.Step{Record: r, Comments: cmdline.Parse(r.Command).Comments})
		}
	}
	*all = nil
	for _, d := range drafts.list {
		d.Title = lex.Short(fmt.Sprint(faultTitle, fault), titleWidth)
		d.Facts = []session.Fact{{Kind: session.FactDid, Record: records[0].ID, Detail: d.Title}}
		*all = append(*all, d.Summary)
	}
}

const faultTitle = "not summarized, by a fault in shellmem: "

// A Result is what a session teaches.
type Result struct {
	Summaries []session.Summary
	// Trials are the attempts at a fix in which the session took part.
	Trials []remedy.Trial
	// Trail is as much of the session as [WithOthers] needs to link it with others.
	Trail []*remedy.Footprint
}

// WithOthers is [Session] given the trails of other sessions, so that a failure in
// one terminal can be matched with its fix in another.
func WithOthers(records []session.Record, others []*remedy.Footprint) (result Result) {
	if len(records) == 0 {
		return Result{}
	}
	defer salvage(records, &result.Summaries)
	own := stepsOf(records)
	all := slices.Concat(remedy.BearingOn(own, others), own)
	if len(all) > len(own) {
		slices.SortStableFunc(all, func(a, b *step.Step) int { return a.Started.Compare(b.Started) })
	}
	t := remedy.Track(all)
	trials := slices.DeleteFunc(t.Trials, func(trial remedy.Trial) bool {
		return trial.Attempt == nil || trial.Attempt.Session != records[0].Session
	})
	return Result{summaries(records, own, t), trials, remedy.Trail(own)}
}

func summaries(records []session.Record, own []*step.Step, t *remedy.Tracker) []session.Summary {
	drafts := draftsFor(records)
	for _, s := range own {
		drafts.of(s.ProjectID).add(s)
	}
	for _, tr := range t.Troubles {
		drafts.addTrouble(tr, records[0].Session)
	}
	list := make([]session.Summary, len(drafts.list))
	for i, d := range drafts.list {
		list[i] = d.finish()
	}
	return list
}

func isCommand(r *session.Record) bool { return r.Kind == session.KindCommand || r.Kind == "" }

func stepsOf(records []session.Record) []*step.Step {
	steps := make([]*step.Step, 0, len(records))
	for i := range records {
		if isCommand(&records[i]) {
			steps = append(steps, step.New(&records[i]))
		}
	}
	return steps
}

// Noise reports whether a record says nothing about the work: ls, cd, clear,
// shellmem itself, or a bare comment.
func Noise(r *session.Record) bool { return isCommand(r) && step.New(r).Noise() }

// Failure reports whether a command really failed. Ctrl-C, a broken pipe, and
// grep, diff or test answering no are not failures.
func Failure(r *session.Record) bool { return isCommand(r) && step.New(r).Outcome == step.Failed }

// ErrorLine returns the line that says why a command failed, or "".
func ErrorLine(r *session.Record) string { return Diagnose(r).Line }

// A Chore is a kind of command that proves code sound.
type Chore string

// The chores that a project's instructions list.
const (
	Build Chore = "build"
	Test  Chore = "test"
	Lint  Chore = "lint"
)

// ChoreOf returns the build, test or lint command that passed in a record,
// without the pipes and redirections around it. Otherwise both are empty.
func ChoreOf(r *session.Record) (chore Chore, command string) {
	if !isCommand(r) {
		return "", ""
	}
	s := step.New(r)
	if s.Outcome != step.Passed || s.Main.Effect != tool.Check || s.Main.Inner != nil || lex.ContainsAny(s.Main.Verb, "plan", "preview") || s.Main.Tool.Anywhere {
		return "", ""
	}
	command, _, _ = strings.Cut(s.Main.Text, " | ")
	command = strings.TrimSuffix(command, " 2>&1")
	if first := s.Calls[0]; first.Name == "cd" && !lex.StartsAny(first.Target(0), "/", "~", "$") {
		command = first.Text + " && " + command
	}
	switch what := s.Main.Name + " " + s.Main.Verb; {
	case lex.ContainsAny(what, "test", "spec", "tox", "nox", "jest", "mocha", "bats", "e2e", "phpunit", "npm t"):
		return Test, command
	case lex.ContainsAny(what, "lint", "check", "vet", "clippy", "validate", "fmt", "format", "ruff", "mypy", "flake8", "pyright", "tfsec", "pre-commit"):
		return Lint, command
	}
	return Build, command
}
