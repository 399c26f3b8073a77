package lock

import (
	"path/filepath"
	"testing"
	"time"
)

func TestAHolderHearsOfAWaiter(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	release, err := Exclusive(path, 0)
	if err != nil || Wanted(path) {
		t.Fatalf("with nobody waiting: err = %v, wanted %t", err, Wanted(path))
	}
	got := make(chan error)
	go func() {
		release, err := Shared(path, time.Minute)
		if err == nil {
			release()
		}
		got <- err
	}()
	for deadline := time.Now().Add(30 * time.Second); !Wanted(path); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the waiter was never heard")
		}
	}
	if release(); <-got != nil || Wanted(path) {
		t.Error("the waiter failed, or is still counted")
	}
}
