package active

import (
	"errors"
	"os"
	"path/filepath"

	"shellmem/internal/assistant"
	"shellmem/internal/control"
	"shellmem/internal/home"
	"shellmem/internal/textfile"
)

func offDir(h *home.Home) string { return filepath.Join(h.Data("assistants"), "off") }

// NoteOff lets [Off] find this terminal from outside it. Call it once its recorder is off.
func NoteOff(h *home.Home) error {
	terminal := h.Getenv(control.TerminalVar)
	return textfile.Write(filepath.Join(offDir(h), filepath.Base(terminal)), []byte(terminal))
}

// Off reports whether recording is off where client runs. Codex runs the hooks
// of all its terminals in one background server, which cannot tell them apart,
// so for it any terminal that is off counts.
func Off(h *home.Home, client assistant.Client) (bool, error) {
	off, err := isOff(h.Getenv(control.TerminalVar))
	if off || client != assistant.Codex {
		return off, err
	}
	notes, _ := os.ReadDir(offDir(h)) // none until a terminal is turned off
	for _, note := range notes {
		terminal, _ := os.ReadFile(filepath.Join(offDir(h), note.Name()))
		if off, err := isOff(string(terminal)); off {
			return true, err
		}
		if _, err := os.Stat(string(terminal)); err != nil && len(terminal) > 0 {
			_ = os.Remove(filepath.Join(offDir(h), note.Name())) // the terminal has closed
		}
	}
	return false, nil
}

// isOff takes a recorder that does not answer for one that may have been turned off.
func isOff(terminal string) (bool, error) {
	reply, err := control.Here(func(string) string { return terminal }, control.Request{Op: control.Status})
	if errors.Is(err, control.ErrNoRecorder) {
		return false, nil
	}
	return reply.Off || err != nil, err
}
