package main

import (
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/alecthomas/kong"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"shellmem/internal/manual"
	"shellmem/internal/testhome"
	"shellmem/internal/ui"
)

func TestCommandsPageIsCurrent(t *testing.T) {
	const page = "../../docs/commands.md"
	want := manual.Markdown(newParser(nil).Model.Node)
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(page); err != nil || string(got) != want {
		t.Errorf("%s is out of date (%v); run: go test ./cmd/shellmem -run CommandsPage -update", page, err)
	}
}

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	for _, command := range newParser(nil).Model.Leaves(true) {
		examples := 0
		for line := range strings.Lines(command.Detail) {
			if !strings.HasPrefix(line, " ") {
				continue
			}
			for node := range syntax.Preorder(testhome.Must(syntax.NewParser().Parse(strings.NewReader(line), ""))) {
				if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "shellmem" {
					examples++
					if _, err := parse(nil, testhome.Must(expand.Fields(nil, call.Args[1:]...))); err != nil {
						t.Errorf("%s: %v", line, err)
					}
				}
			}
		}
		if examples == 0 {
			t.Errorf("%s has no example", command.Path())
		}
	}
}

func TestHelpFitsANarrowTerminal(t *testing.T) {
	const width = 40
	root := newParser(nil).Model.Node
	for _, command := range slices.Concat([]*kong.Node{root}, root.Children, root.Leaves(true)) {
		for line := range strings.Lines(manual.Help(command, ui.Styles{}, width)) {
			line = strings.TrimSuffix(line, "\n")
			example := strings.Contains(command.Detail, strings.TrimSpace(line)) && strings.HasPrefix(line, " ")
			if !example && utf8.RuneCountInString(line) > width && len(strings.Fields(line)) > 1 {
				t.Errorf("%s: %q", command.Path(), line)
			}
		}
	}
}
