package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"syscall"
	"time"

	"github.com/dgraph-io/badger/v4/y"
	"github.com/dustin/go-humanize"

	"shellmem/internal/health"
	"shellmem/internal/home"
	"shellmem/internal/lock"
	"shellmem/internal/ui"
)

// Check reads a sample of the store, all of a small one, and reports on it and on any that were set aside.
func Check(h *home.Home) []health.Finding {
	dir := locate(h)
	found := health.Finding{Check: "store", Detail: "empty until the first save"}
	err := View(h, func(r *Reader) error {
		if !dir.has(formatFile) {
			return nil
		}
		records := 0
		for _, s := range r.meta.Segments {
			records += s.Rows
		}
		found.Detail = fmt.Sprintf("%s in %s; output takes %s of the %s allowed", ui.Count(records, "record"),
			humanize.Bytes(uint64(dir.size())), humanize.Bytes(uint64(max(r.meta.Output, 0))), humanize.Bytes(h.Config.Store.MaxOutput.Bytes))
		if checked, whole, err := r.data.keyValues.(tables).verifySample(); err != nil {
			return err
		} else if !whole {
			found.Detail += "; a random " + humanize.Bytes(uint64(checked)) + " of it reads well"
		}
		return dir.needRoom(0)
	})
	if err != nil {
		found.Detail, found.Fix = err.Error(), remedy(h, err)
	}
	findings := []health.Finding{found}
	if onNetwork(filepath.Dir(string(dir))) {
		findings = append(findings, health.Finding{
			Check: "store", Detail: h.Abbreviate(h.DataDir) + " is on a network file system, where locks and mapped files are slow and unsafe",
			Fix: "point XDG_DATA_HOME at a local disk; memory.dir and archive.dir can stay shared",
		})
	}
	for _, aside := range SetAside(h, time.Time{}) {
		findings = append(findings, health.Finding{
			Check: "store", Detail: "a damaged store was set aside as " + h.Abbreviate(aside),
			Fix: "what could be read of it is in the new store; delete the folder once you no longer want it",
		})
	}
	return findings
}

// verifySample stops once it has read what a few milliseconds allow. Every read
// checks the blocks that it takes, so this only warns of a failing disk sooner.
func (all tables) verifySample() (checked int64, whole bool, err error) {
	const enough, stretch = 4 << 20, 512 << 10
	whole = true
	for _, i := range rand.Perm(len(all)) {
		t, err := all[i].open()
		if err != nil || checked > enough {
			return checked, false, err
		}
		if t.Size() <= enough {
			checked, err = checked+t.Size(), all[i].verify()
		} else {
			starts := t.KeySplits(int(t.Size()/stretch), nil)
			end, start := checked+stretch, y.ParseKey([]byte(starts[rand.IntN(len(starts))]))
			whole, err = false, all[i:i+1].walk(nil, start, false, func(key, value []byte) bool {
				checked += int64(len(key) + len(value))
				return checked < end
			})
		}
		if err != nil {
			return checked, false, err
		}
	}
	return checked, whole, nil
}

func remedy(h *home.Home, err error) string {
	switch {
	case errors.Is(err, ErrNewer):
		return "upgrade shellmem"
	case errors.Is(err, ErrDamaged):
		return "check the disk; a new store has taken its place"
	case errors.Is(err, lock.ErrBusy):
		return "wait for an import to end, or resume or end the stopped shellmem process that holds the lock"
	case errors.Is(err, syscall.ENOSPC):
		return "free some disk space, or lower store.max_output; unsaved sessions wait in their journals"
	}
	return "check that " + h.Abbreviate(string(locate(h))) + " is a folder that you can read and write"
}
