package connect

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"shellmem/internal/assistant"
	"shellmem/internal/home"
	"shellmem/internal/textfile"
)

// receipt remembers a connection: its access, and how to undo it to the byte.
type receipt struct {
	Access  Access                `json:"access"`
	Files   map[string]provenance `json:"files"`
	Folders []string              `json:"folders,omitempty"` // that we created

	path  string
	found bool
}

type provenance struct {
	Written string `json:"written"`          // digest of what we last wrote
	Backup  string `json:"backup,omitempty"` // the file before we came; empty if there was none
}

// readReceipt never fails: without one, removal goes entry by entry.
func readReceipt(h *home.Home, client assistant.Client) *receipt {
	r := &receipt{path: filepath.Join(h.Data("assistants"), string(client)+".json")}
	data, _ := os.ReadFile(r.path)
	if r.found = json.Unmarshal(data, r) == nil; r.Files == nil {
		r.Files = map[string]provenance{}
	}
	return r
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// original returns what path held before we came, if now is still what we wrote.
func (r *receipt) original(path, now string) (string, bool) {
	p := r.Files[path]
	if p.Written != digest(now) {
		return "", false
	}
	if p.Backup == "" {
		return "", true
	}
	data, err := os.ReadFile(p.Backup)
	return string(data), err == nil
}

func (r *receipt) note(c Change) {
	switch p := r.Files[c.Path]; {
	case p.Written == digest(c.Old):
		r.Files[c.Path] = provenance{digest(c.New), p.Backup}
	case c.untouched:
		r.Files[c.Path] = provenance{digest(c.New), c.Backup}
	default:
		delete(r.Files, c.Path) // the user's later edits are in no backup that is free of us
	}
}

func (r *receipt) noteFolders(path string) {
	for dir := filepath.Dir(path); ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
			return
		}
		r.Folders = append(r.Folders, dir)
	}
}

func (r *receipt) save() error {
	data, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		return err
	}
	return textfile.Write(r.path, append(data, '\n'))
}

func (r *receipt) remove() error {
	for _, dir := range slices.Backward(slices.Sorted(slices.Values(r.Folders))) {
		_ = os.Remove(dir) // it stays if anything else has been put in it
	}
	if err := os.Remove(r.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
