package main

import (
	"os"
	"testing"

	"shellmem/internal/manual"
)

func TestCommandsPageIsCurrent(t *testing.T) {
	const page = "../../docs/commands.md"
	want := manual.Markdown(newParser("").Model.Node)
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(page); err != nil || string(got) != want {
		t.Errorf("%s is out of date (%v); run: go test ./cmd/shellmem -run CommandsPage -update", page, err)
	}
}
