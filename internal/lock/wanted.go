package lock

import (
	"context"
	"os"

	"github.com/gofrs/flock"
)

func waitersFile(path string) string { return path + ".wanted" }

// announce tells the holder of a lock, until done is called, that someone waits for it.
func announce(ctx context.Context, path string) (done func()) {
	l := flock.New(waitersFile(path), flock.SetFlag(os.O_RDONLY)) // missing, unless a holder has ever asked
	// Wanted holds this for an instant. Unheard, the waiter still gets its turn when the holder ends.
	_, _ = l.TryRLockContext(ctx, retry)
	return func() { _ = l.Close() }
}

// Wanted reports whether someone is waiting for the lock at path. Long work
// asks it, so as to pay for a pause only when that helps another. It hears
// only those who began to wait after it was first asked.
func Wanted(path string) bool {
	l := flock.New(waitersFile(path))
	defer l.Close()
	free, err := l.TryLock()
	return err == nil && !free
}
