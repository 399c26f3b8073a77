package hook

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"

	"shellmem/internal/assistant"
	"shellmem/internal/home"
)

// kiroReply reads the turn's last answer from Kiro's transcript, for the builds
// whose stop event does not carry it.
func kiroReply(h *home.Home, id string) (reply string) {
	f, err := os.Open(filepath.Join(assistant.Kiro.Dir(h), "sessions", "cli", filepath.Base(id)+".jsonl"))
	if err != nil {
		return ""
	}
	defer f.Close()
	size, _ := f.Seek(0, io.SeekEnd)
	lines := bytes.Split(tail(f, size, 256<<10), []byte("\n"))
	for i := len(lines) - 1; i >= 0 && reply == ""; i-- {
		var entry struct {
			Kind string
			Data struct {
				Content []struct{ Kind, Data, Text string }
			}
		}
		_ = json.Unmarshal(lines[i], &entry) // parts that are not text have other shapes
		if entry.Kind == "Prompt" {
			break // what comes before was an earlier turn's
		}
		for _, part := range entry.Data.Content {
			if entry.Kind == "AssistantMessage" && part.Kind == "text" {
				reply = strings.TrimSpace(reply + "\n" + part.Data + part.Text)
			}
		}
	}
	return reply
}

// tail returns at most the last window bytes of a file of the given size.
func tail(f *os.File, size, window int64) []byte {
	data := make([]byte, min(window, size))
	n, _ := f.ReadAt(data, size-int64(len(data)))
	return data[:n]
}
