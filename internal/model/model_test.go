package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"shellmem/internal/session"
	"shellmem/internal/testhome"
	"shellmem/summarize"
)

// A fake is an endpoint that gives its replies in turn, and then the last for ever.
type fake struct {
	mu       sync.Mutex
	requests []chatRequest
	key      string
}

type reply struct {
	status int
	body   string
}

func completion(content string) reply {
	text, _ := json.Marshal(content)
	return reply{http.StatusOK, `{"choices":[{"finish_reason":"stop","message":{"content":` + string(text) + `}}],"usage":{"prompt_tokens":300}}`}
}

func configured(t *testing.T, toml string) (*Client, *testhome.Scratch) {
	user := testhome.New(t)
	user.Env = append(user.Env, "MODEL_KEY=k-123")
	user.Configure("[model]\n" + toml)
	c := New(user.Home())
	c.pause = 0
	return c, user
}

func serve(t *testing.T, toml string, replies ...reply) (*Client, *fake) {
	f := &fake{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request chatRequest
		body, _ := io.ReadAll(r.Body)
		if err := json.Unmarshal(body, &request); err != nil || r.URL.Path != "/v1/chat/completions" || strings.Contains(string(body), `"tools"`) {
			t.Errorf("%s was sent %s (%v)", r.URL, body, err)
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		next := replies[min(len(f.requests), len(replies)-1)]
		f.requests, f.key = append(f.requests, request), r.Header.Get("Authorization")
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(next.status)
		fmt.Fprint(w, next.body)
	}))
	t.Cleanup(server.Close)
	c, _ := configured(t, fmt.Sprintf("endpoint = %q\napi_key_env = 'MODEL_KEY'\n%s", server.URL, toml))
	return c, f
}

func record(i int, command, output string, exit int) session.Record {
	return session.Record{
		ID: session.ID(fmt.Sprint("r", i)), Session: "s", Kind: session.KindCommand, State: session.Finished,
		Command: command, Output: output, Exit: &exit, Started: time.Unix(int64(i), 0),
	}
}

func shortSession() []session.Record {
	return []session.Record{
		record(1, "export DB_PASSWORD=hunter2hunter2", "", 0),
		record(2, "curl -sS https://vpn.acme.test/health", "curl: (7) Connection refused\n", 7),
		record(3, "git commit -m 'Raise the rekey margin'", "[main 9b2e4d1] Raise the rekey margin\n", 0),
	}
}

// enrich returns the model's facts, and checks that those of the rules are as they were.
func enrich(t *testing.T, c *Client, records []session.Record) ([]session.Fact, error) {
	t.Helper()
	rules, s := summarize.Session(records)[0], summarize.Session(records)[0]
	err := Enrich(t.Context(), c, &s, records)
	added := s.Facts[len(rules.Facts):]
	if s.Facts = s.Facts[:len(rules.Facts)]; !reflect.DeepEqual(s, rules) || err != nil && len(added) > 0 {
		t.Errorf("with error %v the summary became %+v and %+v", err, s, added)
	}
	return added, err
}

const sound = `{"claims":[{"kind":"next","text":"Find out why vpn.acme.test refuses the connection.","sources":[2]}]}`

func TestOffByDefault(t *testing.T) {
	if h := testhome.New(t).Home(); New(h) != nil || Check(h) != nil {
		t.Error("a model is on without configuration")
	}
}

func TestOnlySupportedClaimsAreKept(t *testing.T) {
	c, f := serve(t, "", completion("<think>{hmm}</think>```json\n"+`{"claims":[
		{"kind":"story","text":"Raised the rekey margin in 9b2e4d1.","sources":[3]},
		{"kind":"story","text":"Raised the rekey margin in 77aa01f.","sources":[3]},
		{"kind":"next","text":"Restart the gateway in /etc/gw for the connection.","sources":[2]},
		{"kind":"next","text":"Shipped a billing dashboard.","sources":[2]},
		{"kind":"next","text":"Check the connection.","sources":[9]},
		{"kind":"todo","text":"Check the connection.","sources":[2]},
		{"kind":"hypothesis","text":"Nothing listens,\n# so the connection is refused.","sources":[2,2]}]}`+"\n```"))
	facts, err := enrich(t, c, shortSession())
	want := []session.Fact{
		{Kind: session.FactStory, Record: "r3", Detail: "Raised the rekey margin in 9b2e4d1.", Model: true},
		{Kind: session.FactNext, Record: "r2", Detail: "hypothesis: Nothing listens, # so the connection is refused.", Model: true},
	}
	if err != nil || !reflect.DeepEqual(facts, want) {
		t.Errorf("got %+v, %v", facts, err)
	}
	if sent := f.requests[0]; strings.Contains(sent.Messages[0].Content, "hunter2") || f.key != "Bearer k-123" || !json.Valid(sent.ResponseFormat.JSONSchema.Schema) {
		t.Errorf("sent %+v with %q", sent, f.key)
	}
}

func TestBadAnswersCostNothing(t *testing.T) {
	for name, test := range map[string]struct {
		reply reply
		calls int
		says  string
	}{
		"apology":       {completion("Sorry, I cannot help with that."), 1, "not the JSON"},
		"only thinking": {completion(""), 1, "not the JSON"},
		"web page":      {reply{200, "<html>"}, 1, "no chat completion"},
		"cut short":     {reply{200, `{"choices":[{"finish_reason":"length","message":{"content":"{\"cl"}}]}`}, 1, "cut short"},
		"prompt cut":    {reply{200, `{"choices":[{"message":{"content":"{}"}}],"usage":{"prompt_tokens":4096}}`}, 2, "window"},
		"no such model": {reply{404, `{"error":{"message":"model 'x' not found"}}`}, 1, "model 'x' not found"},
		"key echoed":    {reply{401, `{"error":"bad key k-123"}`}, 1, "bad key …"},
		"overloaded":    {reply{503, "busy"}, 2, "503"},
		"redirect":      {reply{307, ""}, 1, "307"},
	} {
		c, f := serve(t, "", test.reply)
		if _, err := enrich(t, c, shortSession()); err == nil || !strings.Contains(err.Error(), test.says) || len(f.requests) != test.calls {
			t.Errorf("%s: %v after %d calls", name, err, len(f.requests))
		}
	}
}

