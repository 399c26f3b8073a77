package control

import (
	"errors"
	"os"
	"testing"

	"shellmem/internal/journal"
	"shellmem/internal/session"
)

func TestBroadcastReachesEachLiveRecorderAndSkipsTheRest(t *testing.T) {
	dir, heard := t.TempDir(), make(chan string, 3)
	for _, id := range []session.ID{"one", "two"} {
		terminal, err := os.MkdirTemp("", "sm") // a socket's path must be short
		if err != nil {
			t.Fatal(err)
		}
		defer os.RemoveAll(terminal)
		stop, err := Serve(terminal, func(req Request) Reply {
			heard <- req.Text
			return Reply{Session: id}
		})
		if err != nil {
			t.Fatal(err)
		}
		defer stop()
		live := journal.For(dir, id).Hold(terminal)
		defer live.Close()
		reply, err := Here(func(string) string { return terminal }, Request{Op: Status})
		if err = errors.Join(err, live.Append()); err != nil || reply.Session != id {
			t.Fatalf("Here = %+v, %v", reply, err)
		}
		<-heard
	}
	if err := errors.Join(journal.For(dir, "assistant").Append(), Broadcast(dir, Request{Op: Forget, Text: "x"})); err != nil {
		t.Fatal(err)
	}
	if len(heard) != 2 || <-heard+<-heard != "xx" {
		t.Error("the two recorders did not each hear the request once")
	}
}

func TestHereWithoutARecorder(t *testing.T) {
	for _, terminal := range []string{"", t.TempDir()} {
		if _, err := Here(func(string) string { return terminal }, Request{Op: Status}); !errors.Is(err, ErrNoRecorder) {
			t.Errorf("terminal %q: err = %v, want ErrNoRecorder", terminal, err)
		}
	}
}
