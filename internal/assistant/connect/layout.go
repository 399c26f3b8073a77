package connect

import (
	_ "embed"
	"os"
	"path/filepath"
	"strings"

	"shellmem/internal/assistant"
	"shellmem/internal/home"
)

const serverName = "shellmem"

//go:embed files/SKILL.md
var skill string

// edit maps a file's text to what it should be. Empty text means no file.
type edit func(text string) (string, error)

// target is one file of a client, and how we enter and leave it.
type target struct {
	path, holds string
	add, drop   edit
}

// layout lists the files that make up a connection.
func layout(h *home.Home, client assistant.Client, c commands) []target {
	dir := client.Dir(h)
	in := func(name string) string { return filepath.Join(dir, name) }
	hook := handler{Type: "command", Command: c.hook, Timeout: 10}
	// The hook before our own tools is how the server hears of plan mode.
	common := []event{
		{name: "SessionStart"}, {name: "UserPromptSubmit"}, {"PreToolUse", "mcp__" + serverName + "__.*"},
		{"PostToolUse", "Bash"}, {name: "Stop"}, {name: "SessionEnd"},
	}
	var targets []target
	switch client {
	case assistant.Claude:
		servers := in(".claude.json")
		if h.Getenv("CLAUDE_CONFIG_DIR") == "" {
			servers = filepath.Join(h.UserDir, ".claude.json")
		}
		common = append(common, event{"PostToolUseFailure", "Bash"})
		targets = []target{hookFile(in("settings.json"), client, common, hook), serverFile(servers, c)}
	case assistant.Codex:
		hook.Timeout = 3 // Codex warns of a longer one at the end of a session
		targets = []target{
			hookFile(in("hooks.json"), client, common, hook),
			{in("config.toml"), "MCP server", setCodexServer(codexServer{c.binary, c.mcp}), dropCodexServer},
		}
	case assistant.Gemini:
		hook.Name, hook.Timeout = serverName, 10_000 // milliseconds
		events := []event{
			{name: "SessionStart"}, {name: "BeforeAgent"}, {"AfterTool", "run_shell_command"}, {name: "AfterAgent"},
			{"PreCompress", "manual"}, {name: "SessionEnd"},
		}
		hooks, server := hookFile(in("settings.json"), client, events, hook), serverFile(in("settings.json"), c)
		targets = []target{{hooks.path, "hooks, MCP server", hooks.add.then(server.add), hooks.drop.then(server.drop)}}
	case assistant.Kiro:
		targets = kiroLayout(h, c)
	}
	return append(targets, ownFile(in("skills/"+serverName+"/SKILL.md"), "skill", skill))
}

func (e edit) then(next edit) edit {
	return func(text string) (string, error) {
		text, err := e(text)
		if err != nil {
			return "", err
		}
		return next(text)
	}
}

func constant(text string) edit { return func(string) (string, error) { return text, nil } }

// dropIf removes a whole file, if it holds a sign of being ours.
func dropIf(sign string) edit {
	return func(text string) (string, error) {
		if strings.Contains(text, sign) {
			return "", nil
		}
		return text, nil
	}
}

// ownFile is a Markdown file that holds nothing but what we write.
func ownFile(path, holds, text string) target {
	const sign = "<!-- Written by 'shellmem connect', which replaces any edit. -->"
	return target{path, holds, constant(text + "\n" + sign + "\n"), dropIf(sign)}
}

func hookFile(path string, client assistant.Client, events []event, h handler) target {
	return target{
		path, "hooks",
		editJSON(func(top node) { addGrouped(top, client, events, h) }),
		editJSON(func(top node) { dropGrouped(top, client, events) }),
	}
}

// serverFile sets only the command and arguments, so that what the user has
// added to the entry, such as trust or a timeout, stays.
func serverFile(path string, c commands) target {
	return target{
		path, "MCP server",
		editJSON(func(top node) {
			server := top.ensure("mcpServers", '{').ensure(serverName, '{')
			server.set("command", c.binary)
			server.set("args", c.mcp)
		}),
		editJSON(func(top node) {
			top.shrink("mcpServers", '{', func(servers node) { servers.remove(servers.index(serverName)) })
		}),
	}
}

// Leftovers lists what the user must undo themselves once a client is disconnected.
func Leftovers(h *home.Home, client assistant.Client) []string {
	if client == assistant.Kiro && chosenAgent(h) == serverName {
		return []string{"Kiro's default agent is still shellmem: change chat.defaultAgent with 'kiro-cli settings'."}
	}
	return nil
}

// Approvals lists what the user must still do in the client. Granting trust is
// their decision, so connect never writes it.
func Approvals(h *home.Home, client assistant.Client) []string {
	switch client {
	case assistant.Claude:
		return []string{
			"Start claude afresh and trust the folder if it asks: hooks wait for that.",
			`Approve each shellmem tool on first use, or allow them all: add "mcp__shellmem" under /permissions.`,
		}
	case assistant.Codex:
		return []string{"Start codex and approve the shellmem hooks when it asks (or under /hooks). Until then it skips them silently."}
	case assistant.Gemini:
		return []string{
			"Start gemini afresh and trust the folder if it asks: MCP servers are off in an untrusted one.",
			`Approve each shellmem tool on first use. For 'gemini -p', set "trust": true on mcpServers.shellmem in settings.json.`,
		}
	default:
		steps := []string{"Start kiro-cli afresh and approve each shellmem tool on first use."}
		if _, err := os.Stat(filepath.Join(client.Dir(h), "agents", chosenAgent(h)+".json")); err != nil {
			steps = append(steps, "On the 2.x engine hooks belong to an agent: run 'kiro-cli settings chat.defaultAgent shellmem' once, or start with 'kiro-cli chat --agent shellmem'.")
		}
		return steps
	}
}
