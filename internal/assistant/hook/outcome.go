package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"shellmem/internal/assistant"
)

// outcome is how a shell command went. No client states it plainly.
type outcome struct {
	output      string
	exit        *int // nil when unknown
	interrupted bool
	durationMS  int64
	dir         string // where it ran, if not in the session's folder
}

// result is tool_response when it is an object.
type result struct {
	Stdout, Stderr string
	Interrupted    bool
	ExitStatus     json.RawMessage `json:"exit_status"`
	ExitCode       json.RawMessage `json:"exit_code"`

	// Claude Code: the command is still running, or its non-zero status is no error, as with grep.
	BackgroundTaskID, ReturnCodeInterpretation string

	LLMContent string // Gemini

	Result, Error json.RawMessage // Kiro: the tool's result or why it has none, in a list
}

func (e *event) outcome(client assistant.Client) outcome {
	o := outcome{interrupted: e.Interrupted, durationMS: int64(e.DurationMS), dir: cmp.Or(e.Input.Dir, e.Input.WorkingDir)}
	r := decodeResult(e.Response)
	switch {
	case e.Error != "":
		first, rest, _ := strings.Cut(e.Error, "\n")
		if o.output, o.exit = rest, number(strings.TrimPrefix(first, "Exit code ")); o.exit == nil {
			o.output = e.Error
		}
		return o
	case r.LLMContent != "":
		o.output, o.exit, o.interrupted = geminiOutcome(r.LLMContent)
		return o
	case r.Result != nil:
		r = decodeResult(r.Result)
	case r.Error != nil:
		r = decodeResult(r.Error)
	}
	if o.output = r.Stdout; o.output != "" && r.Stderr != "" && !strings.HasSuffix(o.output, "\n") {
		o.output += "\n"
	}
	o.output += r.Stderr
	o.interrupted = o.interrupted || r.Interrupted
	o.exit = cmp.Or(number(string(r.ExitStatus)), number(string(r.ExitCode)))
	switch {
	case o.exit != nil, o.interrupted:
	case client == assistant.Codex:
		o.addCodexStatus(e.Transcript, e.ToolUseID)
	case client == assistant.Claude && r.BackgroundTaskID == "" && r.ReturnCodeInterpretation == "":
		o.exit = new(0) // a failure comes as another event
	}
	return o
}

// decodeResult reads an object, a bare string of output, or a list of either.
func decodeResult(raw json.RawMessage) result {
	var r result
	var list []json.RawMessage
	switch {
	case bytes.HasPrefix(raw, []byte(`"`)):
		_ = json.Unmarshal(raw, &r.Stdout)
	case bytes.HasPrefix(raw, []byte("[")) && json.Unmarshal(raw, &list) == nil && len(list) > 0:
		r = decodeResult(list[0])
	default:
		_ = json.Unmarshal(raw, &r) // fields of another shape stay empty
	}
	return r
}

func number(text string) *int {
	if n, err := strconv.Atoi(strings.Trim(text, "\" \r")); err == nil {
		return &n
	}
	return nil
}

// geminiOutcome reads the text that Gemini gives its model: the output, then
// one line for each fact that applies, in a fixed order.
func geminiOutcome(content string) (output string, exit *int, interrupted bool) {
	content = strings.TrimSuffix(strings.TrimPrefix(content, "<untrusted_context>\n"), "\n</untrusted_context>")
	output, ran := strings.CutPrefix(content, "Output: ")
	if !ran {
		return content, nil, strings.Contains(content, "cancelled") // or it was refused, or sent to the background
	}
	take := func(label string) string {
		i := strings.LastIndexByte(output, '\n')
		value, ok := strings.CutPrefix(output[i+1:], label+": ")
		if !ok || i < 0 {
			return ""
		}
		output = output[:i]
		return value
	}
	take("Process Group PGID")
	take("Background PIDs")
	signal := take("Signal")
	if exit = number(take("Exit Code")); exit == nil && signal == "" {
		exit = new(0)
	}
	if output == "(empty)" {
		output = ""
	}
	return output, exit, signal != ""
}
