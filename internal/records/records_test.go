package records

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/store"
	"shellmem/internal/testhome"
)

var start = time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)

func put(t *testing.T, user *testhome.Scratch, list ...session.Record) {
	t.Helper()
	projects := testhome.Must(project.Open(user.Home()))
	for i := range list {
		list[i].ProjectID = projects.At(list[i].Project).ID
	}
	if err := store.Update(user.Home(), func(w *store.Writer) error {
		_, err := w.Put(list...)
		return err
	}); err != nil {
		t.Fatal(err)
	}
}

func open(user *testhome.Scratch, root string) *Library {
	projects := testhome.Must(project.Open(user.Home()))
	if root == "" {
		return Open(user.Home(), projects, nil)
	}
	return Open(user.Home(), projects, new(projects.At(root)))
}

func commands(list []session.Record) string {
	var all []string
	for _, r := range list {
		all = append(all, r.Command)
	}
	return strings.Join(all, " ")
}

func TestJournalsAreLaidOverTheStore(t *testing.T) {
	user := testhome.New(t)
	list := testhome.Commands("s", "/srv/api", start, "a", "b => 1 late output", "c", "d", "e")
	early := list[1]
	early.State, early.Exit, early.Output = session.Running, nil, ""
	put(t, user, list[0], early, list[3])
	user.Open([]session.Record{list[1], list[2], list[4]})
	l := open(user, "")
	for want, got := range map[string][]session.Record{
		"a b c d e": testhome.Must(l.List(Query{})),
		"e d c b a": testhome.Must(l.List(Query{Backward: true})),
		"c d e":     testhome.Must(l.Latest(Query{Limit: 3})),
		"b":         testhome.Must(l.List(Query{Where: (*session.Record).Failed})),
		"e d b":     testhome.Must(l.List(Query{Backward: true, Within: 2, Line: func(line string) bool { return line != "c" }})),
		"a c e":     testhome.Must(l.List(Query{Line: func(line string) bool { return strings.ContainsAny(line, "ace") }})),
		"b c d":     testhome.Must(l.Around(list[2], 1, Query{})),
	} {
		if commands(got) != want {
			t.Errorf("got %q, want %q", commands(got), want)
		}
	}
	if r := testhome.Must(l.Record(string(list[1].ID[:10]))); r.Output != "late output" {
		t.Errorf("the stored form won: %+v", r)
	}
	if tr := testhome.Must(l.Transcript("s")); commands(tr.Records) != "a b c d e" || !tr.Parts[0].Open || tr.Parts[0].Name != "api" {
		t.Errorf("transcript %+v", tr)
	}
}

func TestALongListingLetsASaveThroughAndRepeatsNothing(t *testing.T) {
	user := testhome.New(t)
	var lines []string
	for n := range 600 {
		lines = append(lines, fmt.Sprint(n, " => 0 ", strings.Repeat("x", 60<<10)))
	}
	list := testhome.Commands("s", "/srv/api", start, lines...)
	for i := range list {
		list[i].Started = start.Add(time.Duration(i/7) * time.Second)
	}
	put(t, user, list...)
	for _, backward := range []bool{false, true} {
		var got []session.Record
		for r, err := range open(user, "").All(Query{Output: true, Backward: backward}) {
			if got = append(got, testhome.Must(r, err)); len(got) == 1 {
				put(t, user, list[0]) // would wait for ever if the store were held
			}
		}
		if backward {
			slices.Reverse(got)
		}
		if commands(got) != commands(list) {
			t.Errorf("backward %t: %d records of %d, or out of order", backward, len(got), len(list))
		}
	}
}

func TestOneProjectsLibraryReachesNoOther(t *testing.T) {
	user := testhome.New(t)
	mine := testhome.Commands("both", "/srv/api", start, "make api")
	theirs := testhome.Commands("both", "/srv/bank", start.Add(time.Hour), "make saved", "make unsaved")
	put(t, user, mine[0], theirs[0])
	user.Open(theirs[1:])
	user.Open(testhome.Commands("bank", "/srv/bank", start, "make alone"))
	l := open(user, "/srv/api")
	for _, r := range theirs {
		if _, err := l.Record(string(r.ID)); !errors.Is(err, ErrNoRecord) {
			t.Errorf("%s: err = %v", r.Command, err)
		}
	}
	if _, err := l.Transcript("bank"); !errors.Is(err, ErrNoSession) {
		t.Errorf("their session: err = %v", err)
	}
	if seen := fmt.Sprint(testhome.Must(l.Transcript("both")), testhome.Must(l.Sessions(SessionQuery{}))); strings.Contains(seen, "saved") || !strings.Contains(seen, "make api") {
		t.Errorf("seen: %s", seen)
	}
}

func TestLastPrefersThisTerminalAndSkipsShellmem(t *testing.T) {
	user := testhome.New(t)
	user.Open(testhome.Commands("here", "/srv/api", start, "make", "shellmem log | head"))
	user.Open(testhome.Commands("there", "/srv/api", start.Add(time.Hour), "uptime"))
	l := open(user, "")
	for terminal, want := range map[session.ID]string{"here": "make", "": "uptime", "new": "uptime"} {
		l.Terminal = terminal
		if r := testhome.Must(l.Last(func(*session.Record) bool { return true })); r.Command != want {
			t.Errorf("in terminal %q: %q, want %q", terminal, r.Command, want)
		}
	}
}
