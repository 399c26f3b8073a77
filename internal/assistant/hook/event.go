package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"shellmem/internal/textfile"
)

const maxPayload = 16 << 20

// moment is what an event means, whatever a client calls it.
type moment int

const (
	other moment = iota
	started
	prompted
	callingUs
	ranTool
	replied
	compacting
	ended
)

// event is the union of the four clients' payloads.
type event struct {
	Name       string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Cwd        string `json:"cwd"`
	Transcript string `json:"transcript_path"`
	Source     string `json:"source"`
	Trigger    string `json:"trigger"`
	Mode       string `json:"permission_mode"`
	Timestamp  string `json:"timestamp"`
	PromptID   string `json:"prompt_id"`
	TurnID     string `json:"turn_id"`

	Prompt            string `json:"prompt"`
	LastMessage       string `json:"last_assistant_message"`
	PromptResponse    string `json:"prompt_response"`
	AssistantResponse string `json:"assistant_response"`

	Tool      string `json:"tool_name"`
	ToolUseID string `json:"tool_use_id"`
	Input     struct {
		Command    string `json:"command"`
		Dir        string `json:"dir_path"`
		WorkingDir string `json:"working_dir"`
	} `json:"tool_input"`
	Response    json.RawMessage `json:"tool_response"`
	Error       string          `json:"error"`
	Interrupted bool            `json:"is_interrupt"`
	DurationMS  float64         `json:"duration_ms"`
}

func readEvent(in io.Reader) (*event, error) {
	var e event
	limited := &io.LimitedReader{R: in, N: maxPayload}
	// Decoding stops at the closing brace, so a client that keeps the pipe open costs nothing.
	err := json.NewDecoder(textfile.NewReader(limited)).Decode(&e)
	if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = nil // a field that has changed shape is left empty, and the rest counts
	}
	if limited.N == 0 {
		_, _ = io.Copy(io.Discard, in) // the client must not see a broken pipe
		return nil, errors.New("an event over 16 MiB was skipped")
	} else if err != nil {
		return nil, fmt.Errorf("want one JSON event on standard input: %w", err)
	}
	return &e, nil
}

func (e *event) moment() moment {
	switch strings.ToLower(e.Name) {
	case "sessionstart", "agentspawn":
		return started
	case "userpromptsubmit", "beforeagent":
		return prompted
	case "pretooluse": // installed only for our own tools
		return callingUs
	case "posttooluse", "posttoolusefailure", "aftertool":
		return ranTool
	case "stop", "afteragent":
		return replied
	case "precompress":
		if e.Trigger == "manual" { // Gemini sends "auto" before every request
			return compacting
		}
	case "sessionend":
		return ended
	}
	return other
}

func (e *event) reply() string { return cmp.Or(e.LastMessage, e.PromptResponse, e.AssistantResponse) }

func (e *event) ranShell() bool {
	switch e.Tool {
	case "Bash", "run_shell_command", "execute_bash", "shell":
		return strings.TrimSpace(e.Input.Command) != ""
	}
	return false
}

// occasion tells one event from another with the same text. It is empty if the client gives no way to.
func (e *event) occasion() string { return e.PromptID + e.TurnID + e.ToolUseID + e.Timestamp }
