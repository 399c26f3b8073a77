package store

import (
	"shellmem/internal/home"
	"shellmem/internal/lock"
)

// Wanted reports whether a [View] or an [Update] is waiting, as [lock.Wanted] does.
func Wanted(h *home.Home) bool {
	readers, writers := lock.Wanted(filesLock(h)), lock.Wanted(writersLock(h))
	return readers || writers
}
