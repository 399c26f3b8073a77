package journal

import (
	"errors"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"shellmem/internal/session"
)

// Live is a journal held open by a recorder. The kernel drops the hold when
// the recorder dies, which is how readers tell a crash from a quiet terminal.
type Live struct {
	journal Journal
	address string
	hold    *os.File
}

// Hold returns the journal for the recorder at the given address. Nothing is
// written before the first record.
func (j Journal) Hold(address string) *Live { return &Live{journal: j, address: address} }

// Recorder is the address given to [Journal.Hold], or empty if no recorder is alive.
func (j Journal) Recorder() string {
	if !j.held() {
		return ""
	}
	address, _ := os.ReadFile(j.livePath())
	return string(address)
}

// Append adds records, which must be redacted already.
func (l *Live) Append(records ...session.Record) error {
	// The data folder can be deleted under an open terminal.
	if path := l.journal.livePath(); l.hold == nil || !isAt(l.hold, path) {
		f, err := openCreatingDir(path, os.O_CREATE|os.O_RDWR)
		if err != nil {
			return err
		}
		if l.hold != nil {
			l.hold.Close()
		}
		l.hold = f
		if err := unix.Flock(int(f.Fd()), unix.LOCK_EX); err != nil {
			return err
		}
		_, _ = f.WriteString(l.address) // on a full disk the append below reports it
	}
	return l.journal.Append(records...)
}

// Close ends the session.
func (l *Live) Close() error {
	if l.hold == nil {
		return nil
	}
	return errors.Join(l.journal.End(), ignoreMissing(os.Remove(l.journal.livePath())), l.hold.Close())
}

func (j Journal) livePath() string { return strings.TrimSuffix(j.Path, suffix) + ".live" }

func (j Journal) held() bool {
	f, err := os.Open(j.livePath())
	if err != nil {
		return false
	}
	defer f.Close()
	return busy(f, unix.LOCK_SH)
}