func TestDailyLimitCountsFailures(t *testing.T) {
	c, f := serve(t, "daily_calls = 3", reply{500, ""})
	var err error
	for range 5 {
		_, err = enrich(t, c, shortSession())
	}
	if !errors.Is(err, ErrDailyLimit) || len(f.requests) != 3 {
		t.Errorf("%v after %d calls", err, len(f.requests))
	}
}

func TestLongSessionIsCompacted(t *testing.T) {
	records := shortSession()
	for i := range 2000 {
		records = append(records, record(10+i, fmt.Sprint("./step.sh ", i), strings.Repeat("some output\n", 3000), 0))
	}
	c, f := serve(t, "", reply{400, `{"error":{"type":"exceed_context_size_error"}}`}, completion(`{"claims":[]}`))
	if _, err := enrich(t, c, records); err != nil {
		t.Fatal(err)
	}
	first, second := f.requests[0].Messages[0].Content, f.requests[1].Messages[0].Content
	const instructions = 300
	if session.Tokens(first) > c.Room()+instructions || session.Tokens(second) > c.Room()/2+instructions {
		t.Errorf("sent %d tokens, then %d", session.Tokens(first), session.Tokens(second))
	}
	if !strings.Contains(first, "earlier, failing: curl") || !strings.Contains(first, "$ ./step.sh 1999 (exit 0)\n    …\n    some output") {
		t.Errorf("the old part is not summarized or the recent part not verbatim:\n%s", first)
	}
}

func command(t *testing.T, name, script, toml string) (*Client, *testhome.Scratch) {
	c, user := configured(t, fmt.Sprintf("command = ['~/%s']\n%s", name, toml))
	if err := os.Chmod(user.Write(name, "#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	return c, user
}

func TestAssistantRunsUnrecordedWithoutTools(t *testing.T) {
	c, user := command(t, "claude", `printf '%s\n' "$SHELLMEM_MODE" "$@" >"$0.log"; cat >"$0.in"; echo '`+sound+`'`, "")
	if facts, err := enrich(t, c, shortSession()); err != nil || len(facts) != 1 {
		t.Fatalf("got %+v, %v", facts, err)
	}
	log := strings.Split(user.Read("claude.log"), "\n")
	if i := slices.Index(log, "--tools"); log[0] != "off" || i < 0 || log[i+1] != "" || !slices.Contains(log, "--strict-mcp-config") {
		t.Errorf("mode and arguments: %q", log)
	}
	if prompt := user.Read("claude.in"); !strings.Contains(prompt, "Connection refused") {
		t.Errorf("prompt: %s", prompt)
	}
}

func TestCommandsThatMisbehave(t *testing.T) {
	for _, test := range []struct{ name, script, says string }{
		{"slow", "sleep 60 & wait", "no answer in 1 s"},
		{"endless", "yes", "model.command"},
		{"broken", "echo no licence >&2; exit 3", "no licence"},
		{"codex", "echo '" + sound + "'", "tools cannot all be turned off"},
	} {
		c, _ := command(t, test.name, test.script, "timeout_seconds = 1")
		if _, err := enrich(t, c, shortSession()); err == nil || !strings.Contains(err.Error(), test.says) {
			t.Errorf("%s: %v", test.name, err)
		}
	}
}

func TestCheckNamesTheMistake(t *testing.T) {
	for toml, want := range map[string]string{
		"endpoint = 'localhost:11434'":                            "must be a URL",
		"endpoint = 'http://localhost:1'\ncommand = ['x']":        "not both",
		"endpoint = 'http://localhost:1'\nwindow = 10":            "model.window",
		"endpoint = 'http://localhost:1'\napi_key_env = 'ABSENT'": "$ABSENT",
		"command = ['~/absent']":                                  "model.command",
	} {
		c, _ := configured(t, toml)
		if got := Check(c.home)[0]; got.Fix == "" || !strings.Contains(got.Detail, want) {
			t.Errorf("%s: %+v", toml, got)
		}
	}
}

// TestRealServer speaks to the server at $SHELLMEM_TEST_ENDPOINT, whose window
// must be under 8,192 tokens. Its model need not make sense.
func TestRealServer(t *testing.T) {
	endpoint := os.Getenv("SHELLMEM_TEST_ENDPOINT")
	if endpoint == "" {
		t.Skip("set SHELLMEM_TEST_ENDPOINT to a llama.cpp server")
	}
	c, _ := configured(t, fmt.Sprintf("endpoint = %q\nwindow = 16384", endpoint))
	answer, err := c.ask(t.Context(), newQuestion(enrichTask, []string{"$ make (exit 2)"}, []string{"story"}))
	if _, ok := proposalIn(answer); err != nil || !ok {
		t.Errorf("the schema was not enforced: %q, %v", answer, err)
	}
	if _, err := enrich(t, c, shortSession()); err != nil && !errors.Is(err, ErrNonsense) {
		t.Errorf("a short session: %v", err)
	}
	if _, err := c.ask(t.Context(), newQuestion(enrichTask, []string{strings.Repeat("many words ", 9000)}, []string{"story"})); !errors.Is(err, errTooLong) {
		t.Errorf("a prompt past the window: %v", err)
	}
}
