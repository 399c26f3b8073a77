package testhome

import (
	"strconv"
	"strings"
	"time"

	"shellmem/internal/journal"
	"shellmem/internal/session"
)

// Commands makes the records of a session in the project at root, a minute
// apart. A line is a command that passed, or "command => status output".
func Commands(id session.ID, root string, start time.Time, lines ...string) []session.Record {
	var records []session.Record
	for i, line := range lines {
		command, result, _ := strings.Cut(line, " => ")
		status, output, _ := strings.Cut(result, " ")
		exit, _ := strconv.Atoi(status)
		records = append(records, session.Record{
			ID: session.NewID(), Session: id, Kind: session.KindCommand, Project: root, Cwd: root,
			Command: command, Exit: &exit, Output: output, State: session.Finished,
			Started: start.Add(time.Duration(i) * time.Minute).UTC(), DurationMS: 100, Host: "laptop", Shell: "zsh", Author: session.User,
		})
	}
	return records
}

// Open leaves records in their journal, as a session that goes on does.
func (s *Scratch) Open(records []session.Record) journal.Journal {
	s.t.Helper()
	j := journal.For(s.Home().JournalDir(), records[0].Session)
	if err := j.Append(records...); err != nil {
		s.t.Fatal(err)
	}
	return j
}

// Ended is [Scratch.Open] for a session that is over and not yet saved.
func (s *Scratch) Ended(records []session.Record) journal.Journal {
	s.t.Helper()
	j := s.Open(records)
	if err := j.End(); err != nil {
		s.t.Fatal(err)
	}
	return j
}

// Must returns a value, or fails the test through a panic that names the error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
