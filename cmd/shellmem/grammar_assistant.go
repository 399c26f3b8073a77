package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"shellmem/internal/assistant/instructions"
	"shellmem/internal/glpi"
	"shellmem/internal/home"
	"shellmem/internal/project"
	"shellmem/internal/ui"
)

type assistantCommands struct {
	Connect      connectCmd      `cmd:"" help:"Give an AI assistant the memory, or list the assistants."`
	Instructions instructionsCmd `cmd:"" help:"Show the steering files and the project's instructions."`
	MCP          mcpCmd          `cmd:"" name:"mcp" help:"Serve the memory to an assistant over MCP."`
	Hook         hookCmd         `cmd:"" help:"Take one event from an assistant."`
	GLPI         glpiCmd         `cmd:"" name:"glpi" help:"Keep tasks in step with GLPI."`
}

type glpiCmd struct {
	Sync glpiSyncCmd `cmd:"" help:"Turn your open GLPI tickets into tasks, and complete the solved ones."`
}

func (glpiCmd) Help() string {
	return "Set url under [glpi] in config.toml first.\n\n  shellmem glpi sync"
}

type instructionsCmd struct {
	Init        bool `help:"Draft AGENTS.md from the build, test and lint commands that passed here."`
	projectFlag `embed:""`
	jsonFlag    `embed:""`
}

func (*instructionsCmd) Help() string {
	return `Instructions say how an assistant should behave; the memory says what is going on.

Examples:

	shellmem instructions
	shellmem instructions --init`
}

func (c *instructionsCmd) Run(console *ui.Console, h *home.Home, projects *project.Registry) error {
	dir, err := os.Getwd()
	if c.Project != "" {
		var p project.Project
		p, err = projects.Find(c.Project)
		dir = p.Root
	}
	if err != nil {
		return err
	} else if dir == "" {
		return fmt.Errorf("%s has no folder on this machine\nclone it, and run the command there", c.Project)
	}
	var files []instructions.File
	if c.Init {
		f, err := instructions.Init(h, projects, dir)
		if err != nil {
			err = hint(err, instructions.ErrExists, "edit it, or move it away to get a new draft")
			return hint(err, instructions.ErrNothingPassed, "run them once in a recorded shell, then try again")
		}
		console.Noticef("wrote %s; read it over and add your conventions before you commit it", h.Abbreviate(f.Path))
		files = append(files, f)
	} else if files, err = instructions.Find(h, dir); err != nil {
		console.Noticef("%v", err)
	}
	if c.JSON {
		return ui.JSONLines(console, files...)
	}
	if len(files) == 0 {
		console.Printf("No instructions apply here.\nWrite rules for every project in %s/NAME.md,\nor draft this project's AGENTS.md with 'shellmem instructions --init'.\n",
			h.Abbreviate(instructions.SteeringDir(h)))
	}
	var texts []string
	for _, f := range files {
		texts = append(texts, console.Label("==> "+ui.Line(h.Abbreviate(f.Path), 0))+"\n"+ui.Clean(strings.TrimSpace(f.Text))+"\n")
	}
	console.Page(strings.Join(texts, "\n"))
	return nil
}

type glpiSyncCmd struct {
	DryRun   bool `help:"Show the changes and make none."`
	jsonFlag `embed:""`
}

func (*glpiSyncCmd) Help() string {
	return `Reads the GLPI named by glpi.url in config.toml, and never writes to it. Once that is set, a save syncs too, at most once an hour.

Examples:

	shellmem glpi sync --dry-run
	shellmem glpi sync`
}

func (c *glpiSyncCmd) Run(ctx context.Context, console *ui.Console, h *home.Home) error {
	changes, err := glpi.Sync(ctx, h, c.DryRun)
	if err != nil {
		return err
	} else if c.JSON {
		return ui.JSONLines(console, changes...)
	}
	changed := 0
	for _, change := range changes {
		line := strings.TrimSpace(change.Priority.Emoji() + " " + ui.Line(change.Text, 0))
		if change.Reason != "" {
			line += console.Faint(" (" + change.Reason + ")")
		}
		if change.Action != glpi.Left {
			changed++
		}
		console.Printf("%s %s\n", console.Label(fmt.Sprintf("%-9s", change.Action)), line)
	}
	switch {
	case changed == 0:
		console.Printf("Your tasks are in step with GLPI.\n")
	case c.DryRun:
		console.Printf("Dry run: %s would change.\n", ui.Count(changed, "task"))
	}
	return nil
}
