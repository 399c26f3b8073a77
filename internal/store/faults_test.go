package store

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"shellmem/internal/health"
	"shellmem/internal/home"
	"shellmem/internal/lock"
	"shellmem/internal/session"
	"shellmem/internal/testhome"
)

func contents(t *testing.T, dir string) map[string]string {
	all := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		all[strings.TrimPrefix(path, dir)] = string(data)
		return err
	}))
	return all
}

func nothing(*Reader) error { return nil }

func readAll(r *Reader) error {
	return r.entries(Query{Output: true}, func(uint32, entry) bool { return true })
}

// TestWriterProcess is the process that TestKilledWriter kills.
func TestWriterProcess(t *testing.T) {
	if os.Getenv("STORE_WRITER") == "" {
		t.Skip("run by TestKilledWriter")
	}
	h, err := home.Open(os.Getenv)
	must(t, err)
	for n := max(len(list(t, h, Query{}))-20, 0); ; n += 15 {
		batch := records(n, n+20)
		batch[19].State, batch[19].Output = session.Running, "so far"
		if put(t, h, batch...); n%4 == 0 {
			must(t, Purge(h, FromRecords, func(w *Writer) error { return w.Remove([]session.ID{batch[19].ID}) }))
		} else if n%7 == 0 {
			must(t, locate(h).repack(filesLock(h), (*repacker).fold))
		}
		fmt.Println(n + 19)
	}
}

func TestKilledWriterLosesNothingThatItHadPut(t *testing.T) {
	user := testhome.New(t)
	random := rand.New(rand.NewPCG(1, 1))
	for range 25 {
		cmd := exec.Command(os.Args[0], "-test.run=^TestWriterProcess$")
		cmd.Env = append(slices.Clone(user.Env), "STORE_WRITER=1")
		out, err := cmd.StdoutPipe()
		must(t, errors.Join(err, cmd.Start()))
		in, stored := bufio.NewReader(out), 0
		_, err = fmt.Fscanln(in, &stored)
		must(t, err)
		time.Sleep(time.Duration(random.Int64N(int64(40 * time.Millisecond)))) // the point at which it dies
		must(t, cmd.Process.Kill())
		for err == nil {
			_, err = fmt.Fscanln(in, &stored)
		}
		_ = cmd.Wait()
		if got := list(t, user.Home(), Query{Output: true}); len(got) < stored || !reflect.DeepEqual(got[:stored], records(0, stored)) {
			t.Fatalf("%d records were put, and %d or others are there", stored, len(got))
		}
	}
}

func TestDamageIsSetAsideWholeAndSalvaged(t *testing.T) {
	rewrite := func(name string, change func([]byte) []byte) func(folder) error {
		return func(dir folder) error {
			data, err := os.ReadFile(dir.path(name))
			return errors.Join(err, os.WriteFile(dir.path(name), change(data), 0o600))
		}
	}
	half := func(data []byte) []byte { return data[:len(data)/2] }
	garble := func(data []byte) []byte { return bytes.Repeat([]byte{0xa5}, len(data)) }
	for name, c := range map[string]struct {
		damage func(folder) error
		left   int
	}{
		"cut table":        {rewrite("000002.sst", half), 100},
		"garbled table":    {rewrite("000002.sst", garble), 100},
		"one bad byte":     {rewrite("000002.sst", func(data []byte) []byte { data[40] ^= 1; return data }), 100},
		"lost table":       {func(dir folder) error { return os.Remove(dir.path("000002.sst")) }, 100},
		"cut manifest":     {rewrite(manifestFile, half), 110},
		"garbled manifest": {rewrite(manifestFile, garble), 110},
		"garbled format":   {rewrite(formatFile, garble), 110},
		"garbled registry": {rewrite("KEYREGISTRY", garble), 110},
		"lost manifest and seal": {func(dir folder) error {
			return errors.Join(os.Remove(dir.path(manifestFile)), os.Remove(dir.path(sealFile)))
		}, 110},
	} {
		t.Run(name, func(t *testing.T) {
			h := testhome.New(t).Home()
			put(t, h, records(0, 100)...)
			put(t, h, records(100, 110)...)
			must(t, c.damage(locate(h)))
			before := contents(t, string(locate(h)))
			err := View(h, readAll)
			if err == nil { // only a write needs all of Badger's files
				delete(before, "/"+sealFile)
				err = Update(h, (*Writer).Reindex)
			}
			if !errors.Is(err, ErrDamaged) {
				t.Fatalf("err = %v", err)
			}
			if aside := SetAside(h, time.Time{}); len(aside) != 1 || !reflect.DeepEqual(contents(t, aside[0]), before) {
				t.Errorf("set aside as %v, or changed", aside)
			}
			if got := list(t, h, Query{Output: true}); len(got) < c.left || !reflect.DeepEqual(got[:c.left], records(0, c.left)) {
				t.Errorf("%d records were salvaged, want %d", len(got), c.left)
			}
			if !slices.ContainsFunc(Check(h), func(f health.Finding) bool { return strings.Contains(f.Detail, "set aside") && f.Fix != "" }) {
				t.Errorf("doctor says %v", Check(h))
			}
		})
	}
}

