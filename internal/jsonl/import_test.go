package jsonl

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"shellmem/internal/project"
	"shellmem/internal/records"
	"shellmem/internal/session"
	"shellmem/internal/testhome"
)

func load(t *testing.T, user *testhome.Scratch, r io.Reader) (Imported, []session.Record) {
	t.Helper()
	h := user.Home()
	watch := Watcher{Read: func(int) {}, Refused: func(line int, why error) { t.Errorf("line %d: %v", line, why) }}
	done := testhome.Must(Import(h, testhome.Must(project.Open(h)), r, watch))
	return done, testhome.Must(records.Open(h, testhome.Must(project.Open(h)), nil).List(records.Query{Output: true}))
}

func TestRecordsThatShareAnIDOrAllTheirFieldsAreAllKeptOnce(t *testing.T) {
	user := testhome.New(t)
	text := strings.Repeat(minimal+"}\n", 3) + minimal + `,"id":1,"session":"a"}` + "\n" + minimal + `,"id":1,"session":"b"}`
	for _, want := range []int{5, 0} {
		if done, all := load(t, user, strings.NewReader(text)); done.Added != want || done.Known != 5-want || len(all) != 5 {
			t.Errorf("%+v, with %d records stored; want %d added of 5", done, len(all), want)
		}
	}
}

func TestALaterExportFinishesWhatWasRunning(t *testing.T) {
	user := testhome.New(t)
	for _, step := range []struct{ given, want session.State }{
		{session.Running, session.Interrupted}, {session.Finished, session.Finished}, {session.Running, session.Finished},
	} {
		if _, all := load(t, user, strings.NewReader(fmt.Sprintf(`%s,"id":"x","state":%q}`, minimal, step.given))); len(all) != 1 || all[0].State != step.want {
			t.Errorf("after %s: %+v", step.given, all)
		}
	}
}

func TestASecretStaysMaskedThroughALongSession(t *testing.T) {
	filler := minimal + `,"session":"other","command":"ls","output":"` + strings.Repeat(`a line\n`, 700_000) + `"}` + "\n"
	text := minimal + `,"command":"export DB_PASSWORD=hunter2x"}` + "\n" + filler + minimal + `,"output":"trying hunter2x"}`
	_, all := load(t, testhome.New(t), strings.NewReader(text))
	if len(all) != 3 || strings.Contains(fmt.Sprint(all), "hunter2x") || all[1].OmittedBytes == 0 {
		t.Errorf("%d records: %.600v", len(all), all)
	}
}

func TestImportedSessionsAreSavedAtTheirOwnDate(t *testing.T) {
	user := testhome.New(t)
	load(t, user, strings.NewReader(minimal+`,"cwd":"/srv/api","command":"make release","started":"2020-05-06T10:00:00Z","host":"retired"}`))
	if notes := user.Sh("cat .local/share/shellmem/archive/api/*2020-05*"); !strings.Contains(notes, "make release") {
		t.Errorf("the archive has:\n%s", notes)
	}
}
