package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"shellmem/internal/about"
	"shellmem/internal/home"
	"shellmem/internal/project"
	"shellmem/internal/search"
	"shellmem/internal/session"
	"shellmem/internal/ui"
)

type searchCommands struct {
	Search  searchCmd  `cmd:"" help:"Find commands, output, notes and documentation."`
	About   aboutCmd   `cmd:"" help:"Put together all that is known about a topic."`
	KB      kbCmd      `cmd:"" name:"kb" help:"Make your own documentation searchable."`
	Reindex reindexCmd `cmd:"" help:"Build the search index again from the records and files."`
}

// queryFlags is embedded by the commands that search.
type queryFlags struct {
	Words      []string `arg:"" name:"query" optional:"" words:"" sep:"none" help:"Words, \"a phrase\", a pasted line or a question; - reads standard input."`
	scopeFlags `embed:""`
	Kind       []string          `help:"Only these kinds: command, conversation, memory, archive, kb." placeholder:"KIND"`
	Failed     bool              `help:"Only commands that failed."`
	Since      string            `help:"Only from this date (2026-03-31) or age (3d, 2w, 6mo) on." placeholder:"WHEN"`
	Until      string            `help:"Only up to this date or age." placeholder:"WHEN"`
	Host       string            `help:"Only what was recorded on this machine." placeholder:"NAME"`
	Author     string            `help:"Only what this assistant, or 'user', ran or said." placeholder:"NAME"`
	Context    map[string]string `help:"Only commands run in this context, such as aws_profile=acme-prod." placeholder:"KEY=VALUE"`
	jsonFlag   `embed:""`
}

func (f *queryFlags) query(console *ui.Console, projects *project.Registry) (search.Query, error) {
	// A search is over before a collection would pay for itself.
	debug.SetGCPercent(500)
	q := search.Query{Text: strings.Join(f.Words, " "), Failed: f.Failed, Host: f.Host, Author: session.Author(f.Author), Context: session.Context{}}
	if q.Text == "-" {
		text, err := io.ReadAll(io.LimitReader(console.In, session.MaxCommand))
		if err != nil {
			return q, err
		}
		q.Text = ui.Clean(string(text))
	}
	for key, value := range f.Context {
		q.Context[session.ContextKey(key)] = value
	}
	for _, name := range f.Kind {
		kind, err := search.ParseKind(name)
		if err != nil {
			return q, usageError{fmt.Errorf("--kind %s: %w", name, err)}
		}
		q.Kinds = append(q.Kinds, kind)
	}
	var err error
	if q.Since, err = timeFlag("since", f.Since, false); err != nil {
		return q, err
	}
	if q.Until, err = timeFlag("until", f.Until, true); err != nil {
		return q, err
	}
	if dir, err := os.Getwd(); err == nil {
		q.Current = projects.Resolve(dir).ID
	}
	only, err := f.allByDefault(projects)
	if only != nil {
		q.Project = only.ID
	}
	return q, err
}

func timeFlag(name, value string, end bool) (time.Time, error) {
	if value == "" {
		return time.Time{}, nil
	}
	t, err := search.ParseTime(value, time.Now(), end)
	if err != nil {
		return t, usageError{fmt.Errorf("--%s %s: %w", name, value, err)}
	}
	return t, nil
}

type searchCmd struct {
	queryFlags `embed:""`
	Limit      int `help:"Show at most this many hits." default:"20" placeholder:"N"`
}

func (*searchCmd) Help() string {
	return `Searches every project: commands and their output, open terminals, conversations, hot memory, the archive and knowledge bases. With filters and no words it lists the latest commands. Filters can also be written in the query, as project:NAME, kind:kb, is:failed, since:2w, host:NAME or aws_profile:acme-prod.

Examples:

  shellmem search AccessDenied aws_profile:acme-prod
  shellmem search '"state lock"' --failed --since 3mo
  shellmem search how did we rotate the vpn certificate`
}

func (c *searchCmd) Run(ctx context.Context, console *ui.Console, h *home.Home, projects *project.Registry) error {
	q, err := c.query(console, projects)
	if err != nil {
		return err
	} else if q.Limit = c.Limit; q.Limit < 1 {
		return usageError{errors.New("--limit must be at least 1")}
	}
	result, err := search.Find(ctx, h, projects, q)
	if err != nil {
		return err
	}
	for _, notice := range result.Notices {
		console.Noticef("%s", notice)
	}
	switch {
	case c.JSON:
		return ui.JSONLines(console, result.Hits...)
	case len(result.Hits) == 0:
		console.Noticef("nothing matches\n" + widenSearch)
	default:
		console.Page(result.Render(search.Layout{Home: h, Styles: console.Styles, Width: console.Width}))
	}
	return nil
}

type aboutCmd struct {
	queryFlags `embed:""`
}

func (*aboutCmd) Help() string {
	return `Shows known fixes, references, open tasks and a dated timeline from every project, each line with its source. With a model configured it adds a summary that cites those lines. Piped, it prints Markdown.

Examples:

  shellmem about vpn certificate
  shellmem about 'GLPI#123'`
}

func (c *aboutCmd) Run(ctx context.Context, console *ui.Console, h *home.Home, projects *project.Registry) error {
	q, err := c.query(console, projects)
	if err != nil {
		return err
	} else if strings.TrimSpace(q.Text) == "" {
		return usageError{errors.New("name a topic, as in 'shellmem about vpn'")}
	}
	answer, err := about.Topic(ctx, h, projects, q)
	if err != nil {
		return err
	}
	for _, notice := range answer.Notices {
		console.Noticef("%s", notice)
	}
	switch {
	case c.JSON:
		return ui.JSONLines(console, slices.Concat(answer.Lines, answer.Summary)...)
	case len(answer.Lines) == 0:
		console.Noticef("nothing is known about that yet\n" + widenSearch)
	case console.OutTerminal:
		console.Page(answer.Text(search.Layout{Home: h, Styles: console.Styles, Width: console.Width}))
	default:
		console.Printf("%s", answer.Markdown(h))
	}
	return nil
}

const widenSearch = "try fewer words or filters; 'shellmem import' adds your shell history, and 'shellmem kb add' your documentation"

type reindexCmd struct{}

func (*reindexCmd) Help() string {
	return `The index keeps itself up to date, so this is only for when search seems to miss something.

Example:

  shellmem reindex`
}

func (*reindexCmd) Run(ctx context.Context, console *ui.Console, h *home.Home) error {
	if err := search.Reindex(ctx, h); err != nil {
		return err
	}
	console.Printf("The search index was built again.\n")
	return nil
}
