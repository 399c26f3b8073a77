package glpi

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"time"

	"shellmem/internal/home"
	"shellmem/internal/project"
	"shellmem/internal/textfile"
	"shellmem/memory"
)

const ledgerFile = "glpi.json"

// standing is where a ticket was when last seen.
type standing string

const (
	assigned  standing = "assigned"
	elsewhere standing = "elsewhere" // open, and not the user's
	missing   standing = "missing"   // deleted, or hidden from the user
	solved    standing = "solved"
)

// sighting is what a sync last knew of a ticket. It holds no ticket text.
type sighting struct {
	Standing standing        `json:"standing"`
	Wording  string          `json:"wording,omitempty"` // digest of the task's text, if a sync wrote it
	Priority memory.Priority `json:"priority,omitempty"`
	At       time.Time       `json:"at"`
}

// ledger tells our wording from the user's, and a task that they finished or
// removed from one never added. It sits beside the memory, one file a host, so
// that machines share it without conflicts.
type ledger map[int]sighting

func readLedger(h *home.Home) ledger {
	all := ledger{}
	dir := filepath.Dir(project.HostDir(h))
	hosts, _ := os.ReadDir(dir) // none before the first sync
	for _, host := range hosts {
		var one ledger
		data, _ := textfile.Read(filepath.Join(dir, host.Name(), ledgerFile))
		_ = json.Unmarshal(data, &one) // without it, every task counts as the user's own
		for id, s := range one {
			if s.At.After(all[id].At) {
				all[id] = s
			}
		}
	}
	return all
}

func (l ledger) note(id int, s sighting) {
	if s.At = l[id].At; s != l[id] {
		s.At = time.Now().UTC()
		l[id] = s
	}
}

func (l ledger) save(h *home.Home) error {
	if maps.Equal(l, readLedger(h)) {
		return nil
	}
	data, err := json.MarshalIndent(l, "", " ")
	if err != nil {
		return err
	}
	return textfile.Write(filepath.Join(project.HostDir(h), ledgerFile), append(data, '\n'))
}

func digest(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }
