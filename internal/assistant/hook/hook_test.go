package hook

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"shellmem/internal/assistant"
	"shellmem/internal/assistant/active"
	"shellmem/internal/control"
	"shellmem/internal/journal"
	"shellmem/internal/project"
	"shellmem/internal/records"
	"shellmem/internal/session"
	"shellmem/internal/testhome"
	"shellmem/memory"
)

type fields = map[string]any

// chat is one client's session in the project "app".
type chat struct {
	*testhome.Scratch
	t      *testing.T
	client assistant.Client
	id     string
	saves  int
}

func newChat(t *testing.T, client assistant.Client) *chat {
	c := &chat{Scratch: testhome.New(t), t: t, client: client, id: "s-1"}
	c.Write("app/.git/HEAD", "ref: refs/heads/fix/mtu\n")
	return c
}

// send returns what the model would be given.
func (c *chat) send(name string, more fields) string {
	c.t.Helper()
	payload := fields{"hook_event_name": name, "session_id": c.id, "cwd": c.Path("app")}
	maps.Copy(payload, more)
	data, _ := json.Marshal(payload)
	answer, err := Hook{c.Home(), c.client, func() error { c.saves++; return nil }}.Handle(bytes.NewReader(data))
	if err != nil {
		c.t.Errorf("%s: %v", name, err)
	}
	if answer == "" || c.client == assistant.Kiro {
		return answer
	}
	var reply map[string]map[string]string
	if err := json.Unmarshal([]byte(answer), &reply); err != nil || reply["hookSpecificOutput"]["hookEventName"] != name {
		c.t.Errorf("%s answered %s", name, answer)
	}
	return reply["hookSpecificOutput"]["additionalContext"]
}

func bash(command, output string) fields {
	return fields{"tool_name": "Bash", "tool_input": fields{"command": command}, "tool_response": fields{"stdout": output}}
}

func (c *chat) projects() *project.Registry {
	projects, err := project.Open(c.Home())
	if err != nil {
		c.t.Fatal(err)
	}
	return projects
}

func (c *chat) remember(text string, as memory.Category) {
	c.t.Helper()
	projects := c.projects()
	if _, err := memory.Open(c.Home(), projects).Remember(projects.Resolve(c.Path("app")), memory.Statement{Text: text, As: as}); err != nil {
		c.t.Fatal(err)
	}
}

func (c *chat) records() []session.Record {
	all, err := records.Open(c.Home(), c.projects(), nil).List(records.Query{Output: true})
	if err != nil {
		c.t.Fatal(err)
	}
	return all
}

func describe(r session.Record) string {
	text := fmt.Sprintf("%s %s: %s", r.Author, r.Kind, r.Command)
	if r.Exit != nil {
		text += fmt.Sprint(" =", *r.Exit)
	}
	if r.State != session.Finished {
		text += " " + string(r.State)
	}
	return strings.TrimSpace(text + " " + strings.TrimSpace(r.Output))
}

func (c *chat) recorded(want ...string) {
	c.t.Helper()
	var got []string
	for _, r := range c.records() {
		got = append(got, describe(r))
	}
	if !slices.Equal(got, want) {
		c.t.Errorf("recorded %q\nwant     %q", got, want)
	}
}

