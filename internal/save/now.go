package save

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"shellmem/internal/control"
	"shellmem/internal/home"
	"shellmem/internal/journal"
	"shellmem/internal/privacy"
	"shellmem/internal/project"
	"shellmem/internal/records"
	"shellmem/internal/session"
)

// Now saves all that has been recorded up to this moment, in every terminal,
// and returns when it is safe.
func Now(h *home.Home) (Result, error) {
	unanswered := control.Broadcast(h.JournalDir(), control.Request{Op: control.Flush})
	records.Flush(h) // this terminal may have no journal yet
	turn, err := Take(h)
	if err != nil {
		return Result{}, err
	}
	defer turn.Release()
	result, err := turn.Save()
	if unanswered != nil {
		result.Notices = append(result.Notices, unanswered.Error())
	}
	return result, err
}

// Message is someone's own account of a session.
type Message struct {
	Text   string
	Dir    string // tells the project
	Author session.Author
	// Session defaults to this terminal's. Outside one, the message is a session of its own.
	Session session.ID
}

// Note adds a message to its session's journal, for the next save.
func Note(h *home.Home, projects *project.Registry, m Message) error {
	if strings.TrimSpace(m.Text) == "" {
		return errors.New("the message is empty")
	} else if len(m.Text) > session.MaxCommand {
		return errors.New("the message is over the limit of 64 KiB")
	}
	id := cmp.Or(m.Session, records.Flush(h))
	r := session.Record{
		ID: session.NewID(), Session: cmp.Or(id, session.NewID()), Kind: session.KindMessage, State: session.Finished,
		Project: projects.Root(m.Dir), Cwd: m.Dir, Command: m.Text, Started: time.Now().UTC(),
		Host: h.Host, Author: cmp.Or(m.Author, session.User),
	}
	if c, ok := project.FindCheckout(m.Dir, h.UserDir); ok {
		if r.Context = (session.Context{session.GitBranch: c.Branch()}); c.Dir != c.Root {
			r.Context[session.GitWorktree] = c.Dir
		}
	}
	if !privacy.New(h).Apply(&r) {
		return errors.New("the message was not saved: record.ignore_dirs covers this folder")
	}
	j := journal.For(h.JournalDir(), r.Session)
	if err := j.Append(r); err != nil || id != "" {
		return err
	}
	return j.End()
}
