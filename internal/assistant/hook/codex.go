package hook

import (
	"bytes"
	"encoding/json"
	"io"
	"net/url"
	"os"
	"time"
)

// addCodexStatus takes a command's status and folder from Codex's transcript,
// the only place that has them. Codex writes it in the background, so a call
// that is there without its result is worth a short wait.
func (o *outcome) addCodexStatus(transcript, callID string) {
	f, err := os.Open(transcript)
	if err != nil {
		return
	}
	defer f.Close()
	const tries, pause = 15, 2 * time.Millisecond
	for range tries {
		size, _ := f.Seek(0, io.SeekEnd)
		// The result repeats the command's output, so its line can be long.
		found, called := o.scanCodex(tail(f, size, 32<<10), callID)
		if !found && !called && size > 32<<10 {
			found, called = o.scanCodex(tail(f, size, 4<<20), callID)
		}
		if found || !called {
			return
		}
		time.Sleep(pause)
	}
}

func (o *outcome) scanCodex(lines []byte, callID string) (found, called bool) {
	quoted := []byte(`"` + callID + `"`)
	for line := range bytes.Lines(lines) {
		var entry struct {
			Payload struct {
				Item struct {
					Type, ID, Cwd string
					Exit          *int `json:"exit_code"`
					Duration      struct{ Secs, Nanos int64 }
				}
			}
		}
		if !bytes.Contains(line, quoted) || !json.Valid(line) {
			continue
		}
		called = true
		_ = json.Unmarshal(line, &entry) // other kinds of line have other shapes
		if item := entry.Payload.Item; item.Type == "CommandExecution" && item.ID == callID {
			found, o.exit, o.durationMS = true, item.Exit, item.Duration.Secs*1000+item.Duration.Nanos/1e6
			if dir, err := url.Parse(item.Cwd); err == nil {
				o.dir = dir.Path
			}
		}
	}
	return found, called
}

// codexPlanning reports whether the turn under way began in plan mode, which
// Codex leaves out of its events and writes in its transcript.
func codexPlanning(transcript string) bool {
	f, err := os.Open(transcript)
	if err != nil {
		return false
	}
	defer f.Close()
	size, _ := f.Seek(0, io.SeekEnd)
	// Inside recorded text these quotes would be escaped.
	const field = `"collaboration_mode_kind":`
	for _, window := range []int64{128 << 10, 16 << 20} {
		data := tail(f, size, window)
		if i := bytes.LastIndex(data, []byte(field)); i >= 0 {
			return bytes.HasPrefix(data[i+len(field):], []byte(`"plan"`))
		}
	}
	return false
}
