package handover

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/testhome"
)

func TestAHandOverNeverPassesHalfTheWindow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var lines []string
		for n := range rapid.IntRange(1, 40).Draw(t, "commands") {
			unit := rapid.SampledFrom([]string{"line of output\n", "é", "`"}).Draw(t, "unit")
			lines = append(lines, fmt.Sprintf("make step%d => %d %s", n, n%2, strings.Repeat(unit, rapid.SampledFrom([]int{0, 3, 4000}).Draw(t, "size"))))
		}
		s := &source{id: "s", project: project.Project{Name: "api"}, title: "Deploying", records: testhome.Commands("s", "/srv/api", time.Now(), lines...)}
		req := Request{Window: rapid.IntRange(MinWindow, 60_000).Draw(t, "window"), MaxBytes: rapid.SampledFrom([]int{0, 9000}).Draw(t, "bytes")}
		o := s.compose(req)
		text := o.Markdown()
		if session.Tokens(text) > req.Window/2 || req.MaxBytes > 0 && len(text) > req.MaxBytes {
			t.Fatalf("%d tokens, %d bytes", session.Tokens(text), len(text))
		}
		whole := s.compose(Request{Window: 1 << 30}).Markdown()
		if req.MaxBytes == 0 && session.Tokens(whole) <= req.Window/2 && text != whole {
			t.Fatalf("compacted though it fitted")
		}
		if last := fmt.Sprintf("$ make step%d\n", len(lines)-1); req.Window >= 2000 && !strings.Contains(text, last) {
			t.Fatalf("the latest command is not verbatim:\n%s", text)
		}
	})
}

func TestClearCutsAConversationThatGoesOn(t *testing.T) {
	user := testhome.New(t)
	h, root := user.Home(), user.Repo("api")
	projects := testhome.Must(project.Open(h))
	req := Request{Project: projects.At(root)}
	say := func(id session.ID, text string, at time.Time) {
		turn := testhome.Commands(id, root, at, text)
		turn[0].Kind, turn[0].Author, turn[0].DurationMS = session.KindPrompt, "claude", 0
		user.Open(turn)
	}
	say("chat", "why does the deploy hang?", time.Now().Add(-time.Minute))
	say("skewed", "from a clock that runs ahead", time.Now().Add(time.Hour))
	testhome.Must(Clear(h, projects, req.Project))
	if _, err := Make(h, projects, req); !errors.Is(err, ErrCleared) {
		t.Fatalf("after clear: err = %v", err)
	}
	say("chat", "now write the changelog", time.Now())
	if text := testhome.Must(Make(h, projects, req)).Markdown(); !strings.Contains(text, "changelog") || strings.Contains(text, "deploy") {
		t.Errorf("after clear:\n%s", text)
	}
	req.Session = "chat"
	if text := testhome.Must(Make(h, projects, req)).Markdown(); !strings.Contains(text, "deploy hang") {
		t.Errorf("by its ID:\n%s", text)
	}
}
