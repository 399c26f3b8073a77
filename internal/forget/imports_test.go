package forget

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"shellmem/internal/history"
	"shellmem/internal/project"
	"shellmem/internal/records"
	"shellmem/internal/testhome"
)

// importLines imports a history whose commands are a minute apart, and returns all that is then recorded.
func importLines(user *testhome.Scratch, start time.Time, dated bool, lines ...string) (commands []string) {
	var text strings.Builder
	for i, line := range lines {
		if dated {
			fmt.Fprintf(&text, "#%d\n", start.Add(time.Duration(i)*time.Minute).Unix())
		}
		text.WriteString(line + "\n")
	}
	h := user.Home()
	projects := testhome.Must(project.Open(h))
	testhome.Must(testhome.Must(history.Open(h, history.Bash, user.Write("history", text.String()))).Import(h, projects, func(int, int) {}))
	for _, r := range testhome.Must(records.Open(h, projects, nil).List(records.Query{})) {
		commands = append(commands, r.Command)
	}
	return commands
}

func forgetText(user *testhome.Scratch, text string) {
	testhome.Must(New(user.Home(), testhome.Must(project.Open(user.Home())), Target{Text: text}).Do())
}

func TestAnImportBringsNothingForgottenBack(t *testing.T) {
	const secret, sameLength = "unlock " + canary, "echo 123456789012345"
	start := time.Now().Add(-time.Hour)
	for name, c := range map[string]struct{ typed, history []string }{
		"in the middle":    {typed: []string{"make", secret, "ls"}},
		"first":            {typed: []string{secret, "ls"}},
		"last":             {typed: []string{"make", secret}},
		"several in a row": {typed: []string{"make", secret, secret + " again", canary, "ls"}},
		"on several lines": {typed: []string{"make", "cat <<E\n" + canary + "\nE", "ls"}},
		"repeated":         {typed: []string{"make", secret, secret, "ls"}, history: []string{"make", secret, "ls"}},
		"history trimmed":  {typed: []string{"make", secret, canary, "ls"}, history: []string{"", "", canary, "ls"}},
	} {
		for _, dated := range []bool{true, false} {
			for _, recorded := range []bool{true, false} {
				t.Run(fmt.Sprintf("%s, dated %v, recorded %v", name, dated, recorded), func(t *testing.T) {
					t.Parallel()
					user := testhome.New(t)
					if recorded {
						user.Ended(testhome.Commands("s", user.Dir, start, c.typed...))
					} else {
						importLines(user, start, dated, c.typed...)
					}
					forgetText(user, canary)
					later := c.typed
					if c.history != nil {
						later = c.history
					}
					got := importLines(user, start, dated, slices.Concat(later, []string{"uptime", sameLength, "df"})...)
					if left := holders(t, user.Home().DataDir, canary); left != nil || !slices.Contains(got, sameLength) {
						t.Errorf("held by %v; recorded: %q", left, got)
					}
				})
			}
		}
	}
}

func TestAForgottenLineStaysOutAmongOtherNeighbours(t *testing.T) {
	const secret, sameLength = "unlock " + canary, "echo 123456789012345"
	for name, lines := range map[string][]string{
		"repeats erased":     {"id", secret, "who", "make", "ls", sameLength},
		"terminals mixed":    {"make", "top", secret, "who", "ls", sameLength},
		"neighbours ignored": {"id", secret, "who"},
	} {
		user := testhome.New(t)
		user.Ended(testhome.Commands("s", user.Dir, time.Now().Add(-time.Hour), "make", secret, "ls"))
		forgetText(user, canary)
		got := importLines(user, time.Now(), false, lines...)
		if slices.Contains(got, secret) || !slices.Contains(got, "who") || slices.Contains(got, sameLength) != slices.Contains(lines, sameLength) {
			t.Errorf("%s: recorded %q", name, got)
		}
	}
}

func TestACommandFromASecondImportStaysForgotten(t *testing.T) {
	user := testhome.New(t)
	importLines(user, time.Now(), false, "make", "ls", "make", "df")
	// The shell has trimmed its history, so that only three lines pass for new.
	trimmed := []string{"uptime", "make", canary, "ls", "who"}
	importLines(user, time.Now(), false, trimmed...)
	forgetText(user, canary)
	if got := importLines(user, time.Now(), false, trimmed...); slices.Contains(got, canary) || len(got) != 6 {
		t.Errorf("recorded: %q", got)
	}
}

func TestWhatIsKeptOfForgottenCommandsDependsOnlyOnTheirLength(t *testing.T) {
	start := time.Now().Add(-time.Hour)
	var kept []string
	for _, pin := range []string{"1234", "9876"} {
		user := testhome.New(t)
		user.Ended(testhome.Commands("s", user.Dir, start, "make", "unlock "+pin, "retry "+pin, "ls"))
		forgetText(user, "unlock") // whose neighbour is still kept
		forgetText(user, "retry")
		kept = append(kept, user.Read(".local/share/shellmem/forgotten"))
	}
	if kept[0] != kept[1] || kept[0] == "" {
		t.Errorf("%x\n%x", kept[0], kept[1])
	}
}

func TestAHistoryThatSaysForgetLastIsObeyed(t *testing.T) {
	got := importLines(testhome.New(t), time.Now(), false, "make", canary, " hidden", "shellmem forget --last -y", "ls", "shellmem forget --last --dry-run")
	if !slices.Equal(got, []string{"make", "ls"}) {
		t.Errorf("recorded: %q", got)
	}
}

func TestForgettingLeavesAnImportedHistoryUnsummarized(t *testing.T) {
	user := testhome.New(t)
	importLines(user, time.Now().Add(-time.Hour), true, "terraform apply", canary, "git push")
	forgetText(user, canary)
	if left := holders(t, user.Home().DataDir, "terraform"); len(left) == 0 || slices.ContainsFunc(left, func(path string) bool { return !strings.HasPrefix(path, "store/") }) {
		t.Errorf("the other commands are in %v", left)
	}
}
