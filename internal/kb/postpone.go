package kb

import (
	"os"
	"time"

	"shellmem/internal/home"
	"shellmem/internal/textfile"
)

func postponedFile(h *home.Home) string { return h.Data("kb-due") }

// Postpone notes that a [RefreshAll] is owed, for the background save or the
// next search to do, whichever is first. It reports whether there may be anything to refresh.
func Postpone(h *home.Home) bool {
	if all, err := All(h); err == nil && len(all) == 0 {
		return false
	}
	// Without the note, the background save refreshes them all the same.
	_ = os.WriteFile(postponedFile(h), []byte(time.Now().Format(time.RFC3339Nano)), textfile.FileMode)
	return true
}

// Postponed reports whether a [RefreshAll] is owed.
func Postponed(h *home.Home) bool {
	_, err := os.Stat(postponedFile(h))
	return err == nil
}

// settle returns the function that ends a refresh begun now. One that is
// postponed meanwhile is still owed.
func settle(h *home.Home) func() {
	before, _ := os.ReadFile(postponedFile(h))
	return func() {
		if now, err := os.ReadFile(postponedFile(h)); err == nil && string(now) == string(before) {
			_ = os.Remove(postponedFile(h)) // at worst, the next search looks again
		}
	}
}