func TestEachClientsWayOfReportingACommand(t *testing.T) {
	gemini := func(text string) fields {
		return fields{"tool_name": "run_shell_command", "tool_response": fields{"llmContent": "<untrusted_context>\n" + text + "\n</untrusted_context>"}}
	}
	for _, c := range []struct {
		client      assistant.Client
		event, want string
		payload     fields
	}{
		{"claude", "PostToolUse", " =0 a\nb", fields{"tool_response": fields{"stdout": "a", "stderr": "b"}}},
		{"claude", "PostToolUse", "", fields{"tool_response": fields{"backgroundTaskId": "b1"}}},
		{"claude", "PostToolUseFailure", " =2 no rule", fields{"error": "Exit code 2\nno rule"}},
		{"claude", "PostToolUseFailure", " interrupted Stopped", fields{"error": "Stopped", "is_interrupt": true}},
		{"codex", "PostToolUse", " =2 no rule", fields{"tool_response": "no rule\n", "tool_use_id": "c1"}},
		{"codex", "PostToolUse", " no rule", fields{"tool_response": "no rule\n", "tool_use_id": "c", "transcript_path": nil}},
		{"gemini", "AfterTool", " =0 Exit Code: 9\nok", gemini("Output: Exit Code: 9\nok\nProcess Group PGID: 7")},
		{"gemini", "AfterTool", " =2", gemini("Output: (empty)\nExit Code: 2\nBackground PIDs: 8\nProcess Group PGID: 7")},
		{"gemini", "AfterTool", " interrupted x", gemini("Output: x\nSignal: 9")},
		{"kiro", "postToolUse", " =2 no rule", fields{"tool_name": "execute_bash",
			"tool_response": fields{"success": true, "result": []fields{{"exit_status": "2", "stdout": "", "stderr": "no rule"}}}}},
		{"kiro", "postToolUse", " denied", fields{"tool_name": "execute_bash", "tool_response": fields{"success": false, "error": []string{"denied"}}}},
		{"kiro", "PostToolUse", " built", fields{"tool_name": "shell", "tool_response": "built", "duration_ms": "soon"}},
	} {
		chat := newChat(t, c.client)
		payload := bash("make", "")
		payload["transcript_path"] = chat.Write("rollout.jsonl",
			`{"payload":{"item":{"type":"CommandExecution","id":"c1","exit_code":2,"aggregated_output":"`+strings.Repeat("x", 50_000)+`"}}}`+"\n"+
				`{"payload":{"item":{"type":"CommandExecution","id":"c10","exit_code":0}}}`+"\n")
		maps.Copy(payload, c.payload)
		chat.send(c.event, payload)
		chat.recorded(string(c.client) + " command: make" + c.want)
	}
}

func TestASessionIsBriefedRecordedAndSaved(t *testing.T) {
	c := newChat(t, assistant.Gemini)
	c.remember("rekey margin is 540 s", "")
	c.Write("app/KIWI.md", "Never push to main.")
	briefing := c.send("SessionStart", nil)
	memory, rules, _ := strings.Cut(briefing, "# Instructions from the user")
	if !strings.Contains(memory, "rekey margin") || !strings.Contains(rules, "Never push") {
		t.Errorf("briefing:\n%s", briefing)
	}
	for range 2 {
		c.send("BeforeAgent", fields{"prompt": "<hook_context>" + briefing + "</hook_context>\n\ncheck the vpn", "timestamp": "t1"})
	}
	c.send("AfterTool", fields{"tool_name": "mcp_shellmem_search", "tool_input": fields{"command": "x"}, "tool_response": []int{1}})
	c.send("AfterAgent", fields{"prompt_response": "It is up."})
	if c.saves != 0 {
		t.Error("saved before the end")
	}
	c.send("SessionEnd", nil)
	c.recorded("user prompt: check the vpn", "gemini reply: It is up.")
	first := c.records()[0]
	if status, err := journal.For(c.Home().JournalDir(), first.Session).Status(); !status.Ended || c.saves != 1 || first.Project != c.Path("app") {
		t.Errorf("%+v, %v, %d saves, %+v", status, err, c.saves, first)
	}

	c.send("SessionEnd", nil)
	c.send("BeforeAgent", fields{"prompt": "resumed"})
	if all := c.records(); len(all) != 3 || all[2].Session != first.Session {
		t.Errorf("after a resume: %+v", all)
	}
}

func TestAnEndWithNoSessionLeavesNothing(t *testing.T) {
	c := newChat(t, assistant.Claude)
	c.send("SessionEnd", nil)
	if open, _ := os.ReadDir(stateDir(c.Home())); c.saves != 0 || len(open) != 0 {
		t.Errorf("%d saves, states %v", c.saves, open)
	}
}

