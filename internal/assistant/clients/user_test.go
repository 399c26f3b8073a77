//go:build clients && linux

package clients

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"shellmem/internal/assistant"
	"shellmem/internal/testhome"
	"shellmem/internal/testterm"
)

// user has the three clients set up to talk to the model, and a project.
type user struct {
	*testhome.Scratch
	t       *testing.T
	model   *model
	project string
}

func newUser(t *testing.T) *user {
	node, err := exec.LookPath("node")
	if err != nil {
		t.Fatal(err)
	}
	u := &user{Scratch: testhome.New(t), t: t, model: newModel(t)}
	u.Install()
	t.Cleanup(func() {
		testterm.Eventually(t, "the last background save to stop writing", func() bool { return os.RemoveAll(u.Dir) == nil })
	})
	u.project = u.Repo("work/acme-vpn")
	u.Env = append(u.Env,
		"PATH="+u.Getenv("PATH")+":"+os.Getenv("CLIENTS")+":"+filepath.Dir(node), "SHELL=/bin/bash",
		"XDG_DATA_HOME="+u.Path("my data"), // Codex hides it from an MCP server, so it works only if pinned
		"ANTHROPIC_BASE_URL="+u.model.url, "ANTHROPIC_API_KEY=dummy", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "MOCK_KEY=dummy",
		"GOOGLE_GEMINI_BASE_URL="+u.model.url, "GEMINI_API_KEY=dummy", "GEMINI_CLI_TRUST_WORKSPACE=true")
	u.Write(".codex/config.toml", `model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
analytics = { enabled = false }
features = { plugins = false, apps = false }
model_providers.mock = { name = "mock", base_url = "`+u.model.url+`/v1", env_key = "MOCK_KEY", wire_api = "responses" }
`)
	u.Write(".gemini/settings.json", `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}
`)
	return u
}

// run runs a program in the project and returns all that it printed.
func (u *user) run(argv ...string) string {
	u.t.Helper()
	ctx, cancel := context.WithTimeout(u.t.Context(), 4*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "env", argv...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = u.project, u.Env, 5*time.Second
	out, err := cmd.CombinedOutput()
	if err != nil {
		u.t.Fatalf("%.200q: %v\n%s", argv, err, out)
	}
	return string(out)
}

// headless is the command for one prompt, with the approvals that a person would give by hand.
func headless(client assistant.Client, prompt string) []string {
	return map[assistant.Client][]string{
		assistant.Claude: {"claude", "-p", prompt, "--allowedTools", "Bash", "mcp__shellmem"},
		assistant.Codex:  {"codex", "exec", "--dangerously-bypass-hook-trust", "-s", "workspace-write", prompt},
		assistant.Gemini: {"gemini", "-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", prompt},
	}[client]
}

// chat runs one session and returns what the model was sent.
func (u *user) chat(client assistant.Client, prompt string, script []step, flags ...string) []string {
	u.t.Helper()
	requests := u.model.play(script...)
	out := u.run(append(headless(client, prompt), flags...)...)
	if len(requests()) < max(len(script), 1) {
		u.t.Fatalf("%s made %d requests for %d steps:\n%s", client, len(requests()), len(script), out)
	}
	return requests()
}
