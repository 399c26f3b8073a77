package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"shellmem/internal/about"
	"shellmem/internal/assistant/instructions"
	"shellmem/internal/brief"
	"shellmem/internal/handover"
	"shellmem/internal/markdown"
	"shellmem/internal/project"
	"shellmem/internal/records"
	"shellmem/internal/runbook"
	"shellmem/internal/search"
	"shellmem/internal/session"
	"shellmem/internal/ui"
)

func addRecordingTools(s server) {
	add(s, tool{"recall", "Where the user left off",
		"The briefing for this project: accounts in use, what was run, what failed or was ruled out, pending tasks, notes and references.", reads},
		(*call).recall)
	add(s, tool{"search", "Search the memory",
		"Ranked search of recorded commands and their output, conversations, notes, the archive and the user's documentation. " +
			"Takes words, a question, an id, an IP, a quoted phrase or a pasted error. Hits are short: pass one's id or FILE:LINE to output.", reads},
		(*call).search)
	add(s, tool{"about", "What was done about a topic",
		"One consolidated answer on a topic, host or ticket: known fixes, references, open tasks and a dated timeline, each with its source.", reads},
		(*call).about)
	add(s, tool{"output", "Read a command's output",
		"One item in full: a recorded command with its status and output, a conversation turn, or the passage of a note or document.", reads},
		(*call).output)
	add(s, tool{"known_fixes", "Known fixes for an error",
		"How the user fixed this error before. Give the error's text or a failed command's id; with neither, lists this project's runbook. It runs nothing.", reads},
		(*call).knownFixes)
	add(s, tool{"sessions", "List or read sessions",
		"Without an id, the latest shell and assistant sessions. With one, that session as a hand-over to continue from: older part summarized, recent part verbatim.", reads},
		(*call).sessions)
}

// reach is the project whose recordings may be read, or nil for all.
func (c *call) reach() *project.Project {
	if c.AllProjects {
		return nil
	}
	return &c.project
}

func (c *call) library() *records.Library { return records.Open(c.home, c.projects, c.reach()) }

func (c *call) query(text string) (search.Query, error) {
	q := search.Query{Text: text, Current: c.project.ID, Watcher: c.notes}
	if p := c.reach(); p != nil {
		q.RecordsOf = p.ID
	}
	if strings.TrimSpace(text) == "" {
		return q, errors.New("say what to look for")
	}
	return q, nil
}

// beyondReach explains a recording that was not found, without telling whether it exists.
func (c *call) beyondReach(err error) error {
	if !c.AllProjects && (errors.Is(err, records.ErrNoRecord) || errors.Is(err, records.ErrNoSession)) {
		return fmt.Errorf("%w\nonly this project's recordings can be read, unless the user connects with --all-projects", err)
	}
	return err
}

func count(asked, usual, most int) int { return min(cmp.Or(max(asked, 0), usual), most) }

type recallArgs struct {
	Instructions bool `json:"instructions,omitempty" jsonschema:"Return instead the user's instructions: steering files, AGENTS.md and KIWI.md."`
	Offset       int  `json:"offset,omitempty" jsonschema:"Where to go on from, in long instructions."`
}

func (c *call) recall(_ context.Context, args recallArgs) (string, error) {
	if args.Instructions {
		files, _ := instructions.Find(c.home, c.Dir) // an unusable file is left out
		if c.Client != "" {
			files = instructions.Missing(files, c.home, c.Client, c.Dir)
		}
		part, next, err := page(instructions.Markdown(files, math.MaxInt), args.Offset, maxResult)
		return cmp.Or(part+next, "There are no instructions beyond those that you have loaded."), err
	}
	b, err := brief.Recall(c.home, c.projects, brief.Request{Project: c.project, Dir: c.Dir})
	if err != nil {
		return "", err
	}
	return b.Markdown(), nil
}

type hitKind string

type searchArgs struct {
	Query  string  `json:"query" jsonschema:"What to look for."`
	Limit  int     `json:"limit,omitempty" jsonschema:"How many hits: 10 by default, 30 at most."`
	Kind   hitKind `json:"kind,omitempty" jsonschema:"Only hits of this kind; kb is the user's documentation."`
	Failed bool    `json:"failed,omitempty" jsonschema:"Only commands that failed."`
	Since  string  `json:"since,omitempty" jsonschema:"Only from this date or age on, such as 2026-03-01 or 7d."`
}

func (c *call) search(ctx context.Context, args searchArgs) (string, error) {
	q, err := c.query(args.Query)
	if err == nil && args.Since != "" {
		q.Since, err = search.ParseTime(args.Since, time.Now(), false)
	}
	if err != nil {
		return "", err
	}
	if q.Limit, q.Failed = count(args.Limit, 10, 30), args.Failed; args.Kind != "" {
		q.Kinds = []search.Kind{search.Kind(args.Kind)}
	}
	found, err := search.Find(ctx, c.home, c.projects, q)
	if err != nil {
		return "", err
	} else if len(found.Hits) == 0 {
		return nothing("Nothing matches.", found.Notices), nil
	}
	return quote(found.Render(search.Layout{Home: c.home})+strings.Join(found.Notices, "\n"), "ask for fewer hits"), nil
}

