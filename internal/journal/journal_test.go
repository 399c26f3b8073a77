package journal

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"shellmem/internal/session"
)

type fataler interface {
	Helper()
	Fatal(...any)
}

func check(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t fataler, j Journal) *Contents {
	t.Helper()
	c, err := j.Read()
	check(t, err)
	return c
}

func record(id string, state session.State) session.Record {
	return session.Record{ID: session.ID(id), Project: "/p", Command: "echo " + id, State: state}
}

func ids(records []session.Record) string {
	var all []string
	for _, r := range records {
		all = append(all, string(r.ID))
	}
	return strings.Join(all, " ")
}

// Whatever is appended, saved, torn or rewritten, a reader sees the latest
// form of each record, and as unsaved exactly those written since the save.
func TestAgainstModel(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		j := For(dir, session.NewID())
		check(t, j.Append())
		outputs, unsaved, ended := map[session.ID]string{}, map[session.ID]bool{}, false
		t.Repeat(map[string]func(*rapid.T){
			"append": func(t *rapid.T) {
				r := record(rapid.StringMatching(`[a-f]`).Draw(t, "id"), session.Finished)
				r.Output = rapid.OneOf(rapid.String(), rapid.Just("\n{\"end\":\"2020-01-01T00:00:00Z\"}\n")).Draw(t, "output")
				check(t, j.Append(r))
				outputs[r.ID], unsaved[r.ID], ended = r.Output, true, false
			},
			"save": func(t *rapid.T) {
				check(t, j.MarkSaved(read(t, j)))
				clear(unsaved)
			},
			"end": func(t *rapid.T) {
				check(t, j.End())
				ended = true
			},
			"tear": func(t *rapid.T) {
				f, err := os.OpenFile(j.Path, os.O_APPEND|os.O_WRONLY, 0)
				check(t, err)
				_, err = f.WriteString(`{"record":{"id":"torn","command":"ec`)
				check(t, errors.Join(err, f.Close()))
				ended = false
			},
			"forget": func(t *rapid.T) {
				check(t, j.Rewrite(func(r *session.Record) bool { return r.ID != "a" }))
				delete(outputs, "a")
				clear(unsaved)
				for id := range outputs {
					unsaved[id] = true
				}
			},
			"": func(t *rapid.T) {
				c := read(t, j)
				got := map[session.ID]string{}
				for _, r := range c.Records {
					got[r.ID] = r.Output
				}
				if !maps.Equal(got, outputs) || c.Ended != ended {
					t.Fatalf("read %q, ended %t; want %q, %t", got, c.Ended, outputs, ended)
				}
				tail, err := j.ReadUnsaved(nil)
				check(t, err)
				for _, records := range [][]session.Record{c.Unsaved, tail} {
					stale := slices.ContainsFunc(records, func(r session.Record) bool { return !unsaved[r.ID] || r.Output != outputs[r.ID] })
					if stale || len(records) != len(unsaved) || c.Saved && len(unsaved) > 0 {
						t.Fatalf("unsaved %q, Saved %t; want %v", ids(records), c.Saved, unsaved)
					}
				}
			},
		})
	})
}

func TestCutAtAnyByteKeepsWholeLinesAndLaterAppends(t *testing.T) {
	j := For(t.TempDir(), "s")
	check(t, j.Append(record("a", session.Finished), record("b", session.Finished)))
	check(t, j.MarkSaved(read(t, j)))
	data, err := os.ReadFile(j.Path)
	check(t, err)
	for cut := range data {
		check(t, os.WriteFile(j.Path, data[:cut], 0o600))
		check(t, j.Append(record("c", session.Finished)))
		want := []string{"c", "c", "a c", "a b c"}[strings.Count(string(data[:cut+1]), "\n")]
		c := read(t, j)
		if ids(c.Records) != want || !strings.HasSuffix(ids(c.Unsaved), "c") {
			t.Fatalf("cut at %d: records %q, unsaved %q; want %q with c unsaved", cut, ids(c.Records), ids(c.Unsaved), want)
		}
		check(t, j.MarkSaved(c))
		if got := ids(read(t, j).Records); got != want {
			t.Fatalf("cut at %d: a save left %q, want %q", cut, got, want)
		}
	}
}

func TestNewerFormatIsLeftUntouched(t *testing.T) {
	j := For(t.TempDir(), "s")
	const text = "{\"format\":2}\nwho knows\n"
	check(t, os.WriteFile(j.Path, []byte(text), 0o600))
	_, readErr := j.Read()
	for _, err := range []error{readErr, j.Append(record("a", session.Finished)), j.End(), j.Rewrite(nil)} {
		if !errors.Is(err, ErrNewer) {
			t.Errorf("err = %v, want ErrNewer", err)
		}
	}
	if data, _ := os.ReadFile(j.Path); string(data) != text {
		t.Errorf("the file became %q", data)
	}
}

