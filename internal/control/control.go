// Package control lets a command talk to the recorder of an open terminal,
// over a socket that only its user can reach.
package control

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"time"

	"shellmem/internal/journal"
	"shellmem/internal/session"
)

// TerminalVar names the recorder's private folder to every program in its terminal.
const TerminalVar = "SHELLMEM_TERMINAL"

const patience = 2 * time.Second

// ErrNoRecorder means that nothing is recording the terminal.
var ErrNoRecorder = errors.New("this terminal is not being recorded")

// Op is what a recorder is asked to do.
type Op string

// The requests that a recorder answers.
const (
	Status Op = "status"
	Flush  Op = "flush"  // journal all it has seen, a running command's output too
	Off    Op = "off"    // record nothing until On
	On     Op = "on"     // record again
	Clear  Op = "clear"  // end the session and begin another
	Forget Op = "forget" // never again write Text, or any of Records
	Nested Op = "nested" // the shell PID has a recorder of its own
)

// Request is one question to a recorder.
type Request struct {
	Op      Op           `json:"op"`
	Text    string       `json:"text,omitempty"`
	Records []session.ID `json:"records,omitempty"`
	PID     int          `json:"pid,omitempty"`
}

// Reply describes the recorder once it has done what was asked.
type Reply struct {
	Session session.ID `json:"session"`
	Mode    string     `json:"mode"`
	Reason  string     `json:"reason"` // why that mode
	Off     bool       `json:"off"`
	Problem string     `json:"problem,omitempty"` // why recording fails, if it does
	// Encloses answers Nested: that shell runs inside this terminal's current command.
	Encloses bool `json:"encloses,omitempty"`
}

// Here asks the recorder of the terminal that this process runs in.
func Here(getenv func(string) string, req Request) (Reply, error) {
	return ask(getenv(TerminalVar), req)
}

// Broadcast asks every recorder that has a journal in dir.
func Broadcast(dir string, req Request) error {
	journals, err := journal.List(dir)
	answers := make(chan error)
	for _, j := range journals {
		go func() {
			_, err := ask(j.Recorder(), req)
			answers <- err
		}()
	}
	for range journals {
		if failed := <-answers; !errors.Is(failed, ErrNoRecorder) {
			err = errors.Join(err, failed)
		}
	}
	return err
}

func ask(terminal string, req Request) (Reply, error) {
	var reply Reply
	if terminal == "" {
		return reply, ErrNoRecorder
	}
	conn, err := net.DialTimeout("unix", socket(terminal), patience)
	if err != nil {
		return reply, ErrNoRecorder
	}
	defer conn.Close()
	if err = conn.SetDeadline(time.Now().Add(patience)); err == nil {
		err = errors.Join(json.NewEncoder(conn).Encode(req), json.NewDecoder(conn).Decode(&reply))
	}
	if err != nil {
		return reply, fmt.Errorf("the recorder at %s did not answer: %w", terminal, err)
	}
	return reply, nil
}

// Serve answers requests for a terminal's folder until stop is called.
func Serve(terminal string, answer func(Request) Reply) (stop func(), err error) {
	listener, err := net.Listen("unix", socket(terminal))
	if err != nil {
		return nil, err
	}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			var req Request
			if conn.SetDeadline(time.Now().Add(patience)) == nil && json.NewDecoder(conn).Decode(&req) == nil {
				_ = json.NewEncoder(conn).Encode(answer(req)) // the asker reports a lost reply
			}
			conn.Close()
		}
	}()
	return func() { listener.Close() }, nil
}

func socket(terminal string) string { return filepath.Join(terminal, "control") }
