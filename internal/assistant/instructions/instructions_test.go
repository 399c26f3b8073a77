package instructions

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"shellmem/internal/assistant"
	"shellmem/internal/testhome"
)

func TestNothingIsGivenTwice(t *testing.T) {
	for _, c := range []struct {
		client assistant.Client
		setUp  string
		want   []string
	}{
		{assistant.Codex, "", []string{"style.md", "KIWI.md"}},
		{assistant.Claude, "", []string{"style.md", "KIWI.md"}},
		{assistant.Claude, "echo other > app/CLAUDE.md", []string{"style.md", "AGENTS.md", "KIWI.md"}},
		{assistant.Claude, "echo above > CLAUDE.md", []string{"style.md", "AGENTS.md", "KIWI.md"}},
		{assistant.Claude, "mkdir .claude; echo mine > .claude/CLAUDE.md", []string{"style.md", "KIWI.md"}},
		{assistant.Claude, "echo 'See @AGENTS.md' > app/CLAUDE.md", []string{"style.md", "KIWI.md"}},
		{assistant.Gemini, "", []string{"style.md", "AGENTS.md", "KIWI.md"}},
		{assistant.Gemini, "ln -s KIWI.md app/GEMINI.md", []string{"style.md", "AGENTS.md"}},
		{assistant.Gemini, `mkdir .gemini; echo '{"context":{"fileName":["AGENTS.md"]}} // mine' > .gemini/settings.json`, []string{"style.md", "KIWI.md"}},
		{assistant.Gemini, "cp app/AGENTS.md app/KIWI.md", []string{"style.md", "AGENTS.md"}},
		{assistant.Kiro, "mkdir -p .kiro/steering; echo Answer in Portuguese > .kiro/steering/default.md", []string{"KIWI.md"}},
	} {
		s := testhome.New(t)
		s.Write("app/.git/HEAD", "")
		s.Write(".config/shellmem/steering/style.md", "\uFEFFAnswer in Portuguese\r\n")
		s.Write("app/AGENTS.md", "Run make test\n")
		s.Write("app/KIWI.md", "Never push\n")
		s.Sh(c.setUp)
		files, err := Find(s.Home(), s.Path("app"))
		var got []string
		for _, f := range Missing(files, s.Home(), c.client, s.Path("app")) {
			got = append(got, filepath.Base(f.Path))
		}
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s after %q: %q, %v; want %q", c.client, c.setUp, got, err, c.want)
		}
	}
}

func TestARepositoryCannotNameAFileOutsideItself(t *testing.T) {
	s := testhome.New(t)
	s.Write("private", "not for a model")
	s.Write("app/.git/HEAD", "")
	s.Write("app/sub/AGENTS.md", "inner")
	s.Sh("ln -s ../private app/AGENTS.md")
	if files, err := Find(s.Home(), s.Path("app/sub")); len(files) != 1 || files[0].Text != "inner" || err == nil {
		t.Errorf("%v, %v", files, err)
	}
}

func TestMarkdownFitsAndNeverCutsAFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var files []File
		for i, size := range rapid.SliceOfN(rapid.IntRange(1, 3000), 1, 4).Draw(t, "sizes") {
			letter := string(rune('Ａ' + i))
			files = append(files, File{Path: "/p/" + letter + ".md", Text: "<" + strings.Repeat(letter, size) + ">"})
		}
		limit := rapid.IntRange(400, 9000).Draw(t, "limit")
		text := Markdown(files, limit)
		for _, f := range files {
			if len(text) > limit || !strings.Contains(text, f.Path) || strings.Contains(text, f.Text[:4]) && !strings.Contains(text, f.Text) {
				t.Fatalf("%d bytes for a limit of %d:\n%s", len(text), limit, text)
			}
		}
	})
}
