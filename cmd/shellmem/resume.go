package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"syscall"

	"shellmem/internal/assistant"
	"shellmem/internal/assistant/instructions"
	"shellmem/internal/brief"
	"shellmem/internal/handover"
	"shellmem/internal/home"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/ui"
)

// handOverFlags is embedded by the commands that make a hand-over.
type handOverFlags struct {
	ID          string `arg:"" optional:"" help:"The session (default: this project's latest)." predictor:"session"`
	projectFlag `embed:""`
	Window      int `help:"The reader's context window; a hand-over takes at most half." default:"32000" placeholder:"TOKENS"`
}

func (f handOverFlags) request(projects *project.Registry) (handover.Request, error) {
	if f.Window < handover.MinWindow {
		return handover.Request{}, usageError{fmt.Errorf("--window must be at least %d tokens", handover.MinWindow)}
	}
	p, err := f.resolve(projects)
	return handover.Request{Project: p, Session: f.ID, Anywhere: f.Project == "", Window: f.Window}, err
}

func noHandOver(err error) bool {
	return errors.Is(err, handover.ErrNothing) || errors.Is(err, handover.ErrCleared)
}

const findSessions = "'shellmem session list --all' shows the sessions that you can name"

type resumeCmd struct {
	handOverFlags `embed:""`
	With          string `help:"Start this assistant on it: kiro, claude, codex or gemini." placeholder:"CLIENT"`
}

func (*resumeCmd) Help() string {
	return `Prints a shell's or an assistant's session as Markdown. Once it would fill half the window, its older part is summarized and only the recent part stays verbatim.

Examples:
  shellmem resume --with claude
  shellmem resume 3f2a1c --window 8000 | pbcopy`
}

func (c *resumeCmd) Run(console *ui.Console, h *home.Home, projects *project.Registry) error {
	req, err := c.request(projects)
	if err != nil {
		return err
	}
	var client assistant.Client
	if c.With != "" {
		if client, err = assistant.Find(c.With); err != nil {
			return usageError{err}
		}
		req.MaxBytes = assistant.MaxHandOver
	}
	o, err := handover.Make(h, projects, req)
	switch {
	case noHandOver(err):
		if console.Noticef("%v\n%s", err, findSessions); client != "" {
			return become(client, []string{client.Program()})
		}
	case err != nil:
		return withIDHint(err)
	case client != "":
		return become(client, client.HandOver(o.Markdown()))
	default:
		console.Page(o.Markdown())
	}
	return nil
}

// become replaces this process, so that the assistant has the terminal and its signals to itself.
func become(client assistant.Client, argv []string) error {
	path, err := exec.LookPath(argv[0])
	if err != nil {
		return fmt.Errorf("%s is not on PATH as %q\ninstall it, or leave out --with and paste the hand-over", client.Title(), argv[0])
	}
	return syscall.Exec(path, argv, os.Environ())
}

type compactCmd struct {
	handOverFlags `embed:""`
}

func (*compactCmd) Help() string {
	return `From now on 'resume' gives all but the last few records of the session as a summary. The recording stays whole.

Examples:
  shellmem compact
  shellmem compact 3f2a1c`
}

func (c *compactCmd) Run(console *ui.Console, h *home.Home, projects *project.Registry) error {
	req, err := c.request(projects)
	if err != nil {
		return err
	}
	before, after, err := handover.Compact(h, projects, req)
	if noHandOver(err) {
		console.Noticef("%v\n%s", err, findSessions)
		return nil
	} else if err != nil {
		return withIDHint(err)
	}
	console.Printf("Compacted session %s: %s summarized, %d verbatim.\nThe hand-over went from about %d tokens to %d.\n",
		ui.Line(after.Session.Short(), 0), ui.Count(after.Summarized, "record"), after.Verbatim, session.Tokens(before.Markdown()), session.Tokens(after.Markdown()))
	return nil
}

type clearCmd struct {
	projectFlag `embed:""`
}

func (*clearCmd) Help() string {
	return `Ends this terminal's session and begins another, and makes this project's next 'resume' start from here. Nothing is deleted: the earlier session stays searchable, and the memory stays. To delete, use 'forget'.

Examples:
  shellmem clear`
}

func (c *clearCmd) Run(console *ui.Console, h *home.Home, projects *project.Registry) error {
	p, err := c.resolve(projects)
	if err != nil {
		return err
	}
	ended, err := handover.Clear(h, projects, p)
	if err != nil {
		return err
	}
	if ended != "" {
		console.Printf("Session %s has ended, and a new one has begun.\n", ended.Short())
	}
	console.Printf("The next resume in %s starts afresh. Earlier sessions stay searchable, and the memory stays.\n", ui.Line(p.Name, 0))
	return nil
}

type contextCmd struct {
	handOverFlags `embed:""`
	jsonFlag      `embed:""`
}

func (*contextCmd) Help() string {
	return `Estimates the tokens in each part of what an assistant is given, largest first. It is often one long output, which 'compact' turns into a line.

Examples:
  shellmem context
  shellmem context --window 200000 --json`
}

type contextRow struct {
	In string `json:"in"`
	brief.Part
}

func (c *contextCmd) Run(console *ui.Console, h *home.Home, projects *project.Registry) error {
	rows, err := c.rows(h, projects)
	if err != nil || c.JSON {
		return errors.Join(err, ui.JSONLines(console, rows...))
	}
	total, width := 0, cmp.Or(console.Width, 100)
	var table [][]string
	for _, row := range rows {
		total += row.Tokens
		table = append(table, []string{
			fmt.Sprintf("%*d", len(strconv.Itoa(rows[0].Tokens)), row.Tokens), console.Label(ui.Bar(row.Tokens, rows[0].Tokens, min(24, width/5))), console.Faint(row.In), row.Name,
		})
	}
	console.Printf("%s\n\n%s", console.Bold(fmt.Sprintf("About %d tokens, %d%% of a window of %d", total, (total*100+c.Window/2)/c.Window, c.Window)), aligned(table, console.Width))
	return nil
}

func (c *contextCmd) rows(h *home.Home, projects *project.Registry) ([]contextRow, error) {
	req, err1 := c.request(projects)
	asked, err2 := c.briefRequest(h, projects)
	if err := cmp.Or(err1, err2); err != nil {
		return nil, err
	}
	var rows []contextRow
	add := func(in string, parts ...brief.Part) {
		for _, part := range parts {
			rows = append(rows, contextRow{in, part})
		}
	}
	if o, err := handover.Make(h, projects, req); err == nil {
		add("hand-over", o.Parts()...)
	} else if !noHandOver(err) {
		return nil, withIDHint(err)
	}
	b, err := brief.Recall(h, projects, asked)
	if err != nil {
		return nil, err
	}
	add("briefing", b.Parts()...)
	if c.Project != "" {
		asked.Dir = asked.Project.Root
	}
	files, _ := instructions.Find(h, asked.Dir) // one that cannot be used fills nothing
	for _, f := range files {
		add("instructions", brief.Part{Name: ui.Line(h.Abbreviate(f.Path), 0), Tokens: session.Tokens(f.Text)})
	}
	slices.SortStableFunc(rows, func(a, b contextRow) int { return cmp.Compare(b.Tokens, a.Tokens) })
	return rows, nil
}
