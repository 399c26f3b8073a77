package connect

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"pgregory.net/rapid"

	"shellmem/internal/assistant"
	"shellmem/internal/testhome"
)

const binary = "/opt/my tools/shellmem"

func apply(t *testing.T) func(*Plan, error) *Plan {
	return func(p *Plan, err error) *Plan {
		t.Helper()
		if err == nil {
			err = p.Apply()
		}
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
}

// files returns everything in HOME but our own data.
func files(t *testing.T, s *testhome.Scratch) map[string]string {
	t.Helper()
	all := map[string]string{}
	err := fs.WalkDir(os.DirFS(s.Dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && !strings.HasPrefix(name, ".local/") {
			all[name] = s.Read(name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func lived(t *testing.T) *testhome.Scratch {
	s := testhome.New(t)
	s.Write(".claude/settings.json", "{\n\t\"zeta\": 1.50,\n\t\"hooks\": {\n\t\t\"Stop\": [\n\t\t\t{\"hooks\": [{\"type\": \"command\", \"command\": \"say done && shellmem hook claude\"}]}\n\t\t]\n\t}\n}")
	s.Write(".claude.json", `{"numStartups":12345678901234567890,"mcpServers":{"db":{"command":"db"}}}`)
	s.Write(".codex/config.toml", "# mine\r\nmodel = \"m\"\r\nnote = '''\r\n[mcp_servers.shellmem]\r\n'''\r\n\r\n[mcp_servers.db] # theirs\r\ncommand = \"db\"\r\n")
	s.Write(".gemini/settings.json", bom+"// top\r\n{\r\n    \"theme\": \"dark\" // why\r\n}\r\n")
	s.Write(".kiro/settings/cli.json", `{"chat.defaultAgent": "sre"}`)
	s.Write(".kiro/agents/sre.json", "{\n  \"name\": \"sre\",\n  \"tools\": [\"*\"],\n}\n")
	return s
}

func TestConnectIsIdempotentAndRemoveRestoresEveryByte(t *testing.T) {
	for _, client := range assistant.All() {
		for name, s := range map[string]*testhome.Scratch{"new": testhome.New(t), "lived": lived(t), "no receipt": lived(t)} {
			t.Run(string(client)+"/"+name, func(t *testing.T) {
				h, before := s.Home(), files(t, s)
				for _, c := range apply(t)(Install(h, client, "/old/shellmem", Access{ReadOnly: true})).Changes {
					if backup, _ := os.ReadFile(c.Backup); string(backup) != c.Old {
						t.Errorf("backup of %s = %q", c.Path, backup)
					}
				}
				apply(t)(Install(h, client, binary, Access{}))
				for name, text := range files(t, s) {
					if strings.Contains(text, "/old/") || strings.Contains(text, "--read-only") {
						t.Errorf("%s keeps the first connection:\n%s", name, text)
					}
				}
				if again := apply(t)(Install(h, client, binary, Access{})); len(again.Changes) > 0 {
					t.Errorf("a second connect changes:\n%s", again.Changes[0].Diff())
				}
				if name == "no receipt" {
					if err := os.RemoveAll(h.DataDir); err != nil {
						t.Fatal(err)
					}
				}
				apply(t)(Remove(h, client))
				after := files(t, s)
				if _, err := os.Stat(client.Dir(h)); name == "new" && err == nil {
					t.Errorf("%s is left behind", client.Dir(h))
				}
				if name == "no receipt" { // only a receipt can tell that these were not there before
					maps.DeleteFunc(after, func(_, text string) bool { return text == "{}\n" })
				}
				if !maps.Equal(before, after) {
					t.Errorf("before: %q\nafter:  %q", before, after)
				}
			})
		}
	}
}

func TestRemoveKeepsLaterEdits(t *testing.T) {
	s := lived(t)
	want := strings.Replace(s.Read(".gemini/settings.json"), "dark", "light", 1)
	apply(t)(Install(s.Home(), assistant.Gemini, binary, Access{}))
	s.Write(".gemini/settings.json", strings.Replace(s.Read(".gemini/settings.json"), "dark", "light", 1))
	apply(t)(Install(s.Home(), assistant.Gemini, binary, Access{AllProjects: true}))
	apply(t)(Remove(s.Home(), assistant.Gemini))
	if got := s.Read(".gemini/settings.json"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFilesOfTheUsersThatBearOurNameComeBack(t *testing.T) {
	s := testhome.New(t)
	s.Write(".kiro/skills/shellmem/SKILL.md", "my own skill\n")
	s.Write(".kiro/agents/shellmem.json", `{"name": "shellmem", "prompt": "mine"}`)
	before := files(t, s)
	apply(t)(Remove(s.Home(), assistant.Kiro))
	apply(t)(Install(s.Home(), assistant.Kiro, binary, Access{}))
	if apply(t)(Remove(s.Home(), assistant.Kiro)); !maps.Equal(files(t, s), before) {
		t.Errorf("%q", files(t, s))
	}
}

func TestConnectAdoptsWhatTheUserSetUpByHand(t *testing.T) {
	s := testhome.New(t)
	s.Write(".codex/hooks.json", `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"~/bin/shellmem hook codex"}]}]}}`)
	s.Write(".codex/config.toml", "[mcp_servers.shellmem]\nargs = [\n  \"mcp\",\n]\nenabled = true # mine\ncommand = \"shellmem\"\n\n[tui]\nx = 1\n")
	apply(t)(Install(s.Home(), assistant.Codex, binary, Access{}))
	if hooks := s.Read(".codex/hooks.json"); strings.Count(hooks, "hook codex") != 6 || strings.Contains(hooks, "~/bin") {
		t.Errorf("want one hook for each of 6 events:\n%s", hooks)
	}
	config := s.Read(".codex/config.toml")
	if server, err := readCodexServer(config); err != nil || server.Command != binary || !strings.HasSuffix(config, "enabled = true # mine\n\n[tui]\nx = 1\n") {
		t.Errorf("%v\n%s", err, config)
	}
}

func TestAFileThatCannotBeUnderstoodIsRefused(t *testing.T) {
	for _, c := range []struct{ client, file, text, want string }{
		{"claude", ".claude.json", `{"a": }`, "line 1"},
		{"claude", ".claude/settings.json", `{"hooks": []}`, `"hooks" should begin with '{'`},
		{"gemini", ".gemini/settings.json", `[]`, "the top level"},
		{"codex", ".codex/config.toml", "a = 1\nb = \n", "line 2"},
		{"codex", ".codex/config.toml", "mcp_servers = { db = { command = 'db' } }\n", "inline"},
	} {
		s := testhome.New(t)
		path := s.Write(c.file, c.text)
		if _, err := Install(s.Home(), assistant.Client(c.client), binary, Access{}); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: err = %v, want %q", c.text, err, c.want)
		}
	}
}

func TestALinkedFileStaysLinked(t *testing.T) {
	s := testhome.New(t)
	target := s.Write("dotfiles/claude.json", "{}\n")
	if err := os.Symlink(target, s.Path(".claude.json")); err != nil {
		t.Fatal(err)
	}
	apply(t)(Install(s.Home(), assistant.Claude, binary, Access{}))
	if to, _ := filepath.EvalSymlinks(s.Path(".claude.json")); to != target || !strings.Contains(s.Read("dotfiles/claude.json"), binary) {
		t.Errorf("the link leads to %s", to)
	}
}

func TestDetectFindsWhatIsWrong(t *testing.T) {
	s := testhome.New(t)
	s.Write(".gemini/settings.json", `{"hooksConfig": {"enabled": false}}`)
	for _, client := range assistant.All()[1:] {
		apply(t)(Install(s.Home(), client, binary, Access{ReadOnly: true}))
	}
	all := Detect(s.Home(), binary)
	for i, want := range []string{"not found", "connected --read-only", "not approved", "switched off"} {
		if !strings.Contains(all[i].Summary(), want) {
			t.Errorf("%s: %q, want %q", all[i].Client, all[i].Summary(), want)
		}
	}
	s.Write(".codex/config.toml", s.Read(".codex/config.toml")+"[hooks.state.'/h/hooks.json:session_start:0:0']\ntrusted_hash = 'x'\n")
	if approved := Detect(s.Home(), binary)[2]; approved.Problem != "" {
		t.Errorf("after approval: %+v", approved)
	}
	if moved := Detect(s.Home(), "/new/shellmem")[1]; moved.Fix != "run 'shellmem connect claude --read-only'" {
		t.Errorf("after the binary moved: %+v", moved)
	}
}

func meaning(text string) (value map[string]any, err error) {
	plain, err := hujson.Standardize([]byte(text))
	if err == nil {
		err = json.Unmarshal(plain, &value)
	}
	return value, err
}

func TestJSONEditsKeepMeaningAndCommentsInAnyLayout(t *testing.T) {
	server := serverFile("", commands{binary: binary, mcp: []string{"mcp"}})
	rapid.Check(t, func(t *rapid.T) {
		var b strings.Builder
		for token := range strings.FieldsSeq(`{ "a" : [ 1 ] , "mcpServers" : { "db" : { } ? } ? }`) {
			if token == "?" {
				token = rapid.SampledFrom([]string{"", ","}).Draw(t, "comma")
			}
			b.WriteString(token + rapid.SampledFrom([]string{"", " ", "\n", "\r\n\t", " // note\n", "\n  /* note */ ", "\n\n  "}).Draw(t, "space"))
		}
		added, err1 := server.add(b.String())
		dropped, err2 := server.drop(added)
		before, _ := meaning(b.String())
		after, err3 := meaning(dropped)
		if err1 != nil || err2 != nil || err3 != nil || !strings.Contains(added, binary) || !reflect.DeepEqual(before, after) ||
			strings.Count(dropped, "note") != strings.Count(b.String(), "note") {
			t.Fatalf("%v %v %v\n%s\n%s\n%s", err1, err2, err3, &b, added, dropped)
		}
	})
}

func FuzzEdits(f *testing.F) {
	f.Add("{\"hooks\": {\"Stop\": [1, {\"hooks\": []}]}} // end\n")
	f.Add("[mcp_servers]\nshellmem = { command = 'x' }\n")
	c := commands{binary: binary, mcp: []string{"mcp"}, hook: "shellmem hook gemini"}
	h := testhome.New(f).Home()
	targets := []target{layout(h, assistant.Gemini, c)[0], layout(h, assistant.Codex, c)[1]}
	f.Fuzz(func(t *testing.T, text string) {
		for _, target := range targets {
			once, err := target.add(text)
			if err != nil {
				continue
			}
			if twice, err := target.add(once); err != nil || twice != once {
				t.Errorf("%v\n%s\n%s", err, once, twice)
			}
		}
	})
}