func TestTheBriefingFitsEveryClientsCap(t *testing.T) {
	c := newChat(t, assistant.Codex)
	var notes strings.Builder
	for i := range 300 {
		fmt.Fprintf(&notes, "- anotação número %d é 記録 importante\n", i)
	}
	c.Write(".local/share/shellmem/memory/global.md", "## Quick notes\n"+notes.String())
	c.Write(".config/shellmem/steering/a.md", strings.Repeat("Faça cópia. ", 200))
	c.Write(".config/shellmem/steering/long.md", strings.Repeat("é", 20_000))
	got := c.send("SessionStart", fields{"source": "compact"})
	if len(got) > 9000 || !strings.Contains(got, "anotação") || !strings.Contains(got, "Faça cópia") || !strings.Contains(got, "long.md") {
		t.Errorf("%d bytes:\n%s", len(got), got)
	}
}

func TestGeminiIsBriefedAgainWhenItHasLostTheBriefing(t *testing.T) {
	c := newChat(t, assistant.Gemini)
	for _, e := range []struct {
		name  string
		more  fields
		again bool
	}{
		{"SessionStart", fields{"source": "startup"}, false}, {"SessionStart", fields{"source": "clear"}, true},
		{"PreCompress", fields{"trigger": "auto"}, false}, {"PreCompress", fields{"trigger": "manual"}, true},
	} {
		c.send(e.name, e.more)
		if first, second := c.send("BeforeAgent", nil), c.send("BeforeAgent", nil); (first != "") != e.again || second != "" {
			t.Errorf("after %s %v: %q, then %q", e.name, e.more, first, second)
		}
	}
}

func TestKiroWithNoSessionIDNoEndAndBothEngines(t *testing.T) {
	c := newChat(t, assistant.Kiro)
	c.id = ""
	c.Env = append(c.Env, "USER_PROMPT=oi")
	for _, reply := range []string{"um", "dois"} {
		if first, second := c.send("agentSpawn", nil), c.send("SessionStart", nil); first == "" || second != "" {
			t.Errorf("want one briefing, got %q and %q", first, second)
		}
		c.send("userPromptSubmit", fields{"prompt": "oi"})
		c.send("UserPromptSubmit", fields{"prompt": ""})
		c.send("stop", fields{"assistant_response": reply})
		c.send("Stop", nil)
	}
	c.recorded("user prompt: oi", "kiro reply: um", "user prompt: oi", "kiro reply: dois")
	if all := c.records(); all[0].Session != all[1].Session || all[1].Session == all[2].Session || c.saves < 3 {
		t.Errorf("%d saves: %+v", c.saves, all)
	}
}

func TestKirosReplyIsTakenFromItsTranscript(t *testing.T) {
	c := newChat(t, assistant.Kiro)
	turn := `{"kind":"Prompt","data":{"content":[{"kind":"text","data":"oi"}]}}` + "\n"
	c.Write(".kiro/sessions/cli/s-1.jsonl", turn+`{"kind":"AssistantMessage","data":{"content":[{"kind":"toolUse","data":{}},{"kind":"text","data":"feito"}]}}`+"\n")
	c.send("stop", nil)
	c.Write(".kiro/sessions/cli/s-1.jsonl", `{"kind":"AssistantMessage","data":{"content":[{"kind":"text","data":"old"}]}}`+"\n"+turn)
	c.send("stop", nil)
	c.recorded("kiro reply: feito")
}

func TestAKnownFixIsOfferedOnce(t *testing.T) {
	const failure = "Error: Error acquiring the state lock"
	c := newChat(t, assistant.Claude)
	c.remember("Error acquiring the state lock → terraform force-unlock", "runbook")
	failed := fields{"tool_name": "Bash", "tool_input": fields{"command": "terraform plan"}, "error": "Exit code 1\n" + failure}
	first := c.send("PostToolUseFailure", failed)
	failed["tool_use_id"] = "again"
	if second := c.send("PostToolUseFailure", failed); !strings.Contains(first, "force-unlock") || second != "" {
		t.Errorf("first %q, second %q", first, second)
	}

	c.client = assistant.Kiro
	c.send("postToolUse", fields{"tool_name": "execute_bash", "tool_input": fields{"command": "terraform plan"},
		"tool_response": fields{"result": []fields{{"exit_status": "1", "stderr": failure}}}})
	if next := c.send("userPromptSubmit", fields{"prompt": "e agora?"}); !strings.Contains(next, "force-unlock") {
		t.Errorf("Kiro's next prompt got %q", next)
	}
}

