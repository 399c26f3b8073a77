package connect

import (
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"shellmem/internal/assistant"
	"shellmem/internal/detach"
	"shellmem/internal/health"
	"shellmem/internal/home"
)

// Status is how one client stands.
type Status struct {
	Client    assistant.Client `json:"client"`
	Installed bool             `json:"installed"`
	Connected bool             `json:"connected"`
	Access
	Problem string `json:"problem,omitempty"`
	Fix     string `json:"fix,omitempty"`
}

// Detect describes every client, for the program at binary.
func Detect(h *home.Home, binary string) []Status {
	var all []Status
	for _, client := range assistant.All() {
		_, noProgram := exec.LookPath(client.Program())
		_, noDir := os.Stat(client.Dir(h))
		receipt := readReceipt(h, client)
		s := Status{Client: client, Installed: noProgram == nil || noDir == nil, Access: receipt.Access}
		removal, _ := Remove(h, client) // a broken file matters only once connected, and is reported then
		if s.Connected = receipt.found || len(removal.Changes) > 0; s.Connected {
			s.Problem, s.Fix = s.examine(h, binary)
		}
		all = append(all, s)
	}
	return all
}

func (s Status) examine(h *home.Home, binary string) (problem, fix string) {
	again := "run '" + strings.Join(append([]string{"shellmem connect", string(s.Client)}, s.Flags()...), " ") + "'"
	plan, err := Install(h, s.Client, binary, s.Access)
	if err != nil {
		problem, _, _ = strings.Cut(err.Error(), "\n")
		return problem, "mend that file, then " + again
	}
	var stale []string
	for _, c := range plan.Changes {
		stale = append(stale, h.Abbreviate(c.Path))
	}
	if len(stale) > 0 {
		return "missing or out of date: " + strings.Join(stale, ", "), again
	}
	return switchedOff(h, s.Client)
}

// switchedOff finds a setting of the client's that keeps our hooks from running.
func switchedOff(h *home.Home, client assistant.Client) (problem, fix string) {
	dir := client.Dir(h)
	if client == assistant.Codex && !codexApproved(dir) {
		return "its hooks are not approved yet", "start codex and approve the shellmem hooks"
	}
	is := func(n node, key string, kind hujson.Kind) bool {
		v := n.member(key)
		return v != nil && v.Value.Kind() == kind
	}
	settings, _ := readFile(dir + "/settings.json")
	_, _ = editJSON(func(top node) { // it has just been parsed
		if client == assistant.Claude && is(top, "disableAllHooks", 't') {
			problem, fix = "all its hooks are switched off", "remove disableAllHooks from "+h.Abbreviate(dir)+"/settings.json"
		} else if client == assistant.Gemini && is(top.get("hooksConfig", '{'), "enabled", 'f') {
			problem, fix = "all its hooks are switched off", "set hooksConfig.enabled to true in "+h.Abbreviate(dir)+"/settings.json"
		}
	})(strings.TrimPrefix(settings, bom))
	return problem, fix
}

// codexApproved reports whether Codex has noted trust in our start hook, which it names by position.
func codexApproved(dir string) (approved bool) {
	var config struct {
		Hooks struct{ State map[string]struct{} }
	}
	settings, _ := readFile(dir + "/config.toml")
	hooks, _ := readFile(dir + "/hooks.json")
	_ = toml.Unmarshal([]byte(strings.TrimPrefix(settings, bom)), &config) // both have just been parsed
	_, _ = editJSON(func(top node) {
		groups := top.get("hooks", '{').get("SessionStart", '[')
		for g := range groups.len() {
			position := fmt.Sprintf("hooks.json:session_start:%d:%d", g, findOurs(groups.object(g).get("hooks", '['), assistant.Codex))
			for key := range config.Hooks.State {
				approved = approved || strings.HasSuffix(key, position)
			}
		}
	})(strings.TrimPrefix(hooks, bom))
	return approved
}

// Summary says in a few words how the client stands.
func (s Status) Summary() string {
	switch {
	case s.Problem != "":
		return "connected, but " + s.Problem
	case s.Connected:
		return strings.Join(append([]string{"connected"}, s.Flags()...), " ")
	case s.Installed:
		return "found, not connected"
	}
	return "not found"
}

// Check reports on each client that is installed or connected.
func Check(h *home.Home) []health.Finding {
	binary, err := detach.Executable()
	if err != nil {
		return []health.Finding{{Check: "assistants", Detail: err.Error(), Fix: "reinstall shellmem"}}
	}
	var findings []health.Finding
	for _, s := range Detect(h, binary) {
		if s.Installed || s.Connected {
			findings = append(findings, health.Finding{Check: string(s.Client), Detail: s.Summary(), Fix: s.Fix})
		}
	}
	return findings
}