func TestDeadRecorderEndsTheSession(t *testing.T) {
	j := For(t.TempDir(), "s")
	live := j.Hold("/run/terminal")
	check(t, live.Append(record("a", session.Running)))
	c := read(t, j)
	if c.Ended || j.Recorder() != "/run/terminal" {
		t.Fatalf("while held: ended %t, recorder %q", c.Ended, j.Recorder())
	}
	check(t, j.MarkSaved(c))
	check(t, live.hold.Close()) // as the kernel does
	unsaved, err := j.ReadUnsaved(nil)
	check(t, err)
	if len(unsaved) != 1 || unsaved[0].State != session.Interrupted || j.Recorder() != "" {
		t.Fatalf("after death: unsaved %+v, recorder %q", unsaved, j.Recorder())
	}
	check(t, j.Remove(read(t, j)))
	if left, _ := os.ReadDir(filepath.Dir(j.Path)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestSilenceEndsOnlyASessionThatNobodyHolds(t *testing.T) {
	dir := t.TempDir()
	terminal, assistant := For(dir, "terminal"), For(dir, "assistant")
	live := terminal.Hold("here")
	defer live.Close()
	check(t, errors.Join(live.Append(record("a", session.Finished)), assistant.Append(record("b", session.Finished))))
	for j, want := range map[Journal]bool{terminal: false, assistant: true} {
		check(t, os.Chtimes(j.Path, time.Time{}, time.Now().Add(-2*abandonedAfter)))
		check(t, j.MarkSaved(read(t, j)))
		if got := read(t, j).Ended; got != want {
			t.Errorf("%s: ended = %t, want %t", j.Session, got, want)
		}
	}
}

func TestRecorderOutlivesItsDataFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "journal")
	j := For(dir, "s")
	live := j.Hold("here")
	defer live.Close()
	check(t, live.Append(record("a", session.Finished)))
	before := read(t, j)
	check(t, os.RemoveAll(dir))
	check(t, live.Append(record("b", session.Finished)))
	// The new file has the old one's size, and may have its inode.
	check(t, errors.Join(j.MarkSaved(before), j.Remove(before)))
	if c := read(t, j); ids(c.Unsaved) != "b" || c.Ended {
		t.Errorf("unsaved %q, ended %t; want b, open", ids(c.Unsaved), c.Ended)
	}
}

func TestAppendsRacingSavesAndRewritesLoseNothing(t *testing.T) {
	j := For(t.TempDir(), "s")
	const writers, each = 4, 50
	var wg sync.WaitGroup
	for w := range writers {
		wg.Go(func() {
			for i := range each {
				if err := errors.Join(j.Append(record(fmt.Sprint(w, "-", i), session.Finished)), j.End()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	done := make(chan struct{})
	go func() { wg.Wait(); close(done) }()
	stored := map[session.ID]bool{}
	for round, last := 0, false; !last; round++ {
		select {
		case <-done:
			last = true
		default:
		}
		c, err := j.Read()
		if errors.Is(err, os.ErrNotExist) {
			continue
		}
		check(t, err)
		for _, r := range c.Unsaved {
			stored[r.ID] = true
		}
		if round%5 == 0 {
			check(t, j.Rewrite(func(*session.Record) bool { return true }))
		}
		check(t, errors.Join(j.MarkSaved(c), j.Remove(c)))
	}
	if len(stored) != writers*each {
		t.Errorf("stored %d records, want %d", len(stored), writers*each)
	}
}

func TestReadProjectsIsNotFooledByText(t *testing.T) {
	j := For(t.TempDir(), `odd/../id`)
	mine, other := record("a", session.Finished), record("b", session.Finished)
	mine.Project, other.Output = `/a "b",é`, `,"project":"/a \"b\",é","cwd":`
	check(t, j.Append(mine, other))
	all, err := List(filepath.Dir(j.Path))
	check(t, err)
	if !slices.Equal(all, []Journal{j}) {
		t.Fatalf("List = %v, want %v", all, j)
	}
	c, err := j.ReadProjects(func(root string) bool { return root == mine.Project })
	check(t, err)
	if ids(c.Records) != "a" {
		t.Errorf("records %q, want a", ids(c.Records))
	}
}

func TestTidyRemovesOnlyStrays(t *testing.T) {
	dir := t.TempDir()
	live := For(dir, "open").Hold("here")
	defer live.Close()
	check(t, live.Append())
	for _, name := range []string{"dead.live", "dead.live.new", ".open.jsonl123", "notes.txt"} {
		path := filepath.Join(dir, name)
		check(t, errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour))))
	}
	check(t, Tidy(dir))
	if left, _ := os.ReadDir(dir); fmt.Sprint(left) != "[- notes.txt - open.jsonl - open.live]" {
		t.Errorf("left %v", left)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(append(newHeader(true).line(), `{"record":{"id":"a","state":"running"}}`+"\n"...))
	f.Add([]byte(`{"format":1,"saved":-3}` + "\n\x00\x00"))
	j := For(f.TempDir(), "s")
	f.Fuzz(func(t *testing.T, data []byte) {
		check(t, os.WriteFile(j.Path, data, 0o600))
		if err := j.Append(record("last", session.Finished)); errors.Is(err, ErrNewer) {
			return
		}
		if got := ids(read(t, j).Records); !strings.Contains(got, "last") {
			t.Errorf("an append after damage was lost: %q", got)
		}
	})
}
