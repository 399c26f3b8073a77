// Package lock makes processes take turns. A lock dies with its holder, and
// nobody waits for ever behind a stuck one.
package lock

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"shellmem/internal/textfile"
)

// ErrBusy means that another process held the lock for the whole wait.
var ErrBusy = errors.New("held by another shellmem process")

const retry = 3 * time.Millisecond

// Exclusive waits until nobody else holds the lock file at path.
func Exclusive(path string, wait time.Duration) (release func(), err error) {
	return take(path, wait, (*flock.Flock).TryLockContext)
}

// Shared waits until nobody holds the lock file at path exclusively.
func Shared(path string, wait time.Duration) (release func(), err error) {
	return take(path, wait, (*flock.Flock).TryRLockContext)
}

func take(path string, wait time.Duration, try func(*flock.Flock, context.Context, time.Duration) (bool, error)) (func(), error) {
	if err := os.MkdirAll(filepath.Dir(path), textfile.DirMode); err != nil {
		return nil, err
	}
	// An expired context would refuse even a free lock.
	ctx, cancel := context.WithTimeout(context.Background(), max(wait, 50*time.Millisecond))
	defer cancel()
	defer announce(ctx, path)()
	l := flock.New(path)
	if _, err := try(l, ctx, retry); err != nil {
		if errors.Is(err, context.DeadlineExceeded) {
			err = ErrBusy
		}
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return func() { _ = l.Close() }, nil
}
