package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"shellmem/internal/assistant"
	"shellmem/internal/assistant/connect"
	"shellmem/internal/assistant/hook"
	"shellmem/internal/assistant/mcpserver"
	"shellmem/internal/detach"
	"shellmem/internal/home"
	"shellmem/internal/ui"
)

// pinnedFlags are the paths that connect writes into a client's configuration.
type pinnedFlags struct {
	DataHome   string `help:"Use this as XDG_DATA_HOME." placeholder:"DIR"`
	ConfigHome string `help:"Use this as XDG_CONFIG_HOME." placeholder:"DIR"`
}

// export puts the paths in the environment, where a background save finds them too.
func (f pinnedFlags) export() (err error) {
	for _, pair := range [][2]string{{"XDG_DATA_HOME", f.DataHome}, {"XDG_CONFIG_HOME", f.ConfigHome}} {
		if pair[1] != "" {
			err = errors.Join(err, os.Setenv(pair[0], pair[1]))
		}
	}
	return err
}

type mcpCmd struct {
	Client         string `enum:"kiro,claude,codex,gemini," default:"" placeholder:"NAME" help:"The assistant that is served. By default, the one that introduces itself."`
	connect.Access `embed:""`
	pinnedFlags    `embed:""`
}

func (*mcpCmd) Help() string {
	return `Speaks MCP on standard input and output, for the project of the current folder. 'shellmem connect' sets it up.

Example:

	shellmem mcp --read-only`
}

func (c *mcpCmd) Run(ctx context.Context) error {
	dir, err := os.Getwd()
	if err = errors.Join(err, c.export()); err != nil {
		return err
	}
	return mcpserver.Serve(ctx, mcpserver.Options{
		Getenv: os.Getenv, Dir: dir, Version: version,
		Client: assistant.Client(c.Client), ReadOnly: c.ReadOnly, AllProjects: c.AllProjects,
	})
}

type hookCmd struct {
	Client      string `arg:"" help:"kiro, claude, codex or gemini."`
	pinnedFlags `embed:""`
}

func (*hookCmd) Help() string {
	return `Reads one JSON event from standard input, and always exits 0. 'shellmem connect' sets it up.

Example:

	echo '{"hook_event_name":"agentSpawn"}' | shellmem hook kiro`
}

// isHook reports whether args are a client's call, as against a request for help.
func isHook(args []string) bool {
	return len(args) > 0 && args[0] == "hook" && !slices.Contains(args, "--help") && !slices.Contains(args, "-h")
}

// runHook stands apart from the other commands. A client takes any status but 0
// for an order to block or to go on, and waits for us at every event, so
// nothing may fail or hang and the rest of the grammar is not built.
func runHook(console *ui.Console, args []string) int {
	const patience = 2500 * time.Millisecond // Codex gives up after 3 s
	signal.Ignore(syscall.SIGPIPE)
	done := make(chan error)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("%v", cause)
			}
		}()
		var c hookCmd
		_, err := kong.Must(&c).Parse(args)
		if err == nil {
			err = c.Run(console)
		}
		done <- errors.Join(err, console.Out.Flush())
	}()
	select {
	case err := <-done:
		if err != nil {
			console.Noticef("hook: %v", err)
		}
	case <-time.After(patience):
		fmt.Fprintln(console.Err, "shellmem: hook: gave up waiting; run 'shellmem doctor'")
	}
	return 0
}

func (c *hookCmd) Run(console *ui.Console) error {
	client, err := assistant.Find(c.Client)
	if err = errors.Join(err, c.export()); err != nil {
		return err
	}
	if console.InTerminal {
		return errors.New("this command is for assistants to run\nset it up with 'shellmem connect'")
	}
	h, err := home.Open(os.Getenv)
	if err != nil {
		return err
	}
	answer, err := hook.Hook{Home: h, Client: client, Save: func() error { return detach.Save(os.Environ()) }}.Handle(console.In)
	console.Printf("%s", answer)
	return err
}
