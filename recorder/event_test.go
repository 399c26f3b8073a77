package recorder

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func frame(fields ...string) string {
	return "\x00<\x007\x00" + strings.Join(fields, "\x00") + "\x00>\x00"
}

func parseAll(chunks ...string) (events []event) {
	r := &eventReader{deliver: func(e event) { events = append(events, e) }}
	for _, chunk := range chunks {
		r.parse([]byte(chunk))
	}
	return events
}

func TestAnyTextSurvivesAndATornEventCostsOnlyItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.ReplaceAll(rapid.String().Draw(t, "text"), "\x00", "")
		whole := frame("start", "text="+text, "env=A=b=c", "status=3")
		stream := whole[:rapid.IntRange(0, len(whole)-3).Draw(t, "torn")] + whole
		cut := rapid.IntRange(0, len(stream)).Draw(t, "cut")
		events := parseAll(stream[:cut], stream[cut:])
		if len(events) != 1 {
			t.Fatalf("got %+v", events)
		}
		if e := events[0]; e.kind != eventStart || e.pid != 7 || e.text != text || e.env["A"] != "b=c" || *e.status != 3 {
			t.Fatalf("got %+v", e)
		}
	})
}

func TestAHugeLineIsCutNotLost(t *testing.T) {
	events := parseAll(frame("start", "cwd=/x", "history=    1  \x1f"+strings.Repeat("x", 3*maxEvent)+"\n"))
	if len(events) != 1 || events[0].cwd != "/x" || len(events[0].lines()[0]) > maxEvent {
		t.Errorf("got %d events", len(events))
	}
}

func FuzzEvents(f *testing.F) {
	f.Add(frame("start", "history=    1  \x1fa\n", "alias=a=b a"))
	f.Fuzz(func(t *testing.T, noise string) {
		events := parseAll(noise, frame("sync"))
		for _, e := range events {
			for _, line := range e.lines() {
				e.aliases.expand(line)
			}
		}
		if len(events) == 0 || events[len(events)-1].kind != eventSync {
			t.Errorf("the event after %q was lost", noise)
		}
	})
}

func TestBashHistoryListing(t *testing.T) {
	e := event{history: "    9  \x1f# note\n   10  \x1fcat <<E\n   11  x\nE\n\n100000* \x1f hidden\n"}
	if got, want := e.lines(), []string{"# note", "cat <<E\n   11  x\nE", " hidden"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAliasesExpandAsInBash(t *testing.T) {
	known := aliases{"k": "kubectl", "ks": "k get secret", "ls": "ls -F", "a": "b", "b": "a"}
	for typed, want := range map[string]string{
		"ks db | k apply -f -": "kubectl get secret db | kubectl apply -f -",
		"ls k":                 "ls -F k",
		`\k; 'k'; echo k`:      `\k; 'k'; echo k`,
		"a":                    "a",
	} {
		if got := known.expand(typed); got != want {
			t.Errorf("%s became %s, want %s", typed, got, want)
		}
	}
}
