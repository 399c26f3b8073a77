package main

import (
	"shellmem/hooks"
	"shellmem/internal/completion"
	"shellmem/internal/project"
	"shellmem/internal/ui"
)

type completionCmd struct {
	Shell string `arg:"" enum:"zsh,bash" help:"zsh or bash."`
}

func (*completionCmd) Help() string {
	return `install.sh sets this up. Without it, add a line to the end of your startup file.

  eval "$(shellmem completion zsh)"`
}

func (c *completionCmd) Run(console *ui.Console) error {
	script, err := hooks.Completion(c.Shell)
	console.Printf("%s", script)
	return err
}

type completeCmd struct {
	Words []string `arg:"" optional:"" sep:"none" help:"The words after shellmem, up to the cursor."`
}

func (c *completeCmd) Run(console *ui.Console) error {
	var command []string
	if len(c.Words) > 1 {
		command = c.Words[:1]
	}
	candidates, files := completion.Complete(newParser(command).Model.Node, c.Words, predictFromHome)
	if files {
		console.Printf("files\n")
	} else {
		console.Printf("words\n")
	}
	const descriptionWidth = 64
	for _, candidate := range candidates {
		console.Printf("%s\t%s\n", ui.Line(candidate.Value, 0), ui.Line(candidate.Description, descriptionWidth))
	}
	return console.Out.Flush()
}

// predictFromHome opens the home itself, so that commands and flags still
// complete when the configuration is broken.
func predictFromHome(kind string) []completion.Candidate {
	h, err := openHome()
	if err != nil {
		return nil
	}
	projects, err := project.Open(h)
	if err != nil {
		return nil
	}
	current, _ := projectFlag{}.resolve(projects)
	return completion.FromHome(h, projects, current)(kind)
}
