// Package session holds the types that every other package shares: what was
// recorded, and what a summary made of it. It imports nothing of ours.
package session

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"time"
)

// ID names a session or a record. Ours are 64 random bits in hex; imported
// ones may be any text.
type ID string

// NewID returns a random ID.
func NewID() ID {
	var b [8]byte
	rand.Read(b[:])
	return ID(hex.EncodeToString(b[:]))
}

// Short is the form shown to people. Commands accept it as a prefix.
func (id ID) Short() string {
	const shown = 8
	// An imported ID such as "incident-42" has its meaning at the end.
	if _, err := hex.DecodeString(string(id)); err != nil || len(id) <= shown {
		return string(id)
	}
	return string(id[:shown])
}

// ProjectID names a project for good, wherever its folder moves.
type ProjectID string

// Kind says what a record's Command field holds.
type Kind string

// The kinds of record.
const (
	KindCommand Kind = "command" // a line typed at a prompt or run by an assistant
	KindPrompt  Kind = "prompt"  // what the person asked an assistant
	KindReply   Kind = "reply"   // what the assistant answered
	KindMessage Kind = "message" // the person's own summary, from save -m
)

// State says how far a command got.
type State string

// The states of a command.
const (
	Finished    State = "finished"
	Running     State = "running"
	Interrupted State = "interrupted"
)

// Author is User, or the name of the assistant that acted.
type Author string

// User is the person at the keyboard.
const User Author = "user"

// Limits on what one record keeps, in bytes.
const (
	MaxCommand = 64 << 10
	OutputHead = 16 << 10
	OutputTail = 48 << 10
)

// Record is one command or conversation turn. Its JSON form is the contract
// of "log --json" and "import jsonl". Its text is redacted before it is written anywhere.
type Record struct {
	ID      ID   `json:"id"`
	Session ID   `json:"session"`
	Kind    Kind `json:"kind"`
	// Project is the project's root folder when the command started.
	Project string `json:"project"`
	// ProjectID is looked up from Project by whoever saves or reads a journal.
	ProjectID ProjectID `json:"-"`
	Cwd       string    `json:"cwd"`
	Command   string    `json:"command"`
	// Expanded is Command with the shell's aliases replaced, if it used any.
	Expanded     string    `json:"expanded,omitempty"`
	Exit         *int      `json:"exit"` // nil when unknown
	Started      time.Time `json:"started"`
	DurationMS   int64     `json:"duration_ms"`
	Output       string    `json:"output"`
	OmittedBytes int64     `json:"omitted_bytes"`
	State        State     `json:"state"`
	Host         string    `json:"host"`
	Shell        string    `json:"shell"`
	Author       Author    `json:"author"`
	Context      Context   `json:"context"`
}

// Effective is the command line that the shell really ran.
func (r *Record) Effective() string { return cmp.Or(r.Expanded, r.Command) }

// Failed reports whether the command is known to have exited non-zero.
func (r *Record) Failed() bool { return r.Exit != nil && *r.Exit != 0 }

// Ended is when the command finished, or was last seen running.
func (r *Record) Ended() time.Time {
	return r.Started.Add(time.Duration(r.DurationMS) * time.Millisecond)
}
