// Package hook follows an assistant's session, one event and one process at a time.
//
// It briefs the assistant, records the conversation and its shell commands in
// the journal, offers known fixes, and starts the save. Events may be repeated,
// late or missing. It never tells a client to stop or refuse anything.
package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"shellmem/internal/assistant"
	"shellmem/internal/assistant/active"
	"shellmem/internal/home"
	"shellmem/internal/journal"
	"shellmem/internal/project"
	"shellmem/internal/save"
	"shellmem/internal/session"
)

// saveEvery bounds what waits in the journal of a session that is never ended.
const saveEvery = 10 * time.Minute

// Hook answers one client.
type Hook struct {
	Home   *home.Home
	Client assistant.Client
	// Save starts a background save and returns at once.
	Save func() error
}

// call is one event being handled.
type call struct {
	Hook
	event    *event
	state    *state
	projects *project.Registry
}

// Handle reads one event and returns what to print, in the client's own form.
// The answer may be worth printing even with an error.
func (h Hook) Handle(in io.Reader) (answer string, err error) {
	e, err := readEvent(in)
	// This is also how the assistant that summarizes for a save is kept from starting another.
	if err != nil || h.Home.Getenv("SHELLMEM_MODE") == "off" {
		return "", err
	}
	if !filepath.IsAbs(e.Cwd) {
		if e.Cwd, err = os.Getwd(); err != nil {
			return "", err
		}
	}
	c := call{Hook: h, event: e}
	if c.projects, err = project.Open(h.Home); err != nil {
		return "", err
	}
	// Kiro's ancestor names no session, so there the folder stands for one.
	key := digest(string(h.Client), cmp.Or(e.Session, e.Cwd))
	if c.state, err = openState(filepath.Join(stateDir(h.Home), string(key)), stateWait); err != nil {
		if e.moment() != started {
			return "", err
		}
		c.state = &state{}
		text, failed := c.briefing() // a full disk is no reason to start from zero
		return c.answer(text), errors.Join(err, failed)
	}
	if c.state.ID == "" || e.Session == "" && e.moment() == started && c.state.Last != "" {
		err = c.begin(key)
	}
	if e.moment() == ended {
		defer c.state.discard()
		return "", errors.Join(active.End(h.Home, h.Client, c.state.Root, c.state.ID), c.end())
	}
	if e.Mode != "" {
		c.state.Planning = e.Mode == "plan"
	}
	text, failed := c.dispatch()
	return c.answer(text), errors.Join(err, failed, active.Set(h.Home, h.Client, c.state.Root, c.state.Session), c.state.close())
}

// begin opens a session. One that the client names gets the same ID when resumed.
func (c *call) begin(id session.ID) (err error) {
	if c.event.Session == "" {
		if id = session.NewID(); c.state.ID != "" {
			err = c.end()
		}
	}
	c.state.ID, c.state.Root, c.state.Saved, c.state.Last = id, c.projects.Root(c.event.Cwd), time.Now(), ""
	return err
}

func (c *call) dispatch() (context string, err error) {
	e := c.event
	switch e.moment() {
	case started:
		if e.Name != c.state.Start && time.Since(c.state.StartAt) < echoWithin {
			return "", nil
		}
		c.state.Start, c.state.StartAt = e.Name, time.Now()
		sweep(c.Home)
		// Gemini runs the hook after /clear, and then loses its answer.
		c.state.OwesBriefing = c.Client == assistant.Gemini && e.Source == "clear"
		if context, err = c.briefing(); save.Pending(c.Home) { // such as a session whose end never came
			err = errors.Join(err, c.Save())
		}
		return context, err
	case compacting:
		c.state.OwesBriefing = true
	case prompted:
		context, err = c.owed()
		return context, errors.Join(err, c.recordPrompt())
	case callingUs:
		c.state.Planning = e.Mode == "plan" || c.Client == assistant.Codex && codexPlanning(e.Transcript)
	case ranTool:
		if e.ranShell() {
			return c.recordCommand()
		}
	case replied:
		err = c.recordReply()
		// Any turn may be Kiro's last: its 2.x engine has no end event.
		if c.state.LastAt.After(c.state.Saved) && (c.Client == assistant.Kiro || time.Since(c.state.Saved) > saveEvery) {
			c.state.Saved = time.Now()
			err = errors.Join(err, c.Save())
		}
	}
	return "", err
}

func (c *call) journal() journal.Journal { return journal.For(c.Home.JournalDir(), c.state.ID) }

// end saves the session. One that recorded nothing, or is saved already, has no journal.
func (c *call) end() error {
	if _, err := os.Stat(c.journal().Path); err != nil {
		return nil
	}
	return errors.Join(c.journal().End(), c.Save())
}

func (c *call) answer(context string) string {
	if context == "" {
		return ""
	}
	if context = assistant.Enclose(context); c.Client == assistant.Kiro {
		return context + "\n"
	}
	var reply struct {
		Output struct {
			Event   string `json:"hookEventName"`
			Context string `json:"additionalContext"`
		} `json:"hookSpecificOutput"`
	}
	reply.Output.Event, reply.Output.Context = c.event.Name, context
	data, _ := json.Marshal(reply) // strings always encode
	return string(data) + "\n"
}
