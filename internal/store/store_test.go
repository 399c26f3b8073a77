package store

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"shellmem/internal/home"
	"shellmem/internal/session"
	"shellmem/internal/testhome"
)

func at(second int) time.Time { return time.Unix(1_700_000_000+int64(second), 0).UTC() }

func record(n int) session.Record {
	return session.Record{
		ID: session.ID(fmt.Sprint("r", n)), Session: session.ID(fmt.Sprint("s", n/10)), Kind: session.KindCommand,
		ProjectID: "p", Command: fmt.Sprint("echo ", n), Output: fmt.Sprintln(n), Started: at(n), State: session.Finished,
	}
}

func records(from, to int) (all []session.Record) {
	for n := from; n < to; n++ {
		all = append(all, record(n))
	}
	return all
}

type fataler interface{ Fatal(...any) }

func must(t fataler, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func put(t fataler, h *home.Home, all ...session.Record) (added int) {
	must(t, Update(h, func(w *Writer) (err error) {
		added, err = w.Put(all...)
		return err
	}))
	return added
}

func collect[T any](t fataler, seq iter.Seq2[T, error]) (all []T) {
	for item, err := range seq {
		must(t, err)
		all = append(all, item)
	}
	return all
}

func list(t fataler, h *home.Home, q Query) (all []session.Record) {
	must(t, View(h, func(r *Reader) error {
		all = collect(t, r.Records(q))
		return nil
	}))
	return all
}

func TestRecordComesBackWhole(t *testing.T) {
	h := testhome.New(t).Home()
	want := session.Record{
		ID: "a", Session: "s", Kind: session.KindReply, Project: "/w/p", ProjectID: "p", Cwd: "/w/p/ç", Command: "a\nb\x00\xff", Expanded: "e",
		Exit: new(-1), Started: time.Date(1969, 1, 2, 3, 4, 5, 678, time.FixedZone("", -3*3600)), DurationMS: 12, Output: "out",
		OmittedBytes: 7, State: session.Interrupted, Host: "h", Shell: "zsh", Author: "kiro", Context: session.Context{"a": "1", "b": ""},
	}
	if got := list(t, h, Query{}); got != nil {
		t.Fatalf("a store that does not exist holds %v", got)
	}
	if first, second := put(t, h, want), put(t, h, want); first != 1 || second != 0 {
		t.Errorf("added %d and then %d, want 1 and 0", first, second)
	}
	if got := list(t, h, Query{Output: true}); !reflect.DeepEqual(got, []session.Record{want}) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestRunningNeverReplacesFinished(t *testing.T) {
	h := testhome.New(t).Home()
	running, finished := record(1), record(1)
	running.State, running.Output = session.Running, "so far"
	put(t, h, running)
	put(t, h, finished, running)
	if got := list(t, h, Query{Output: true}); !reflect.DeepEqual(got, []session.Record{finished}) {
		t.Errorf("got %+v", got)
	}
}

func TestShortenedIDs(t *testing.T) {
	h := testhome.New(t).Home()
	put(t, h, records(10, 130)...)
	put(t, h, record(2), record(7777))
	must(t, View(h, func(r *Reader) error {
		for prefix, want := range map[string]error{"r2": nil, "r777": nil, "r1": ErrAmbiguous, "x": ErrNotFound, "": ErrNotFound} {
			if got, err := r.Record(prefix); !errors.Is(err, want) || err == nil && got.Output == "" {
				t.Errorf("Record(%q) = %+v, %v; want error %v", prefix, got, err, want)
			}
		}
		for prefix, want := range map[string]session.ID{"s1": "s1", "s77": "s777", "s": "", "x": ""} {
			if got, err := r.SessionID(prefix); err == nil && got != want || err != nil && want != "" {
				t.Errorf("SessionID(%q) = %q, %v; want %q", prefix, got, err, want)
			}
		}
		return nil
	}))
}

// Whatever is put, replaced and removed, in whatever batches, a query lists
// what a sorted slice would.
func TestQueriesAgreeWithASlice(t *testing.T) {
	for seed := range 6 {
		h := testhome.New(t).Home()
		var model []session.Record
		batches := rapid.SliceOfN(rapid.SliceOfN(rapid.Custom(func(t *rapid.T) session.Record {
			r := record(rapid.IntRange(0, 3000).Draw(t, "id"))
			r.Started = at(rapid.IntRange(0, 50).Draw(t, "time"))
			r.ProjectID = rapid.SampledFrom([]session.ProjectID{"p", "pp"}).Draw(t, "project")
			r.Output = rapid.SampledFrom([]string{"", "a", "b"}).Draw(t, "output")
			return r
		}), 1+seed*seed*25, 1+seed*seed*30), 9, 9).Example(seed)
		for i, batch := range batches {
			put(t, h, batch...)
			for _, r := range batch {
				if j := slices.IndexFunc(model, func(old session.Record) bool { return old.ID == r.ID }); j >= 0 {
					model[j] = r
				} else {
					model = append(model, r)
				}
			}
			if i%4 == 3 {
				must(t, locate(h).repack(filesLock(h), (*repacker).fold))
			}
			if i == 5 {
				gone := func(r session.Record) bool { return r.Started.Unix()%7 == 0 }
				var ids []session.ID
				must(t, View(h, func(r *Reader) error {
					return r.Sift(&Sieve{Holds: func(r *session.Record) bool { return gone(*r) }}, func(r session.Record) { ids = append(ids, r.ID) })
				}))
				must(t, Purge(h, FromRecords, func(w *Writer) error { return w.Remove(ids) }))
				model = slices.DeleteFunc(model, gone)
			}
		}
		slices.SortStableFunc(model, func(a, b session.Record) int { return a.Started.Compare(b.Started) })
		for _, q := range []Query{{}, {Project: "p"}, {Session: "s0"}, {Session: "s0", Project: "pp"}, {Since: at(3), Until: at(20)}, {Project: "none"}} {
			want := slices.DeleteFunc(slices.Clone(model), func(r session.Record) bool {
				return cmp.Or(q.Project, r.ProjectID) != r.ProjectID || cmp.Or(q.Session, r.Session) != r.Session ||
					r.Started.Before(q.Since) || !r.Started.Before(cmp.Or(q.Until, at(99)))
			})
			for _, q.Backward = range []bool{false, true} {
				q.Output = true
				if got := list(t, h, q); len(got)+len(want) > 0 && !reflect.DeepEqual(got, want) {
					t.Fatalf("seed %d, %+v: got %d records, want %d, or others", seed, q, len(got), len(want))
				}
				slices.Reverse(want)
			}
		}
	}
}

func TestSummariesAreReplacedAndListed(t *testing.T) {
	h := testhome.New(t).Home()
	must(t, Update(h, func(w *Writer) error {
		for _, s := range []session.Summary{
			{Session: "a", Project: "p", Ended: at(1), Title: "old"}, {Session: "b", Project: "p", Ended: at(2), Title: "b"},
			{Session: "a", Project: "q", Ended: at(3), Title: "aq"}, {Session: "a", Project: "p", Ended: at(4), Title: "ap"},
		} {
			must(t, w.PutSummary(s))
		}
		for q, want := range map[*Query]string{
			{}: "[b aq ap]", {Project: "p", Backward: true}: "[ap b]", {Session: "a"}: "[aq ap]", {Since: at(3), Until: at(4), Backward: true}: "[aq]",
		} {
			var titles []string
			for _, s := range collect(t, w.Summaries(*q)) {
				titles = append(titles, s.Title)
			}
			if got := fmt.Sprint(titles); got != want {
				t.Errorf("%+v: got %s, want %s", q, got, want)
			}
		}
		return nil
	}))
}