func TestASecretStaysMaskedAndNeverReachesAFile(t *testing.T) {
	const secret = "tr0ub4dor-horse"
	c := newChat(t, assistant.Claude)
	c.send("PostToolUse", bash("export DB_PASSWORD="+secret, ""))
	c.send("PostToolUse", bash("./show", "got "+secret))
	c.send("Stop", fields{"last_assistant_message": "I used " + secret + " there"})
	c.recorded("claude command: export DB_PASSWORD=[REDACTED] =0", "claude command: ./show =0 got [REDACTED]", "claude reply: I used [REDACTED] there")
	err := fs.WalkDir(os.DirFS(c.Dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && strings.Contains(c.Read(name), secret) {
			t.Errorf("%s holds the secret", name)
		}
		return err
	})
	vault := active.Get(c.Home(), c.client, c.Path("app")).Vault
	if held := vault.Read(); err != nil || !slices.Contains(held, secret) {
		t.Errorf("the vault holds %q, %v", held, err)
	}

	// Its end never comes, and a later session's start clears it away.
	states, _ := filepath.Glob(stateDir(c.Home()) + "/*")
	if err := os.Chtimes(states[0], time.Time{}, time.Now().Add(-staleAfter-time.Hour)); err != nil {
		t.Fatal(err)
	}
	c.id = "s-2"
	if c.send("SessionStart", nil); vault.Read() != nil {
		t.Errorf("the vault still holds %q", vault.Read())
	}
}

func TestOffAndTheIgnoreRules(t *testing.T) {
	c := newChat(t, assistant.Claude)
	c.Configure("[record]\nignore_dirs = ['~/app/private']\nignore_commands = ['^vault ']\ndrop_output = ['^cat ']\n")
	c.send("PostToolUse", bash("vault read x", "v"))
	c.send("PostToolUse", bash("cat notes", "n"))
	c.send("UserPromptSubmit", fields{"prompt": "hidden", "cwd": c.Path("app/private/sub")})

	terminal, err := os.MkdirTemp("", "term") // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(terminal)
	stop, err := control.Serve(terminal, func(control.Request) control.Reply { return control.Reply{Off: true} })
	if err != nil {
		t.Fatal(err)
	}
	c.Env = append(c.Env, control.TerminalVar+"="+terminal)
	c.send("UserPromptSubmit", fields{"prompt": "while off"})
	// It stands for the terminal's shell: it runs a program until told not to, and says when it has stopped.
	shell := exec.Command("sh", "-c", `sh -c 'echo running; read line'; echo idle; read line`)
	keys, screen := testhome.Must(shell.StdinPipe()), bufio.NewScanner(testhome.Must(shell.StdoutPipe()))
	if err := shell.Start(); err != nil || !screen.Scan() {
		t.Fatal("the shell did not start: ", err)
	}
	defer func() { _, _ = keys.Close(), shell.Wait() }()
	if err := active.NoteOff(c.Home(), shell.Process.Pid); err != nil {
		t.Fatal(err)
	}
	c.Env = c.Env[:len(c.Env)-1]
	c.send("UserPromptSubmit", fields{"prompt": "from another terminal"})
	c.client = assistant.Codex
	c.send("UserPromptSubmit", fields{"prompt": "from a server that all terminals share"})
	if _, err := keys.Write([]byte("\n")); err != nil || !screen.Scan() {
		t.Fatal("the program did not stop: ", err)
	}
	c.send("Stop", fields{"last_assistant_message": "the rest of a turn that began while off"})
	c.send("UserPromptSubmit", fields{"prompt": "while that terminal runs nothing"})
	stop()
	c.send("UserPromptSubmit", fields{"prompt": "once that terminal has closed"})

	c.Env = append(c.Env, "SHELLMEM_MODE=off")
	if got := c.send("SessionStart", nil) + c.send("UserPromptSubmit", fields{"prompt": "summarize"}); got != "" {
		t.Errorf("with SHELLMEM_MODE=off: %q", got)
	}
	c.recorded("claude command: cat notes =0", "user prompt: from another terminal", "user prompt: while that terminal runs nothing",
		"user prompt: once that terminal has closed")
}

