// Package connect installs shellmem in an assistant's user-level configuration:
// the hooks, the MCP server and the skill.
//
// [Install] and [Remove] only plan, and fail if any file cannot be parsed, so
// a refusal changes nothing. [Plan.Apply] backs up each file and then writes.
// Only our own entries are touched; every other byte stays.
package connect

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"mvdan.cc/sh/v3/syntax"

	"shellmem/internal/assistant"
	"shellmem/internal/home"
	"shellmem/internal/textfile"
)

const (
	dataFlag = "--data-home"
	bom      = "\uFEFF"
)

// Access is what the user lets an assistant do.
type Access struct {
	ReadOnly    bool `json:"read_only" help:"Refuse the assistant's writes to the memory."`
	AllProjects bool `json:"all_projects" help:"Show the assistant the recordings of every project, not only of the one it runs in."`
}

// Flags spells the access as connect and mcp take it.
func (a Access) Flags() []string {
	var flags []string
	if a.ReadOnly {
		flags = append(flags, "--read-only")
	}
	if a.AllProjects {
		flags = append(flags, "--all-projects")
	}
	return flags
}

// commands is how a client runs us. Every path is spelt out, because clients
// strip or replace the environment of what they start.
type commands struct {
	binary string
	mcp    []string // the server's arguments
	hook   string   // a shell command
}

func pin(h *home.Home, client assistant.Client, binary string, access Access) (commands, error) {
	places := []string{dataFlag, filepath.Dir(h.DataDir), "--config-home", filepath.Dir(h.ConfigDir)}
	words := slices.Concat([]string{binary, "hook", string(client)}, places)
	for i, word := range words {
		var err error
		if words[i], err = syntax.Quote(word, syntax.LangPOSIX); err != nil {
			return commands{}, fmt.Errorf("%q cannot stand in a hook's command: %w", word, err)
		}
	}
	return commands{binary, slices.Concat([]string{"mcp", "--client", string(client)}, access.Flags(), places), strings.Join(words, " ")}, nil
}

// Change is one file before and after. Empty text means no file.
type Change struct {
	Path, Holds string
	Old, New    string
	Backup      string // set by Apply, if there was a file

	untouched bool // Old holds nothing of ours
}

// Diff shows the change.
func (c Change) Diff() string { return udiff.Unified(c.Path, c.Path, c.Old, c.New) }

// Plan is what connecting or disconnecting would do.
type Plan struct {
	Changes []Change // only the files that differ

	home     *home.Home
	client   assistant.Client
	receipt  *receipt
	removing bool
}

// Install plans a connection that runs the program at binary.
func Install(h *home.Home, client assistant.Client, binary string, access Access) (*Plan, error) {
	c, err := pin(h, client, binary, access)
	if err != nil {
		return nil, err
	}
	p := &Plan{home: h, client: client, receipt: readReceipt(h, client)}
	p.receipt.Access = access
	return p, p.fill(layout(h, client, c))
}

// Remove plans the reverse. A file that nobody has changed since gets its
// earlier bytes back; from any other, only our entries go.
func Remove(h *home.Home, client assistant.Client) (*Plan, error) {
	p := &Plan{home: h, client: client, receipt: readReceipt(h, client), removing: true}
	return p, p.fill(layout(h, client, commands{}))
}

func (p *Plan) fill(targets []target) error {
	for _, t := range targets {
		old, err := readFile(t.path)
		if err != nil {
			return err
		}
		text, marked := strings.CutPrefix(old, bom)
		without, err := t.drop(text)
		change := Change{Path: t.path, Holds: t.holds, Old: old, New: without, untouched: without == text}
		if !p.removing && err == nil {
			change.New, err = t.add(text)
		}
		if err != nil {
			return fmt.Errorf("%s: %w\nnothing was changed; mend that file and run the command again", t.path, err)
		}
		if marked && change.New != "" {
			change.New = bom + change.New
		}
		if original, ok := p.receipt.original(t.path, old); ok && p.removing {
			change.New = original
		}
		if change.New != old {
			p.Changes = append(p.Changes, change)
		}
	}
	return nil
}

// Apply carries the plan out.
func (p *Plan) Apply() error {
	backups := filepath.Join(p.home.Data("assistants"), "backups", string(p.client)+time.Now().Format("-20060102-150405.000"))
	for i := range p.Changes {
		c := &p.Changes[i]
		if c.Old != "" {
			c.Backup = filepath.Join(backups, filepath.Base(filepath.Dir(c.Path)), filepath.Base(c.Path))
		}
		p.receipt.noteFolders(c.Path)
		if err := c.write(); err != nil {
			return errors.Join(err, p.receipt.save())
		}
		p.receipt.note(*c)
	}
	if p.removing {
		return p.receipt.remove()
	}
	return p.receipt.save()
}

func (c *Change) write() error {
	if c.Backup != "" {
		if err := textfile.Write(c.Backup, []byte(c.Old)); err != nil {
			return err
		}
	}
	// A running Claude Code rewrites its own file all the time.
	if now, err := readFile(c.Path); err != nil {
		return err
	} else if now != c.Old {
		return fmt.Errorf("%s changed meanwhile\nrun the command again", c.Path)
	}
	if c.New != "" {
		return textfile.Write(c.Path, []byte(c.New))
	}
	if info, err := os.Lstat(c.Path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return textfile.Write(c.Path, nil) // the link is the user's
	}
	return os.Remove(c.Path)
}

// readFile returns the very bytes, which a backup and a restore need.
func readFile(path string) (string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(data), err
}
