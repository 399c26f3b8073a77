// Package store keeps records, summaries and the search index in Badger.
//
// Badger admits one process, so it is open only for the length of an [Update],
// under a lock. A [View] shares that lock, and reads Badger's tables without
// opening it. What an Update wrote is on disk when it returns nil. After a crash
// the next call recovers the store; if it is beyond that, the call sets it aside
// whole and returns [ErrDamaged].
package store

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"syscall"
	"time"

	"shellmem/internal/home"
	"shellmem/internal/index"
	"shellmem/internal/lock"
)

// Format is the version of the layout.
const Format = 1

// The errors that callers tell apart.
var (
	ErrNotFound  = errors.New("not found")
	ErrAmbiguous = errors.New("more than one id begins with that")
	ErrNewer     = errors.New("written by a newer shellmem")
	ErrDamaged   = errors.New("the store is damaged")
)

// wait is how long a call waits for the one before it. Tests shorten it.
var wait = 20 * time.Second

// Writers take turns under one lock. The other is held by whoever has the
// files open, so that readers can go on while a writer only copies them.
func lockWriters(h *home.Home) (func(), error) {
	return lock.Exclusive(writersLock(h), wait)
}

func writersLock(h *home.Home) string { return h.LockFile("store-writer") }

func filesLock(h *home.Home) string { return h.LockFile("store") }

// View runs read on the store, which is empty if nothing was ever written.
// Writers wait meanwhile, so read should not wait for a person.
func View(h *home.Home, read func(*Reader) error) error {
	for attempt := range 3 {
		if done, err := tryView(h, read, attempt > 0); done {
			return settle(h, err)
		}
		// Only what was closed cleanly is all in its tables. On a full disk
		// the latest records may stay unindexed, and are still in their journals.
		if err := Update(h, func(*Writer) error { return nil }); err != nil && (attempt > 0 || !errors.Is(err, syscall.ENOSPC)) {
			return err
		}
	}
	return fmt.Errorf("%s: %w", locate(h), lock.ErrBusy)
}

func tryView(h *home.Home, read func(*Reader) error, mayLag bool) (done bool, err error) {
	var all tables
	if _, err := os.Stat(h.DataDir); !errors.Is(err, os.ErrNotExist) {
		release, err := lock.Shared(filesLock(h), wait)
		if err != nil {
			return true, err
		}
		defer release()
		var state state
		if state, all, err = locate(h).inspect(); err != nil || state == unsealed {
			return err != nil, err
		}
		defer func() { go all.close() }() // unmapping can take as long as the read
	}
	r, err := newReader(all, len(all) > 0)
	if err != nil || !mayLag && r.meta.lags() {
		return err != nil, err
	}
	return true, read(r)
}

// Update runs write on the store, creating it if need be. It is no
// transaction: what was put before an error or a crash may stay.
func Update(h *home.Home, write func(*Writer) error) error { return update(h, hurried, write) }

// Tidy merges what updates have left, if that is due. It is for a process that
// nobody waits for: an Update does the same only once there is much more.
func Tidy(h *home.Home) error {
	var loose int64
	if err := View(h, func(r *Reader) error { loose = r.meta.Loose; return nil }); err != nil {
		return err
	}
	if loose <= unhurried.loose && !locate(h).crowded(unhurried) {
		return nil
	}
	return update(h, unhurried, func(*Writer) error { return nil })
}

func update(h *home.Home, limit clutter, write func(*Writer) error) error {
	release, err := lockWriters(h)
	if err != nil {
		return err
	}
	err = updateAndRepack(h, limit, write)
	release()
	return settle(h, err)
}

func updateAndRepack(h *home.Home, limit clutter, write func(*Writer) error) error {
	dir := locate(h)
	release, err := lock.Exclusive(filesLock(h), wait)
	if err != nil {
		return err
	}
	w, err := updateFolder(dir, limit, int64(h.Config.Store.MaxOutput.Bytes), write)
	release()
	if err != nil {
		return err
	}
	how := w.repacking(limit)
	if how == nil {
		return nil
	}
	required := w.meta.Remnants
	if w.written > limit.loose {
		debug.FreeOSMemory() // an import's, before the old files and the new are both mapped
	}
	if err := dir.repack(filesLock(h), how); required || errors.Is(err, errUnreadable) {
		return err
	}
	return nil // it was only for speed, and the next update tries again
}

func updateFolder(dir folder, limit clutter, maxOutput int64, write func(*Writer) error) (*Writer, error) {
	w, err := openWriter(dir, limit)
	if err != nil {
		return nil, err
	}
	if err = w.sweep(); err == nil {
		err = write(w)
	}
	if err == nil {
		err = w.finish(maxOutput)
	}
	if closeErr := w.close(); closeErr != nil {
		return nil, errors.Join(err, closeErr) // left unsealed, so that the next call recovers it
	}
	return w, errors.Join(err, dir.seal(w.before))
}

// settle sets the store aside if err says that it is damaged.
func settle(h *home.Home, err error) error {
	if !errors.Is(err, errUnreadable) && !errors.Is(err, index.ErrCorrupt) {
		return err
	}
	return setAside(h, err)
}