func TestAHugeOutputKeepsItsEndsAndCountsTheRest(t *testing.T) {
	c := newChat(t, assistant.Claude)
	output := "first\n" + strings.Repeat("0123456789\n", 200_000) + "last\n"
	c.send("PostToolUse", bash("cat big", output))
	r := c.records()[0]
	kept := strings.Replace(r.Output, session.Gap(r.OmittedBytes), "", 1)
	if !strings.HasPrefix(kept, "first") || !strings.HasSuffix(kept, "last\n") || len(kept)+int(r.OmittedBytes) != len(output) {
		t.Errorf("%d bytes kept and %d omitted, of %d", len(kept), r.OmittedBytes, len(output))
	}
}

func TestParallelToolsAreAllRecorded(t *testing.T) {
	c := newChat(t, assistant.Claude)
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() { c.send("PostToolUse", bash(fmt.Sprint("echo ", i), "")) })
	}
	if group.Wait(); len(c.records()) != 8 || c.records()[0].Context[session.GitBranch] != "fix/mtu" {
		t.Errorf("%+v", c.records())
	}
}

// The payloads were captured from the real clients, and are kept outside the project.
func TestCapturedSessions(t *testing.T) {
	for client, folder := range map[assistant.Client]string{"claude": "claude-code", "codex": "codex", "gemini": "gemini"} {
		data, err := os.ReadFile(filepath.Join(testhome.Checkout(), "../shared/contracts/payloads", folder, "sequence-headless.jsonl"))
		if err != nil {
			t.Skip("no captured payloads")
		}
		c := newChat(t, client)
		for line := range bytes.Lines(data) {
			var payload fields
			if err := json.Unmarshal(line, &payload); err != nil {
				t.Fatal(err)
			}
			payload["cwd"], payload["duration_ms"] = c.Path("app"), 0
			c.send(payload["hook_event_name"].(string), payload)
		}
		all := c.records()
		if len(all) != 4 || all[0].Command != "check the vpn" || !strings.Contains(all[2].Output, "boom") ||
			all[2].Failed() == (client == assistant.Codex) || all[3].Command != "All done." || c.saves == 0 {
			t.Errorf("%s: %d saves of %+v", client, c.saves, all)
		}
	}
}

func FuzzEvent(f *testing.F) {
	f.Add(`{"tool_name":"Bash","tool_response":{"result":[[{"exit_status":1}]]}}`)
	f.Add(`{"tool_response":{"llmContent":"Output: \nSignal: "},"error":7}`)
	f.Fuzz(func(t *testing.T, payload string) {
		if e, err := readEvent(strings.NewReader(payload)); err == nil {
			// An invalid byte becomes three.
			if o := e.outcome(assistant.Claude); len(o.output) > 3*len(payload) {
				t.Errorf("%d bytes of output from %q", len(o.output), payload)
			}
		}
	})
}

func TestPlanModeReachesTheServer(t *testing.T) {
	planning := func(c *chat) bool { return active.Get(c.Home(), c.client, c.Path("app")).Planning }
	claude := newChat(t, assistant.Claude)
	claude.send("SessionStart", nil)
	if claude.send("PreToolUse", fields{"permission_mode": "plan", "cwd": claude.Dir}); !planning(claude) {
		t.Error("not planning, once Claude had left the folder that its server began in")
	}
	if claude.send("SessionEnd", nil); planning(claude) {
		t.Error("still planning after the end")
	}

	codex, transcript := newChat(t, assistant.Codex), ""
	for _, mode := range []string{"plan", "default"} {
		transcript += `{"payload":{"type":"task_started","collaboration_mode_kind":"` + mode + `"}}` + "\n" + strings.Repeat("{}\n", 50_000)
		codex.send("PreToolUse", fields{"permission_mode": "default", "transcript_path": codex.Write("rollout.jsonl", transcript)})
		if planning(codex) != (mode == "plan") {
			t.Errorf("Codex in %s mode: planning = %v", mode, planning(codex))
		}
	}
}