// nothing is an empty answer, with the notices that may explain it.
func nothing(text string, notices []string) string {
	if text += " Try fewer or other words."; len(notices) > 0 {
		text += "\n" + quote(strings.Join(notices, "\n"), "the rest are alike")
	}
	return text
}

type aboutArgs struct {
	Topic string `json:"topic" jsonschema:"A few words, a host or a ticket such as GLPI#123."`
}

func (c *call) about(ctx context.Context, args aboutArgs) (string, error) {
	q, err := c.query(args.Topic)
	if err != nil {
		return "", err
	}
	answer, err := about.Topic(ctx, c.home, c.projects, q)
	if err != nil {
		return "", err
	} else if len(answer.Lines) == 0 {
		return nothing("Nothing is known about that yet.", answer.Notices), nil
	}
	return quote(answer.Text(search.Layout{Home: c.home, Width: maxResult})+strings.Join(answer.Notices, "\n"), "narrow the topic, or use search"), nil
}

type outputArgs struct {
	ID     string `json:"id" jsonschema:"A record's id or its first characters, or FILE:LINE, as search gave it."`
	Offset int    `json:"offset,omitempty" jsonschema:"Where to go on from, in a long output."`
}

func (c *call) output(_ context.Context, args outputArgs) (string, error) {
	head, text, err := c.detail(strings.TrimSpace(args.ID))
	if err != nil {
		return "", err
	}
	part, next, err := page(ui.Clean(text), args.Offset, maxResult)
	return brief.QuotedNotice + "\n" + markdown.Code(ui.Line(head, 400)) + "\n\n" + markdown.Fence("text", part) + next, err
}

func (c *call) detail(id string) (head, text string, err error) {
	if strings.HasPrefix(id, "/") || strings.HasPrefix(id, "~/") {
		path, line := id, 1
		if i := strings.LastIndexByte(id, ':'); i > 0 {
			if n, err := strconv.Atoi(id[i+1:]); err == nil {
				path, line = id[:i], n
			}
		}
		text, err = search.Passage(c.home, path, line)
		return id, text, err
	}
	r, err := c.library().Record(id)
	if err != nil {
		return "", "", c.beyondReach(err)
	}
	head = fmt.Sprintf("%s by %s, %s, session %s, in %s", r.Kind, r.Author, r.Started.Local().Format(time.DateTime), r.Session.Short(), r.Cwd)
	if r.Kind != session.KindCommand {
		return head, r.Command, nil
	}
	status := records.Outcome(&r)
	if status == "" && r.Exit != nil {
		status = "exit 0"
	}
	head = cmp.Or(status, "status unknown") + ": " + head + " " + records.ContextChange(&r, &session.Record{})
	return head, "$ " + r.Command + "\n" + r.Output, nil
}

type fixArgs struct {
	Error string `json:"error,omitempty" jsonschema:"The error's text, whole or in a few words."`
	ID    string `json:"id,omitempty" jsonschema:"The id of a recorded command that failed."`
}

func (c *call) knownFixes(_ context.Context, args fixArgs) (string, error) {
	var (
		found runbook.Explanation
		err   error
	)
	switch {
	case args.Error != "":
		found, err = runbook.WhyText(c.home, c.library(), args.Error, nil)
	case args.ID != "":
		found, err = runbook.Why(c.home, c.library(), args.ID, nil)
	default:
		return c.runbook()
	}
	if err != nil {
		return "", c.beyondReach(err)
	} else if len(found.Matches) == 0 {
		return "No fix is known for this error. search may find it in old output or in the user's documentation.", nil
	}
	return quote(found.Text(ui.Styles{}, 0), "read a command with output"), nil
}

func (c *call) runbook() (string, error) {
	entries, err := runbook.List(c.home, &c.project)
	if err != nil || len(entries) == 0 {
		return "This project has no known fixes yet. Give an error's text to look in every project.", err
	}
	var texts []string
	for _, e := range entries {
		texts = append(texts, e.Text(ui.Styles{}, 0))
	}
	return quote(strings.Join(texts, "\n"), "give the error's text"), nil
}

type sessionsArgs struct {
	ID    string `json:"id,omitempty" jsonschema:"A session's id or its first characters."`
	Limit int    `json:"limit,omitempty" jsonschema:"How many to list: 10 by default, 50 at most."`
}

func (c *call) sessions(_ context.Context, args sessionsArgs) (string, error) {
	if args.ID != "" {
		over, err := handover.Make(c.home, c.projects, handover.Request{Project: c.project, Session: args.ID, Anywhere: c.AllProjects, MaxBytes: maxResult})
		if err != nil {
			return "", c.beyondReach(err)
		}
		return over.Markdown(), nil
	}
	found, err := c.library().Sessions(records.SessionQuery{Limit: count(args.Limit, 10, 50), Where: func(s *session.Summary) bool { return !s.Trivial() }})
	if err != nil || len(found) == 0 {
		return "No session has been recorded here yet.", err
	}
	var lines strings.Builder
	for _, s := range found {
		fmt.Fprintf(&lines, "%s · %s · %s · %s · %s · %s\n",
			s.Session.Short(), s.Ended.Local().Format("2006-01-02 15:04"), s.Name, s.Author, ui.Count(s.Commands, "command"), ui.Line(s.Title, 120))
	}
	return quote(lines.String(), "ask for fewer"), nil
}
