// Package journal keeps each session in an append-only file until it is saved.
//
// A journal is JSON Lines: a header, then records and end marks. A record may
// appear several times as its command progresses, and the last one counts. A
// torn line costs that line only. Appends, rewrites and removal take a lock on
// the file, so any process may do them while the session is open.
package journal

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"shellmem/internal/session"
)

// Format is the version of the file layout.
const Format = 1

// ErrNewer means that a later shellmem wrote the journal. It is left untouched.
var ErrNewer = errors.New("written by a newer shellmem")

const suffix = ".jsonl"

// entry is one line after the header. One of its fields is set.
type entry struct {
	Record *session.Record `json:"record,omitempty"`
	End    time.Time       `json:"end,omitzero"`
}

// Journal is the file of one session. It need not exist yet.
type Journal struct {
	Session session.ID
	Path    string
}

// For names the journal of a session in dir.
func For(dir string, id session.ID) Journal {
	return Journal{Session: id, Path: filepath.Join(dir, url.PathEscape(string(id))+suffix)}
}

// List returns the journals in dir.
func List(dir string) ([]Journal, error) {
	files, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var all []Journal
	for _, f := range files {
		name, ok := strings.CutSuffix(f.Name(), suffix)
		if id, err := url.PathUnescape(name); ok && err == nil {
			all = append(all, For(dir, session.ID(id)))
		}
	}
	return all, err
}
