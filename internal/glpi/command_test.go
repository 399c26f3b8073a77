package glpi

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"shellmem/internal/glpi/glpitest"
	"shellmem/internal/lock"
	"shellmem/internal/testhome"
)

func (u user) shows(script string, wanted ...string) {
	u.t.Helper()
	// Background saves inherit the pipe, so its end says that the last of them is gone.
	gone, held, err := os.Pipe()
	if err != nil {
		u.t.Fatal(err)
	}
	u.t.Cleanup(func() {
		_, _ = io.Copy(io.Discard, gone)
		gone.Close()
	})
	defer held.Close()
	cmd := u.Command("sh", "-ec", script)
	cmd.ExtraFiles = []*os.File{held}
	out, err := cmd.CombinedOutput()
	if err != nil {
		u.t.Errorf("%s: %v\n%s", script, err, out)
	}
	for _, want := range wanted {
		if !strings.Contains(string(out), want) {
			u.t.Errorf("%s: want %q in:\n%s", script, want, out)
		}
	}
}

func TestATicketsStory(t *testing.T) {
	desk := glpitest.New(t, 0, open(123, 5, "VPN down"), open(1234, 3, "Printer"))
	u := newUser(t, desk.URL)
	u.Install()
	u.shows("shellmem glpi sync --dry-run", "added     🔴 VPN down [GLPI#123]", "2 tasks would change")
	u.shows("shellmem glpi sync --json", `"ticket":"GLPI#1234","action":"added"`)

	u.Ended(testhome.Commands("feedc0de", u.Repo("vpn"), time.Now().Add(-time.Hour),
		"kubectl rollout restart deploy/gw", "git commit -m 'Raise the rekey margin, GLPI#123'"))
	u.shows("shellmem save && shellmem about 'GLPI#123'", "VPN down", "rekey margin", "feedc0de")
	u.shows("shellmem task done VPN && shellmem glpi sync && shellmem review", "in step", "Completed here, still open in GLPI")
}

func TestASaveDoesNotWaitForGLPI(t *testing.T) {
	asked, answer := make(chan bool, 1), make(chan bool)
	desk := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		asked <- true
		<-answer
	}))
	defer desk.Close()
	u := newUser(t, desk.URL)
	u.Configure(strings.Replace(u.Read(".config/shellmem/config.toml"), "= 1\n", "= 600\n", 1))
	u.Install()
	u.shows("shellmem save")
	select {
	case <-asked:
		u.shows("shellmem save -m 'while GLPI hangs'")
	case <-time.After(time.Minute):
		t.Error("no sync followed the save")
	}
	close(answer)
	release, err := lock.Exclusive(u.Home().LockFile("glpi"), time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	if failure, _ := os.ReadFile(lastFile(u.Home())); !strings.Contains(string(failure), "expected JSON") {
		t.Errorf("the failure was kept as %q", failure)
	}
}
