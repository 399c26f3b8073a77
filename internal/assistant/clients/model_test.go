//go:build clients && linux

package clients

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

type object = map[string]any

// step is one answer of the model: a shell command, a call of one of our tools, or text.
type step struct {
	shell, tool, text string
	args              object
	wait              bool // for the command that Codex left running
}

// model speaks the three vendors' APIs. It plays its script to the requests
// that offer tools, which are the conversation proper.
type model struct {
	url string

	mu       sync.Mutex
	script   []step
	requests []string
	calls    int
}

func newModel(t *testing.T) *model {
	m := &model{}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// play sets the script, and returns a function that gives the text of each request since.
func (m *model) play(script ...step) func() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.requests = script, nil
	return func() []string {
		m.mu.Lock()
		defer m.mu.Unlock()
		return m.requests
	}
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var body object
	if json.NewDecoder(r.Body).Decode(&body) != nil || strings.Contains(strings.ToLower(r.URL.Path), "count") {
		http.NotFound(w, r)
		return
	}
	next := step{text: "Nothing to add."}
	if tools, _ := body["tools"].([]any); len(tools) > 0 {
		m.requests = append(m.requests, prose(body))
		if len(m.script) > 0 {
			next, m.script = m.script[0], m.script[1:]
		}
	}
	if next.wait {
		_, rest, _ := strings.Cut(prose(body["input"]), "session ID ")
		next.args = object{"session_id": json.Number(strings.Fields(rest)[0]), "yield_time_ms": 30_000}
	}
	m.calls++
	w.Header().Set("Content-Type", "text/event-stream")
	switch id := fmt.Sprint("call_", m.calls); {
	case strings.HasSuffix(r.URL.Path, "/messages"):
		anthropic(w, next, id)
	case strings.HasSuffix(r.URL.Path, "/responses"):
		openAI(w, next, id)
	default:
		google(w, next, r.URL.Query().Has("alt"))
	}
}

// prose joins every string in a request: what the model would read.
func prose(v any) string {
	var parts []string
	switch v := v.(type) {
	case string:
		return v
	case []any:
		for _, e := range v {
			parts = append(parts, prose(e))
		}
	case object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, prose(v[key]))
		}
	}
	return strings.Join(parts, "\n")
}

func compact(v object) string {
	data, _ := json.Marshal(v)
	return string(data)
}

func send(w io.Writer, kind string, data object) {
	data["type"] = kind
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, compact(data))
}

func anthropic(w io.Writer, s step, id string) {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": s.text}, "end_turn"
	if s.text == "" {
		name, args := "mcp__shellmem__"+s.tool, s.args
		if s.shell != "" {
			name, args = "Bash", object{"command": s.shell}
		}
		block = object{"type": "tool_use", "id": id, "name": name, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": compact(args)}, "tool_use"
	}
	usage := object{"input_tokens": 10, "output_tokens": 2}
	send(w, "message_start", object{"message": object{"id": "msg_" + id, "type": "message", "role": "assistant", "model": "mock", "content": []any{}, "usage": usage}})
	send(w, "content_block_start", object{"index": 0, "content_block": block})
	send(w, "content_block_delta", object{"index": 0, "delta": delta})
	send(w, "content_block_stop", object{"index": 0})
	send(w, "message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
	send(w, "message_stop", object{})
}

func openAI(w io.Writer, s step, id string) {
	item := object{"type": "message", "role": "assistant", "id": id, "content": []any{object{"type": "output_text", "text": s.text}}}
	switch {
	case s.shell != "":
		item = object{"type": "function_call", "call_id": id, "name": "exec_command", "arguments": compact(object{"cmd": s.shell})}
	case s.wait:
		item = object{"type": "function_call", "call_id": id, "name": "write_stdin", "arguments": compact(s.args)}
	case s.tool != "":
		item = object{"type": "function_call", "call_id": id, "namespace": "mcp__shellmem", "name": s.tool, "arguments": compact(s.args)}
	}
	send(w, "response.created", object{"response": object{"id": id}})
	send(w, "response.output_item.done", object{"item": item})
	send(w, "response.completed", object{"response": object{"id": id, "usage": object{"input_tokens": 10, "output_tokens": 2, "total_tokens": 12}}})
}

func google(w io.Writer, s step, stream bool) {
	part := object{"text": s.text}
	if s.shell != "" {
		part = object{"functionCall": object{"name": "run_shell_command", "args": object{"command": s.shell}}}
	} else if s.tool != "" {
		part = object{"functionCall": object{"name": "mcp_shellmem_" + s.tool, "args": s.args}}
	}
	reply := compact(object{
		"candidates":    []any{object{"content": object{"role": "model", "parts": []any{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"totalTokenCount": 12},
	})
	if stream {
		reply = "data: " + reply + "\n\n"
	}
	fmt.Fprint(w, reply)
}
