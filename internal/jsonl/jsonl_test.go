package jsonl

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"shellmem/internal/session"
)

const minimal = `{"session":"s","cwd":"/p","command":"make","started":"2027-01-02T17:40:00Z"`

func decode(text string) (session.Record, error) { return Line{text: []byte(text)}.Record() }

func TestWhatLogWritesIsReadBackWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := session.Record{
			ID: session.ID(rapid.StringMatching(`[ -~é]{1,20}`).Draw(t, "id")), Session: "s", Kind: session.KindPrompt,
			Cwd: "/p", Project: "/", Command: "x" + rapid.String().Draw(t, "command"), Output: rapid.String().Draw(t, "output"),
			Exit: rapid.Ptr(rapid.IntRange(-1, 255), true).Draw(t, "exit"), State: session.Interrupted, Author: "claude",
			Started: time.Unix(1e9, rapid.Int64Range(0, 1e18).Draw(t, "ns")).UTC(), DurationMS: 7, OmittedBytes: 9, Host: "h", Shell: "zsh",
			Context: session.Context{"team": "x" + rapid.String().Draw(t, "context")},
		}
		text, _ := json.Marshal(want)
		if got, err := decode(string(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

func TestOtherSpellingsMeanTheSame(t *testing.T) {
	want, _ := decode(minimal + `,"exit":1}`)
	for _, field := range []string{
		`"started":"2027-01-02 17:40:00Z"`, `"started":"2027-01-02t14:40-03:00"`, `"started":"2027/01/02 18:40:00 +0100"`,
		`"started":"2027-01-02 17:40:00 +0000 UTC"`, `"started":"2027-01-02 17:40:00.000+00"`, `"started":1798911600`, `"started":"1798911600000"`,
		`"exit":"1"`, `"exit":1.0`, `"State":"Finished"`, `"context":{"a":null}`, `"output":null`, `"duration_ms":-1`, `"unknown":[1]`,
	} {
		if got, err := decode(minimal + `,"exit":1,` + field + "}"); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", field, got, err)
		}
	}
}

func TestABadRecordNamesItsFault(t *testing.T) {
	for field, want := range map[string]string{
		`"started":"01/02/2027"`: `"started" is "01/02/2027"`, `"started":20270102174000`: `"started" is`, `"cwd":""`: `"cwd" is missing`,
		`"exit":1.5`: `"exit" is "1.5"`, `"state":"done"`: `"state" is "done"`, `"command":3`: `"command" cannot be a JSON number`, `"id":"a\nb"`: "printable", `"x":`: "not a JSON record",
	} {
		if _, err := decode(minimal + "," + field + "}"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: err = %v, want %s", field, err, want)
		}
	}
}

func TestLinesGoOnPastOneThatIsTooLong(t *testing.T) {
	sized := func(n int) string {
		return minimal + `,"output":"` + strings.Repeat("x", n-len(minimal)-len(`,"output":""}`)) + `"}`
	}
	var got []string
	for line, err := range Lines(strings.NewReader("\ufeff" + sized(MaxRecord) + "\r\n\r\n" + sized(MaxRecord+1) + "\n" + minimal + "}")) {
		if err != nil {
			t.Fatal(err)
		}
		_, err = line.Record()
		got = append(got, fmt.Sprint(line.Number, " ", err))
	}
	if want := "1 <nil>|3 the record is over the limit of 16 MiB|4 <nil>"; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}

func FuzzRecord(f *testing.F) {
	f.Add(minimal + `,"exit":null,"context":{"a":1}}`)
	f.Fuzz(func(t *testing.T, text string) {
		r, err := decode(text)
		if err != nil {
			return
		}
		exported, err := json.Marshal(r)
		if again, _ := decode(string(exported)); err != nil || !reflect.DeepEqual(again, r) {
			t.Errorf("%+v came back as %+v (%v)", r, again, err)
		}
	})
}
