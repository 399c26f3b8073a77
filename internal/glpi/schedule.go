package glpi

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"shellmem/internal/health"
	"shellmem/internal/home"
	"shellmem/internal/lock"
	"shellmem/internal/textfile"
	"shellmem/internal/ui"
)

const interval = time.Hour

// lastFile is dated by the last attempt, and holds its error if it failed.
func lastFile(h *home.Home) string { return h.Data("glpi-last-sync") }

// Due reports whether a save should be followed by a sync. It reads no more than a file's date.
func Due(h *home.Home) bool {
	if h.Config.GLPI.URL == "" {
		return false
	}
	last, err := os.Stat(lastFile(h))
	return err != nil || time.Since(last.ModTime()).Abs() >= interval
}

// AfterSave syncs if that is due. It waits for the network, so call it in the
// background and with no lock held. A failure is kept for [Check] to report.
func AfterSave(ctx context.Context, h *home.Home) {
	if !Due(h) {
		return
	}
	release, err := lock.Exclusive(h.LockFile("glpi"), 0)
	if err != nil {
		return // another is at it
	}
	defer release()
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	if Due(h) {
		_, _ = attempt(ctx, h)
	}
}

// attempt syncs, under the lock. A failure uses up the hour too, so that a GLPI
// that is down is not asked at every save; having no token does not.
func attempt(ctx context.Context, h *home.Home) ([]Change, error) {
	if !hasToken(h) {
		return nil, errNoToken
	}
	if err := textfile.Write(lastFile(h), []byte("it has not finished")); err != nil {
		return nil, err
	}
	changes, err := reconcile(ctx, h, false)
	var failure string
	if err != nil {
		failure = err.Error()
	}
	return changes, errors.Join(err, textfile.Write(lastFile(h), []byte(failure)))
}

// Check reports on the settings and the last sync, without using the network.
func Check(h *home.Home) []health.Finding {
	if h.Config.GLPI.URL == "" {
		return nil
	}
	found := func(text string) []health.Finding {
		detail, fix, _ := strings.Cut(text, "\n")
		return []health.Finding{{Check: "glpi", Detail: detail, Fix: fix}}
	}
	if _, err := apiURL(h.Config.GLPI.URL); err != nil {
		return found(err.Error() + "\nedit " + h.Abbreviate(h.ConfigFile()))
	} else if !hasToken(h) {
		return found(errNoToken.Error())
	}
	last, err := os.Stat(lastFile(h))
	if err != nil {
		return found("not synced yet; the next save will")
	}
	when := ui.When(last.ModTime(), time.Now())
	failure, _ := os.ReadFile(lastFile(h))
	if len(failure) == 0 {
		return found("synced " + when)
	}
	detail, fix, explained := strings.Cut(string(failure), "\n")
	if !explained {
		fix = "run 'shellmem glpi sync'"
	}
	return found("the sync of " + when + " failed: " + detail + "\n" + fix)
}
