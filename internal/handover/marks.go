package handover

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"shellmem/internal/home"
	"shellmem/internal/lock"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/textfile"
)

// marks is what clear and compact leave for the next hand-over of a project:
// times and IDs, and no recorded text.
type marks struct {
	// Cleared hides what had started by then, unless a session is asked for by ID.
	Cleared time.Time `json:"cleared,omitzero"`
	// Ahead does the same for sessions dated later than the clock was, such as imported ones.
	Ahead map[session.ID]time.Time `json:"ahead,omitempty"`
	// Compacted is, for each session, the last record that is to be summarized.
	Compacted map[session.ID]session.ID `json:"compacted,omitempty"`
}

func (m *marks) cleared(id session.ID) time.Time {
	if at, ahead := m.Ahead[id]; ahead {
		return at
	}
	return m.Cleared
}

func marksFile(h *home.Home, p project.Project) string {
	return filepath.Join(h.Data("handover"), project.SafeName(string(p.ID))+".json")
}

func readMarks(h *home.Home, p project.Project) (*marks, error) {
	m := &marks{Ahead: map[session.ID]time.Time{}, Compacted: map[session.ID]session.ID{}}
	data, err := os.ReadFile(marksFile(h, p))
	if errors.Is(err, fs.ErrNotExist) {
		return m, nil
	} else if err == nil {
		err = json.Unmarshal(data, m)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w\ndelete it to undo 'clear' and 'compact' in this project", marksFile(h, p), err)
	}
	return m, nil
}

func changeMarks(h *home.Home, p project.Project, change func(*marks)) error {
	release, err := lock.Exclusive(h.LockFile("handover"), 5*time.Second)
	if err != nil {
		return err
	}
	defer release()
	m, err := readMarks(h, p)
	if err != nil {
		return err
	}
	change(m)
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return textfile.Write(marksFile(h, p), append(data, '\n'))
}
