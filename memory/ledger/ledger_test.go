package ledger

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"shellmem/memory/page"
)

var noon = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

// folder is the ledgers of one hot file, as every host has them.
type folder struct {
	*testing.T
	dir string
}

func newFolder(t *testing.T) folder { return folder{t, t.TempDir()} }

func (f folder) path(host string) string { return filepath.Join(f.dir, host+Extension) }

func (f folder) load(host string, now time.Time) *Ledger {
	f.Helper()
	l, err := Load(f.path(host), []string{f.path("laptop/api"), f.path("laptop/old"), f.path("desk/api")}, nil, now)
	if err != nil {
		f.Fatal(err)
	}
	return l
}

// write is a host writing a version with the given keys.
func (f folder) write(host string, now time.Time, mark string, keys ...string) {
	f.Helper()
	l := f.load(host, now)
	l.Observe(slices.Values(keys), time.Time{})
	l.Identify(mark)
	if err := l.Save(); err != nil {
		f.Fatal(err)
	}
}

// deleted is what the desk takes for deleted from a version that has nothing left.
func (f folder) deleted(mark string, keys ...string) string {
	l := f.load("desk/api", noon.Add(time.Hour))
	before := slices.DeleteFunc(slices.Clone(keys), l.Removed)
	l.ObserveDescent(Origin{mark, noon.Add(time.Hour)})
	return strings.Join(slices.DeleteFunc(before, func(key string) bool { return !l.Removed(key) }), " ")
}

func TestAVersionHasOnlyWhatCameBeforeItWhateverTheClockSays(t *testing.T) {
	for _, step := range []time.Duration{time.Second, 0, -time.Minute} {
		f := newFolder(t)
		f.write("laptop/api", noon, "first", "v1")
		f.write("laptop/api", noon.Add(step), "second", "v1", "v2")
		f.write("laptop/api", noon.Add(2*step), "third", "v1", "v2", "v3")
		for mark, want := range map[string]string{"first": "v1", "second": "v1 v2", "third": "v1 v2 v3", "unknown": "", "": ""} {
			if got := f.deleted(mark, "v1", "v2", "v3"); got != want {
				t.Errorf("with steps of %v, version %q had %q, want %q", step, mark, got, want)
			}
		}
	}
}

func TestALineStatedAgainIsNotInherited(t *testing.T) {
	f := newFolder(t)
	f.write("laptop/api", noon, "first", "v1", "v2")
	f.write("laptop/api", noon.Add(time.Second), "second", "v2")
	f.write("laptop/api", noon.Add(2*time.Second), "first", "v1", "v2")
	if got := f.deleted("first", "v1", "v2"); got != "v2" {
		t.Fatalf("deleted %q", got)
	}
}

func TestAVersionHasNothingOfItsHostsOtherLedger(t *testing.T) {
	f := newFolder(t)
	f.write("laptop/api", noon, "", "v1")
	f.write("laptop/old", noon.Add(time.Second), "other", "v2")
	if got := f.deleted("other", "v1", "v2"); got != "v2" {
		t.Fatalf("deleted %q", got)
	}
}

func TestALineCutShortSaysNothing(t *testing.T) {
	f := newFolder(t)
	f.write("laptop/api", noon, "first", "v1")
	f.write("laptop/api", noon.Add(time.Second), "", "v1", "v2")
	whole, err := os.ReadFile(f.path("laptop/api"))
	for n := 0; err == nil && n < len(whole); n++ {
		if err = os.WriteFile(f.path("laptop/api"), whole[:n], 0o600); f.deleted("first", "v2") != "" {
			t.Fatalf("a later line was taken for deleted, with the ledger\n%s", whole[:n])
		}
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestAStatementOutranksARemovalFromAFasterClock(t *testing.T) {
	f := newFolder(t)
	f.write("laptop/api", noon.Add(time.Hour), "", "v1")
	f.write("laptop/api", noon.Add(time.Hour), "")
	if !f.load("desk/api", noon).Removed("v1") {
		t.Fatal("the removal was not seen")
	}
	f.write("desk/api", noon, "", "v1")
	if f.load("laptop/api", noon.Add(time.Hour)).Removed("v1") {
		t.Fatal("the removal outranks what was stated after it")
	}
}

func TestTombstonesLastAsLongAsTheyCanMatter(t *testing.T) {
	f := newFolder(t)
	keys := []string{page.KeySession + "1", page.KeyStated + "1", page.KeyDerived + "1"}
	f.write("laptop/api", noon, "", keys...)
	f.write("laptop/api", noon, "")
	for days, want := range map[int]int{29: 3, 31: 2, 364: 2, 366: 1, 5000: 1} {
		l := f.load("desk/api", noon.AddDate(0, 0, days))
		if gone := slices.DeleteFunc(slices.Clone(keys), l.Removed); !slices.Equal(gone, keys[:3-want]) {
			t.Errorf("after %d days, forgot %v", days, gone)
		}
	}
}

func TestVersionsDoNotPileUp(t *testing.T) {
	f := newFolder(t)
	l := f.load("laptop/api", noon)
	l.Observe(slices.Values([]string{"v1"}), time.Time{})
	for n := range 2 * keptVersions {
		l.now++
		l.Identify(fmt.Sprint(n))
	}
	if err := l.Save(); err != nil {
		t.Fatal(err)
	}
	f.write("laptop/api", noon.Add(time.Minute), "last", "v1")
	if lines := f.load("laptop/api", noon).lines; lines != keptVersions+1 {
		t.Errorf("%d lines", lines)
	}
	if old, recent := f.deleted("0", "v1"), f.deleted(fmt.Sprint(keptVersions+1), "v1"); old != "" || recent != "v1" {
		t.Errorf("the oldest had %q, and the oldest to be kept %q", old, recent)
	}
}
