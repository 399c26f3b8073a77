package main

import (
	"errors"
	"strings"

	"shellmem/internal/glpi"
	"shellmem/internal/home"
	"shellmem/internal/privacy"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/ui"
	"shellmem/memory"
)

type memoryCommands struct {
	Remember rememberCmd `cmd:"" help:"Keep a note, an address, a fix or a decision."`
	Task     taskCmd     `cmd:"" help:"Add, complete, edit and list tasks."`
	Project  projectCmd  `cmd:"" help:"List projects and set their state."`
	Memory   memoryCmd   `cmd:"" help:"Show, edit and correct the hot memory."`
	Review   reviewCmd   `cmd:"" help:"Go over tasks, notes, projects and failures."`
}

// fileFlags is embedded by commands that act on one hot file.
type fileFlags struct {
	projectFlag `embed:""`
	Global      bool `short:"g" help:"Act on the global memory." xor:"scope"`
}

func (f fileFlags) file(projects *project.Registry) (project.Project, error) {
	if f.Global {
		return memory.Global, nil
	}
	return f.resolve(projects)
}

// filesFlags is embedded by commands that look in a project's file and the global one.
type filesFlags struct {
	fileFlags `embed:""`
	All       bool `help:"Act on every project." xor:"scope"`
}

func (f filesFlags) scope(projects *project.Registry) ([]project.Project, error) {
	if f.All {
		return nil, nil
	}
	p, err := f.file(projects)
	return memory.With(p), err
}

// redacted is the words of a command line as text that may be written.
func redacted(h *home.Home, words []string) string {
	return privacy.New(h).Text(strings.Join(words, " "))
}

func printChange(c *ui.Console, change memory.Change, err error) error {
	if errors.Is(err, memory.ErrInvalid) {
		return usageError{err}
	} else if err == nil {
		for line := range strings.SplitSeq(ui.Clean(change.String()), "\n") {
			c.Printf("%s\n", c.Hang(line, "  "))
		}
	}
	return err
}

type rememberCmd struct {
	Text      []string `arg:"" help:"What to remember."`
	As        string   `placeholder:"KIND" help:"File it as a note, reference, runbook, preference, correction, decision or ruled-out."`
	TTL       string   `name:"ttl" placeholder:"30d|perm" help:"How long it stays in hot memory."`
	fileFlags `embed:""`
}

func (rememberCmd) Help() string {
	return `An address goes to the quick reference, a problem with its solution to the runbook, and anything else to the notes for 30 days.

  shellmem remember "bastion: ops@10.0.0.50"
  shellmem remember "disk full → docker system prune"
  shellmem remember -g --as preference "answer briefly"`
}

func (cmd *rememberCmd) Run(c *ui.Console, h *home.Home, projects *project.Registry) error {
	p, err := cmd.file(projects)
	if err != nil {
		return err
	}
	change, err := memory.Open(h, projects).Remember(p, memory.Statement{Text: redacted(h, cmd.Text), As: memory.ParseCategory(cmd.As), TTL: cmd.TTL, Author: session.User})
	return printChange(c, change, err)
}

type reviewCmd struct {
	scopeFlags `embed:""`
	jsonFlag   `embed:""`
}

func (reviewCmd) Help() string {
	return `Lists tasks by priority, those idle over 7 days, notes about to expire, dormant projects and failures never resolved, each with the command that acts on it.

  shellmem review
  shellmem review --project acme-vpn`
}

func (cmd *reviewCmd) Run(c *ui.Console, h *home.Home, projects *project.Registry) error {
	only, err := cmd.allByDefault(projects)
	if err != nil {
		return err
	}
	var scope []project.Project
	if only != nil {
		scope = memory.With(*only)
	}
	book := memory.Open(h, projects)
	review, err1 := book.Review(scope)
	tickets, err2 := glpi.Review(h, book)
	switch review = append(review, tickets...); {
	case err1 != nil || err2 != nil:
		return errors.Join(err1, err2)
	case cmd.JSON:
		return ui.JSONLines(c, review...)
	case len(review) == 0:
		c.Printf("Nothing to review. Add a task with: shellmem task add TEXT\n")
	default:
		c.Page(review.Render(c.Styles, c.Width))
	}
	return nil
}
