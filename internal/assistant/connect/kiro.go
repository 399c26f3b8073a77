package connect

import (
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shellmem/internal/assistant"
	"shellmem/internal/home"
	"shellmem/internal/textfile"
)

var (
	//go:embed files/steering.md
	kiroSteering string
	//go:embed files/kiro-agent.json
	kiroAgent string
)

// kiroLayout covers both of Kiro's engines: 2.x runs the hooks of an agent, V3
// those of the hooks folder.
func kiroLayout(h *home.Home, c commands) []target {
	dir := assistant.Kiro.Dir(h)
	ours := agentHooks(filepath.Join(dir, "agents", serverName+".json"), c)
	bare := strings.ReplaceAll(kiroAgent, "~/.kiro", h.Abbreviate(dir))
	swap := func(from, to string) edit {
		return func(text string) (string, error) {
			if text == from {
				text = to
			}
			return text, nil
		}
	}
	// An agent that the user has made their own outlives the connection.
	ours.add, ours.drop = swap("", bare).then(ours.add), ours.drop.then(swap(bare, ""))
	targets := []target{
		ours,
		{filepath.Join(dir, "hooks", serverName+".json"), "hooks (V3 engine)", constant("").then(v3Hooks(c)), dropIf(" hook kiro")},
		serverFile(filepath.Join(dir, "settings", "mcp.json"), c),
		ownFile(filepath.Join(dir, "steering", serverName+".md"), "steering", kiroSteering),
	}
	// Someone with a default agent of their own would never start ours. Any
	// other agent is ours to keep current only if it already runs the hook.
	chosen := chosenAgent(h) + ".json"
	agents, _ := os.ReadDir(filepath.Dir(ours.path))
	for _, agent := range agents {
		path := filepath.Join(dir, "agents", agent.Name())
		if path == ours.path || filepath.Ext(path) != ".json" {
			continue
		}
		if text, _ := os.ReadFile(path); agent.Name() == chosen || strings.Contains(string(text), " hook kiro") {
			targets = slices.Insert(targets, 1, agentHooks(path, c))
		}
	}
	return targets
}

func agentHooks(path string, c commands) target {
	type hook struct {
		Matcher string `json:"matcher,omitempty"`
		Command string `json:"command"`
	}
	events := []event{{name: "agentSpawn"}, {name: "userPromptSubmit"}, {"postToolUse", "execute_bash"}, {name: "stop"}}
	return target{
		path, "agent hooks (2.x engine)",
		editJSON(func(top node) {
			for _, e := range events {
				list := top.ensure("hooks", '{').ensure(e.name, '[')
				if i := findOurs(list, assistant.Kiro); i >= 0 {
					list.object(i).set("command", c.hook)
				} else {
					list.add("", hook{e.matcher, c.hook})
				}
			}
		}),
		editJSON(func(top node) { eachEvent(top, events, func(list node) { dropOurs(list, assistant.Kiro) }) }),
	}
}

func v3Hooks(c commands) edit {
	type action struct {
		Type    string `json:"type"`
		Command string `json:"command"`
	}
	type hook struct {
		Name    string `json:"name"`
		Trigger string `json:"trigger"`
		Matcher string `json:"matcher,omitempty"`
		Action  action `json:"action"`
		Timeout int    `json:"timeout"`
	}
	return editJSON(func(top node) {
		top.set("version", "v1")
		for _, e := range []event{{name: "SessionStart"}, {name: "UserPromptSubmit"}, {"PostToolUse", "shell"}, {name: "Stop"}, {name: "SessionEnd"}} {
			top.ensure("hooks", '[').add("", hook{serverName + "-" + strings.ToLower(e.name), e.name, e.matcher, action{"command", c.hook}, 10})
		}
	})
}

// chosenAgent is the agent that kiro-cli starts by itself, if the user chose one.
func chosenAgent(h *home.Home) (name string) {
	dir := assistant.Kiro.Dir(h)
	settings, _ := textfile.Read(filepath.Join(dir, "settings", "cli.json"))
	_, _ = editJSON(func(top node) { name = top.text("chat.defaultAgent") })(string(settings)) // unreadable means none
	return name
}
