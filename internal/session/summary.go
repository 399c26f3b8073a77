package session

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"
)

// Summary is what one session did in one project.
type Summary struct {
	Session  ID        `json:"session"`
	Project  ProjectID `json:"project"`
	Host     string    `json:"host"`
	Author   Author    `json:"author"` // User for a shell, else the assistant
	Started  time.Time `json:"started"`
	Ended    time.Time `json:"ended"`
	ActiveMS int64     `json:"active_ms"` // time at work, leaving out long pauses
	Commands int       `json:"commands"`
	Failures int       `json:"failures"`
	Branch   string    `json:"branch,omitempty"`
	Worktree string    `json:"worktree,omitempty"` // set only for a linked worktree
	Title    string    `json:"title"`
	Tags     []string  `json:"tags,omitempty"`
	Tickets  []string  `json:"tickets,omitempty"`
	Facts    []Fact    `json:"facts,omitempty"`
	Notes    []Note    `json:"notes,omitempty"`
	Fixes    []Fix     `json:"fixes,omitempty"`
	// Hosts are the machines reached, for the quick reference.
	Hosts []HostUse `json:"hosts,omitempty"`
	// Stated means that Title is the person's own, from save -m.
	Stated bool `json:"stated,omitempty"`
}

// Trivial reports whether the session only passed through the project.
func (s *Summary) Trivial() bool {
	for _, f := range s.Facts {
		if f.Kind != FactContext {
			return false
		}
	}
	return len(s.Notes) == 0 && !s.Stated
}

// FactKind is the question that a fact answers.
type FactKind string

// The kinds of fact, in the order that a briefing shows them.
const (
	FactContext FactKind = "context"  // an account, cluster or host
	FactLeftOff FactKind = "left_off" // still running, or cut off
	FactFailing FactKind = "failing"  // failed and never passed
	FactFixed   FactKind = "fixed"    // failed, then passed
	FactChecked FactKind = "checked"  // looked at, with what it showed
	FactDid     FactKind = "did"      // changed something, or was run
	FactAsked   FactKind = "asked"    // a turn of a conversation
	FactNext    FactKind = "next"     // a hypothesis or next step from the model
	FactStory   FactKind = "story"    // the model's narrative of the session
)

// Fact is one derived line. Every field is untrusted recorded text, on one
// line: quote it wherever it is shown.
type Fact struct {
	Kind    FactKind `json:"kind"`
	Record  ID       `json:"record"`            // the evidence
	Command string   `json:"command,omitempty"` // shortened for reading
	Detail  string   `json:"detail,omitempty"`  // "exit 7: Connection refused (3 tries)"
	Fix     []string `json:"fix,omitempty"`     // for FactFixed, the commands that fixed it
	Model   bool     `json:"model,omitempty"`   // proposed by the model, not by a rule
}

// NoteKind is the word before the colon in "# todo: …".
type NoteKind string

// The kinds of note that can be typed at the prompt.
const (
	NoteTodo     NoteKind = "todo"
	NoteDone     NoteKind = "done"
	NoteRuledOut NoteKind = "ruled_out"
	NoteDecision NoteKind = "decision"
	NotePlain    NoteKind = "note"
	NoteRemember NoteKind = "remember" // classified like the remember command
)

// Note is something the person stated, in their own words.
type Note struct {
	Kind   NoteKind  `json:"kind"`
	Record ID        `json:"record"`
	At     time.Time `json:"at"`
	Text   string    `json:"text"`
}

// Fix is a failure and what cured it, worth a runbook entry.
type Fix struct {
	Signature string    `json:"signature"` // equal for the same error met again
	Problem   string    `json:"problem"`
	Steps     []string  `json:"steps"`
	Failure   ID        `json:"failure"`
	Success   ID        `json:"success"`
	At        time.Time `json:"at"`
	Where     string    `json:"where,omitempty"` // "AWS acme-prod · kube prod-eks"
	// Pattern is the solution with placeholders for the values of this one occurrence.
	Pattern string `json:"pattern"`
}

// ID is the same whenever the same error is fixed in the same way.
func (f Fix) ID() string {
	sum := sha256.Sum256([]byte(f.Signature + "\n" + f.Pattern))
	return hex.EncodeToString(sum[:6])
}

// Solution is the steps as one command line.
func (f Fix) Solution() string { return strings.Join(f.Steps, " && ") }

// HostUse counts the commands that reached one machine.
type HostUse struct {
	Target string `json:"target"` // "ops@10.0.0.50"
	Uses   int    `json:"uses"`
}
