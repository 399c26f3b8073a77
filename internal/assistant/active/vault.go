package active

import (
	"bytes"
	"encoding/json"
	"os"

	"golang.org/x/sys/unix"

	"shellmem/internal/session"
)

const vaultSize = 64 << 10

// Vault holds the secrets that a session has shown, so that each event, though
// a process of its own, masks them wherever they appear. It is a private System
// V memory segment, which Linux and macOS both have and which is never a file.
// Even a hash on disk would give a weak password away.
type Vault struct {
	Segment int `json:"segment"`
	// Label opens the segment. After a restart its number may be another program's.
	Label session.ID `json:"label"`
}

// with runs use on the segment's contents, if it still exists and is ours.
func (v Vault) with(use func(contents []byte)) bool {
	var about unix.SysvShmDesc
	if v.Label == "" {
		return false
	}
	if _, err := unix.SysvShmCtl(v.Segment, unix.IPC_STAT, &about); err != nil || int(about.Perm.Uid) != os.Geteuid() {
		return false
	}
	memory, err := unix.SysvShmAttach(v.Segment, 0, 0)
	if err != nil {
		return false
	}
	contents, ours := bytes.CutPrefix(memory, []byte(v.Label))
	if ours {
		use(contents)
	}
	return unix.SysvShmDetach(memory) == nil && ours
}

// Read returns the secrets, or none if the segment is gone.
func (v Vault) Read() (secrets []string) {
	v.with(func(contents []byte) {
		_ = json.NewDecoder(bytes.NewReader(contents)).Decode(&secrets) // empty if a writer was killed
	})
	return secrets
}

// Write keeps the latest secrets that fit.
func (v *Vault) Write(secrets []string) error {
	data, err := json.Marshal(secrets)
	if err != nil {
		return err
	}
	if len(data) > vaultSize {
		return v.Write(secrets[1:])
	}
	if v.with(func(contents []byte) { clear(contents[copy(contents, data):]) }) {
		return nil
	}
	label := session.NewID()
	segment, err := unix.SysvShmGet(unix.IPC_PRIVATE, len(label)+vaultSize, unix.IPC_CREAT|0o600)
	if err != nil {
		return err
	}
	*v = Vault{segment, label}
	memory, err := unix.SysvShmAttach(segment, 0, 0)
	if err != nil {
		return err
	}
	copy(memory, append([]byte(label), data...))
	return unix.SysvShmDetach(memory)
}

// Destroy wipes the segment and gives it back.
func (v *Vault) Destroy() {
	if v.with(func(contents []byte) { clear(contents) }) {
		_, _ = unix.SysvShmCtl(v.Segment, unix.IPC_RMID, nil) // it is empty now, and goes at the next restart
	}
	*v = Vault{}
}
