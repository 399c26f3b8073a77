//go:build bench

package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"shellmem/internal/testhome"
)

type fields = map[string]any

// hookOperations times each event of Claude Code's, as a whole process.
func hookOperations(b *testing.B) []operation {
	send := func(h *agedHome, name string, event fields) time.Duration {
		event["hook_event_name"], event["session_id"], event["cwd"], event["tool_use_id"] = name, "bench", h.project, fmt.Sprint(rand.Uint64())
		return h.feed(b, bytes.NewReader(testhome.Must(json.Marshal(event))), "hook", "claude")
	}
	shell := func(command, key string, value any) fields {
		return fields{"tool_name": "Bash", "tool_input": fields{"command": command}, key: value}
	}
	pods := func(n int) fields {
		return fields{"stdout": strings.Repeat("gateway-7d9c6b5f4-x2k8p   1/1   Running   0   3d4h   10.0.3.17\n", n)}
	}
	logs := func(size int) fields {
		var out strings.Builder
		for i := 0; out.Len() < size; i++ {
			fmt.Fprintf(&out, `time=2027-01-02T10:%02d:%02dZ level=info msg="request served" method=GET path=/api/v1/orders/%d status=200 userAgent="curl/8.5" trace=%016x`+"\n",
				i/60%60, i%60, rand.IntN(1e6), rand.Uint64())
			if i%50 == 0 {
				out.WriteString(`level=warn msg="token refresh failed" url=https://auth.acme.test/oauth2/token err="context deadline exceeded"` + "\n")
			}
		}
		return fields{"stdout": out.String()}
	}
	var all []operation
	for _, e := range []struct {
		title, name string
		event       fields
	}{
		{"start", "SessionStart", fields{"source": "startup"}},
		{"prompt", "UserPromptSubmit", fields{"prompt": "Why does the tunnel to the gateway drop every hour?"}},
		{"before a tool of ours", "PreToolUse", fields{"permission_mode": "default"}},
		{"command, 2 kB of output", "PostToolUse", shell("kubectl get pods -o wide", "tool_response", pods(32))},
		{"command, 30 kB of output", "PostToolUse", shell("kubectl get pods -A -o wide", "tool_response", pods(480))},
		{"command, 1 MB of output", "PostToolUse", shell("kubectl logs deploy/gateway", "tool_response", logs(1<<20))},
		{"command with a secret", "PostToolUse", shell("PGPASSWORD=s3cr3t-pw-9 psql -h db -c 'select 1'", "tool_response", fields{"stdout": "1\n"})},
		{"failed command", "PostToolUseFailure", shell("docker ps", "error", "Exit code 1\nCannot connect to the Docker daemon at unix:///var/run/docker.sock")},
		{"reply", "Stop", fields{"last_assistant_message": strings.Repeat("The rekey margin is too low, so both ends renegotiate at once. ", 20)}},
		{"end", "SessionEnd", fields{}},
	} {
		all = append(all, operation{"hook: " + e.title, func(h *agedHome) time.Duration {
			before := testhome.Must(filepath.Glob(h.Home().JournalDir() + "/*"))
			send(h, "UserPromptSubmit", fields{"prompt": "hello"})
			took := send(h, e.name, e.event)
			if e.name == "SessionEnd" {
				h.run(b, "save") // takes its turn with the one just started, which must not slow the next row
				return took
			}
			for _, path := range testhome.Must(filepath.Glob(h.Home().JournalDir() + "/*")) {
				if !slices.Contains(before, path) {
					os.Remove(path)
				}
			}
			send(h, "SessionEnd", fields{})
			return took
		}, interactive})
	}
	return all
}

// toolOperations times each MCP tool as the first call of a running server, and
// those that search also as a later call, after one that asked for something else.
func toolOperations(b *testing.B) []operation {
	connect := func(h *agedHome) *mcp.ClientSession {
		server := h.Command(h.binary, "mcp")
		server.Dir = h.project
		return testhome.Must(mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(b.Context(), &mcp.CommandTransport{Command: server}, nil))
	}
	all := []operation{{"mcp: start and list the tools", func(h *agedHome) time.Duration {
		start := time.Now()
		s := connect(h)
		defer s.Close()
		testhome.Must(s.ListTools(b.Context(), nil))
		return time.Since(start)
	}, interactive}}
	// The starred call is timed; the other sets it up or undoes it.
	for _, script := range []string{
		`*recall {}`, `*search {"query":"connection refused"}`, `*about {"topic":"gateway"}`, `*output {"id":"RECORD"}`,
		`*known_fixes {"error":"Cannot connect to the Docker daemon"}`, `*sessions {}`, `*sessions {"id":"SESSION"}`, `*tasks {}`, `*review {}`, `*save {}`,
		`*remember {"text":"WORD"} | correct {"entry":"WORD","remove":true}`,
		`remember {"text":"WORD"} | *correct {"entry":"WORD","remove":true}`,
		`*task {"action":"add","text":"WORD"} | correct {"entry":"WORD","remove":true}`,
		`search {"query":"certificate expired"} | *search {"query":"connection refused"}`,
		`about {"topic":"certificate"} | *about {"topic":"gateway"}`,
		`known_fixes {"error":"Error acquiring the state lock"} | *known_fixes {"error":"Cannot connect to the Docker daemon"}`,
	} {
		before, name, _ := strings.Cut(script, "*")
		if name, _, _ = strings.Cut(name, " "); strings.Contains(script, "SESSION") {
			name += ", by id"
		} else if strings.HasPrefix(before, name) {
			name += ", a later call"
		}
		all = append(all, operation{"mcp: " + name, func(h *agedHome) (took time.Duration) {
			s := connect(h)
			defer s.Close()
			fill := strings.NewReplacer("RECORD", string(h.today[100].ID), "SESSION", string(h.today[0].Session), "WORD", fmt.Sprint("word", rand.Uint32()))
			for call := range strings.SplitSeq(fill.Replace(script), " | ") {
				tool, args, _ := strings.Cut(call, " ")
				tool, timed := strings.CutPrefix(tool, "*")
				start := time.Now()
				if result := testhome.Must(s.CallTool(b.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(args)})); result.IsError {
					b.Fatalf("%s: %+v", call, result.Content[0])
				} else if timed {
					took = time.Since(start)
				}
			}
			return took
		}, interactive})
	}
	return all
}

// BenchmarkHooks compares each hook event with process start, after a day's work.
func BenchmarkHooks(b *testing.B) {
	h := age(b, testhome.New(b), 1, 0, 5)
	rows := [][]string{{"event", "ms", "`--version`, ms", "ratio", "target ≤ 2"}}
	for _, op := range hookOperations(b) {
		took := takeTurns(41, func() time.Duration { return op.run(h) }, func() time.Duration { return h.run(b, "--version") })
		ratio := float64(took[0]) / float64(took[1])
		rows = append(rows, []string{op.name, ms(took[0]), ms(took[1]), fmt.Sprintf("%.2f", ratio), verdict(ratio <= 2)})
	}
	table("Assistant hooks, whole process.", rows...)
}
