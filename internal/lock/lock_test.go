package lock

import (
	"errors"
	"path/filepath"
	"testing"
	"time"
)

func TestReadersShareAndAWriterWaitsForThem(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "lock")
	first, err1 := Shared(path, 0)
	second, err2 := Shared(path, 0)
	if err := errors.Join(err1, err2); err != nil {
		t.Fatal(err)
	}
	first()
	if _, err := Exclusive(path, 0); !errors.Is(err, ErrBusy) {
		t.Fatalf("beside a reader: err = %v, want ErrBusy", err)
	}
	go second()
	release, err := Exclusive(path, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	if _, err := Shared(path, 0); !errors.Is(err, ErrBusy) {
		t.Errorf("beside a writer: err = %v, want ErrBusy", err)
	}
}
