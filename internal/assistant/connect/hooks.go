package connect

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"shellmem/internal/assistant"
)

// event is one moment at which a client runs our hook.
type event struct{ name, matcher string }

// handler is a hook as Claude Code, Codex and Gemini write it.
type handler struct {
	Name    string `json:"name,omitempty"`
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

// isOurs recognises a hook that runs shellmem and nothing else, whether connect
// or the user wrote it.
func isOurs(command string, client assistant.Client) bool {
	words, err := shell.Fields(command, func(string) string { return "x" })
	return err == nil && len(words) >= 3 && words[1] == "hook" && words[2] == string(client) &&
		(strings.HasPrefix(filepath.Base(words[0]), "shellmem") || slices.Contains(words, dataFlag))
}

// findOurs returns the index in list of the first hook of ours, or -1.
func findOurs(list node, client assistant.Client) int {
	for i := range list.len() {
		if isOurs(list.object(i).text("command"), client) {
			return i
		}
	}
	return -1
}

func dropOurs(list node, client assistant.Client) {
	for i := findOurs(list, client); i >= 0; i = findOurs(list, client) {
		list.remove(i)
	}
}

// addGrouped installs hooks in the layout that Claude Code, Codex and Gemini
// share. Ours go last and then stay in place: Codex trusts hooks by position.
func addGrouped(top node, client assistant.Client, events []event, h handler) {
	type group struct {
		Matcher string    `json:"matcher,omitempty"`
		Hooks   []handler `json:"hooks"`
	}
	for _, e := range events {
		groups, found := top.ensure("hooks", '{').ensure(e.name, '['), false
		for g := range groups.len() {
			list := groups.object(g).get("hooks", '[')
			if i := findOurs(list, client); i >= 0 {
				list.object(i).set("command", h.Command)
				found = true
			}
		}
		if !found {
			groups.add("", group{Matcher: e.matcher, Hooks: []handler{h}})
		}
	}
}

func dropGrouped(top node, client assistant.Client, events []event) {
	eachEvent(top, events, func(groups node) {
		for g := groups.len() - 1; g >= 0; g-- {
			if list := groups.object(g).get("hooks", '['); list.len() > 0 {
				if dropOurs(list, client); list.len() == 0 {
					groups.remove(g)
				}
			}
		}
	})
}

// eachEvent runs change on each event's list, and removes the lists that it empties.
func eachEvent(top node, events []event, change func(list node)) {
	top.shrink("hooks", '{', func(hooks node) {
		for _, e := range events {
			hooks.shrink(e.name, '[', change)
		}
	})
}
