package digest

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

type shelf struct {
	dir, source string
	derived     int
}

func newShelf(t *testing.T) *shelf {
	s := &shelf{dir: t.TempDir()}
	s.source = filepath.Join(s.dir, "source")
	return s
}

func (s *shelf) open(version string) *File {
	return Open(filepath.Join(s.dir, "digest"), version, nil)
}

// get returns the start of the source, by way of the digest.
func (s *shelf) get(f *File) string {
	return string(must(f.Get("start", []string{s.source}, func([]byte) ([]byte, error) {
		s.derived++
		data, _ := os.ReadFile(s.source)
		return data[:min(3, len(data))], nil
	})))
}

func (s *shelf) write(t *testing.T, start string) {
	if err := os.WriteFile(s.source, []byte(start+strings.Repeat(" ", worthKeeping)), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestItIsDerivedAgainOnlyAfterAChange(t *testing.T) {
	s := newShelf(t)
	want := func(version, text string, derived int) {
		t.Helper()
		f := s.open(version)
		defer f.Close()
		if got := s.get(f); got != text || s.derived != derived {
			t.Fatalf("got %q after deriving %d times, want %q after %d", got, s.derived, text, derived)
		}
	}
	s.write(t, "old")
	want("1", "old", 1)
	want("1", "old", 1)
	want("2", "old", 2)

	// In place, to the same size, and with its time put back.
	before, _ := new(stamper).of([]string{s.source})
	modified := must(os.Stat(s.source)).ModTime()
	for stamp, deadline := before, time.Now().Add(time.Second); stamp == before && time.Now().Before(deadline); stamp, _ = new(stamper).of([]string{s.source}) {
		s.write(t, "new")
		_ = os.Chtimes(s.source, modified, modified)
	}
	want("2", "new", 3)

	path := filepath.Join(s.dir, "digest")
	if mode := must(os.Stat(path)).Mode(); mode != 0o600 {
		t.Errorf("mode %v", mode)
	}
	_ = os.WriteFile(path, bytes.Replace(must(os.ReadFile(path)), []byte("new"), []byte("bad"), 1), 0o600)
	want("2", "new", 4)
	_ = os.Remove(s.source)
	want("2", "", 5)
}

func TestWhatLeftASourceMeanwhileIsNotWritten(t *testing.T) {
	s := newShelf(t)
	s.write(t, "key")
	f := s.open("1")
	defer f.Close()
	s.get(f)
	s.write(t, "")
	if err := f.Save(); !errors.Is(err, ErrOvertaken) || len(must(os.ReadDir(s.dir))) != 1 {
		t.Fatalf("err = %v, files = %v", err, must(os.ReadDir(s.dir)))
	}
}

type sample struct {
	Text  string
	Lines []string
	N     int64
	Hash  uint64
	Set   bool
	At    time.Time
}

func (s *sample) fields(c *Codec) {
	Text(c, &s.Text)
	Texts(c, &s.Lines)
	Number(c, &s.N)
	Hash(c, &s.Hash)
	Flag(c, &s.Set)
	Time(c, &s.At)
}

func TestValuesReadBackAsTheyWere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		now := time.Unix(rapid.Int64Range(0, 1<<33).Draw(t, "seconds"), 7)
		want := sample{
			rapid.String().Draw(t, "text"), append([]string(nil), rapid.SliceOf(rapid.String()).Draw(t, "lines")...), rapid.Int64().Draw(t, "n"),
			rapid.Uint64().Draw(t, "hash"), rapid.Bool().Draw(t, "set"), rapid.SampledFrom([]time.Time{{}, now, now.UTC()}).Draw(t, "at"),
		}
		for _, read := range []func([]byte, *sample, func(*sample, *Codec)){Decode[sample], Peek[sample]} {
			var got sample
			if read(Append(nil, &want, (*sample).fields), &got, (*sample).fields); !reflect.DeepEqual(got, want) {
				t.Fatalf("got %+v", got)
			}
		}
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestALargeDigestComesBackWhole(t *testing.T) {
	s := newShelf(t)
	s.write(t, "old")
	for range 2 {
		f := s.open("1")
		for _, name := range []string{"a", "b", "c", "d", "e"} {
			want := bytes.Repeat([]byte(name), 100<<10)
			if got := must(f.Get(name, []string{s.source}, func([]byte) ([]byte, error) { s.derived++; return want, nil })); !bytes.Equal(got, want) {
				t.Errorf("%s has changed", name)
			}
		}
		f.Close()
	}
	if s.derived != 5 {
		t.Errorf("derived %d times, want 5", s.derived)
	}
}