func TestWhatIsNoDamage(t *testing.T) {
	user := testhome.New(t)
	h := user.Home()
	put(t, h, record(1))
	dir := locate(h)

	user.Sh("cd .local/share/shellmem; cp -R store copy; rm -r store; mv copy store.next")
	if got := list(t, h, Query{}); len(got) != 1 {
		t.Errorf("a copy, in the middle of a swap, holds %v", got)
	}

	defer func(usual time.Duration) { wait = usual }(wait)
	wait = 0
	release, err := lock.Exclusive(filesLock(h), 0)
	must(t, err)
	if read, write := View(h, nothing), Update(h, (*Writer).Reindex); !errors.Is(read, lock.ErrBusy) || !errors.Is(write, lock.ErrBusy) {
		t.Errorf("behind a stuck holder: %v; %v", read, write)
	}
	release()

	if err := settle(h, dir.needRoom(1<<60)); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("on a full disk: %v", err)
	}

	user.Write(".local/share/shellmem/store/FORMAT", fmt.Sprintln(Format+1))
	before := contents(t, string(dir))
	if read, write := View(h, nothing), Purge(h, FromRecords, func(*Writer) error { return nil }); !errors.Is(read, ErrNewer) || !errors.Is(write, ErrNewer) {
		t.Errorf("a newer format: %v; %v", read, write)
	}
	if len(SetAside(h, time.Time{})) > 0 || !reflect.DeepEqual(contents(t, string(dir)), before) {
		t.Error("the store was touched")
	}
}

// What an open costs is the tables, the manifest and the segments that it reads.
func TestManySavesLeaveLittleToOpen(t *testing.T) {
	h := testhome.New(t).Home()
	const saves = 200
	for n := range saves {
		put(t, h, records(3*n, 3*n+3)...)
		files, err := locate(h).files()
		must(t, err)
		if manifest := files[len(files)-1]; len(files) > hurried.smallTables+4 || manifest.Size() > maxManifest {
			t.Fatalf("after %d saves: %d files, and a manifest of %d bytes", n, len(files), manifest.Size())
		}
	}
	for n := saves; !locate(h).crowded(unhurried); n++ {
		must(t, Update(h, func(w *Writer) error { return w.PutSummary(session.Summary{Session: "s", Project: "p", Ended: at(n)}) }))
	}
	if must(t, Tidy(h)); locate(h).crowded(unhurried) {
		t.Error("tidying left the small tables")
	}
	must(t, View(h, func(r *Reader) error {
		if n := len(r.Parts()); n > 15 || !reflect.DeepEqual(collect(t, r.Records(Query{Output: true})), records(0, 3*saves)) {
			t.Errorf("%d segments, or other records", n)
		}
		return nil
	}))
}

func TestOldestOutputIsDroppedFirst(t *testing.T) {
	user := testhome.New(t)
	user.Configure("[store]\nmax_output = \"200KB\"\n")
	h, random := user.Home(), rand.NewChaCha8([32]byte{})
	const size = 20_000
	for _, n := range rand.New(random).Perm(30) {
		r, noise := record(n), make([]byte, size/2)
		_, _ = random.Read(noise)
		r.Output = fmt.Sprintf("%x", noise)
		put(t, h, r)
	}
	got := list(t, h, Query{Output: true})
	kept := slices.DeleteFunc(slices.Clone(got), func(r session.Record) bool { return r.Output == "" })
	if len(got) != 30 || len(kept) < 15 || len(kept) > 20 || got[0].OmittedBytes != size || got[20].Output == "" || got[29].Output == "" {
		t.Errorf("%d records, %d with output; the oldest omits %d bytes", len(got), len(kept), got[0].OmittedBytes)
	}
	if disk := locate(h).size(); disk > 300_000 {
		t.Errorf("the store takes %d bytes", disk)
	}
}

func TestShelveReadsOnlyWhatChanged(t *testing.T) {
	h := testhome.New(t).Home()
	var read []string
	shelve := func(stamp uint64, files ...File) {
		must(t, Update(h, func(w *Writer) error {
			return w.Shelve("s", stamp, files, func(f File) []Passage {
				read = append(read, f.Path)
				return slices.Repeat([]Passage{{Path: f.Path, Text: fmt.Sprint(f.Stamp)}}, 11)
			})
		}))
	}
	shelve(1, File{"a", 1}, File{"b", 1}, File{"c", 1})
	shelve(2, File{"b", 2}, File{"c", 1}, File{"d", 1})
	must(t, View(h, func(r *Reader) error {
		a, _ := r.Passages("a")
		c, err := r.Passages("c")
		if fmt.Sprint(read) != "[a b c b d]" || len(a) != 0 || len(c) != 11 || c[10].Path != "c" || r.Shelves()["s"].Passages != 33 {
			t.Errorf("read %v; a has %v, and c has %v", read, a, c)
		}
		return err
	}))
}
