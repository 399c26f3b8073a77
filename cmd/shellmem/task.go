package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"shellmem/internal/home"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/ui"
	"shellmem/memory"
)

type taskCmd struct {
	Add  taskAddCmd  `cmd:"" help:"Add a task."`
	Done taskDoneCmd `cmd:"" help:"Complete a task."`
	Edit taskEditCmd `cmd:"" help:"Reword a task or change its priority."`
	List taskListCmd `cmd:"" default:"withargs" help:"List the pending tasks."`
}

func (*taskCmd) Help() string {
	return `At the prompt, "# todo: …" adds a task and "# done: …" completes one.

  shellmem task add -p 1 "Renew the certificate"
  shellmem task done certificate`
}

// priorityFlag takes 1, 2 or 3.
type priorityFlag struct {
	Priority string `short:"p" placeholder:"1|2|3" suggest:"1,2,3" help:"1 is urgent, 2 important, 3 when possible."`
}

func (f priorityFlag) priority() (memory.Priority, error) {
	p := memory.ParsePriority(f.Priority)
	if p == 0 && f.Priority != "" {
		return 0, usageError{fmt.Errorf("--priority must be 1, 2 or 3, not %q", f.Priority)}
	}
	return p, nil
}

type taskAddCmd struct {
	Text         []string `arg:"" help:"What is to be done."`
	priorityFlag `embed:""`
	fileFlags    `embed:""`
}

func (*taskAddCmd) Help() string {
	return `The priority is 2 unless given.

  shellmem task add -p 1 "Fix SNS/SES [GLPI#456]"`
}

func (c *taskAddCmd) Run(console *ui.Console, h *home.Home, projects *project.Registry) error {
	priority, err1 := c.priority()
	p, err2 := c.file(projects)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	change, err := memory.Open(h, projects).AddTask(p, redacted(h, c.Text), priority, session.User)
	return printChange(console, change, err)
}

func withTaskHint(err error) error {
	return hint(err, memory.ErrNotFound, "run 'shellmem task list --all' to see the pending tasks")
}

type taskDoneCmd struct {
	Task       []string `arg:"" name:"id-or-words" predictor:"task" help:"The task's id, or a few of its words."`
	filesFlags `embed:""`
}

func (*taskDoneCmd) Help() string {
	return `Dates the task and moves it to the completed ones; the next save archives it.

  shellmem task done 3f2a
  shellmem task done renew certificate`
}

func (c *taskDoneCmd) Run(console *ui.Console, h *home.Home, projects *project.Registry) error {
	scope, err := c.scope(projects)
	if err != nil {
		return err
	}
	change, err := memory.Open(h, projects).CompleteMatching(scope, strings.Join(c.Task, " "))
	return printChange(console, change, withTaskHint(err))
}

type taskEditCmd struct {
	Task         string   `arg:"" name:"id" predictor:"task" help:"The task's id, or a word of it."`
	Text         []string `arg:"" optional:"" help:"Its new text."`
	priorityFlag `embed:""`
	filesFlags   `embed:""`
}

func (*taskEditCmd) Help() string {
	return `With neither text nor priority, opens the text in $EDITOR.

  shellmem task edit 3f2a -p 1
  shellmem task edit 3f2a "Renew both certificates"`
}

func (c *taskEditCmd) Run(console *ui.Console, h *home.Home, projects *project.Registry) error {
	priority, err1 := c.priority()
	scope, err2 := c.scope(projects)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	book := memory.Open(h, projects)
	task, err := book.Find(scope, c.Task, memory.KindTask)
	if err != nil {
		return withTaskHint(err)
	}
	if len(c.Text) == 0 && priority == 0 {
		text, err := editText(console, h, task.Text)
		if err != nil {
			return err
		} else if text == "" || text == task.Text {
			console.Noticef("nothing was changed")
			return nil
		}
		c.Text = []string{text}
	}
	change, err := book.Edit(task, memory.Revision{Text: redacted(h, c.Text), Priority: priority})
	return printChange(console, change, err)
}

type taskListCmd struct {
	filesFlags `embed:""`
	jsonFlag   `embed:""`
}

func (*taskListCmd) Help() string {
	return `Lists this project's tasks and the global ones, the most urgent first.

  shellmem task list --all`
}

func (c *taskListCmd) Run(console *ui.Console, h *home.Home, projects *project.Registry) error {
	scope, err := c.scope(projects)
	if err != nil {
		return err
	}
	tasks, err := memory.Open(h, projects).Tasks(scope)
	if c.JSON {
		return errors.Join(ui.JSONLines(console, tasks...), err)
	} else if len(tasks) == 0 && err == nil {
		console.Noticef("no task is pending%s\nadd one with 'shellmem task add TEXT', or type \"# todo: TEXT\" at the prompt", c.elsewhere())
	}
	now := time.Now()
	for _, task := range tasks {
		var about []string
		if scope == nil || task.Project != scope[0].Name {
			about = append(about, task.Project)
		}
		if days := task.IdleDays(now); days > 0 {
			about = append(about, "idle "+ui.Count(days, "day"))
		}
		console.Printf("%s\n", entryLine(console, task, about))
	}
	return err
}
