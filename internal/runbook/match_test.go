package runbook

import (
	"os"
	"strings"
	"testing"

	"shellmem/internal/records"
	"shellmem/internal/testhome"
)

// wantFixes checks the hint after each failure for its fix or, given "", for silence.
func (u *user) wantFixes(fixes map[string]string) {
	u.t.Helper()
	for line, fix := range fixes {
		if hint := u.hint("", line); !strings.Contains(hint, fix) || fix == "" && hint != "" {
			u.t.Errorf("after %s\n got %q\nwant %q", line, hint, fix)
		}
	}
}

// The rows are as the first release wrote them, and most of these errors now have other signatures.
func TestReleasedEntriesKeepMatching(t *testing.T) {
	u := newUser(t)
	u.Write(".local/share/shellmem/memory/global.md", string(testhome.Must(os.ReadFile("testdata/released.md"))))
	u.wantFixes(map[string]string{
		"cargo test => 1 error: failed to run custom build command for `openssl-sys v0.9.109`\n\nCaused by:\n  Could not find directory of OpenSSL installation": "libssl-dev",

		"./gradlew build => 1 Could not open cp_settings generic class cache for settings file '/b/settings.gradle'.\n> Unsupported class file major version 67": "sdk use java",

		"liquibase status => 1 Unexpected error running Liquibase: Could not acquire change log lock. Currently locked by ci-9 (10.1.0.2) since 9/1/26, 8:00 PM": "release-locks",

		"pvcreate /dev/sdd => 5   Can't open /dev/sdd exclusively.  Mounted filesystem?":         "umount",
		"git checkout other => 1 error: pathspec 'other' did not match any file(s) known to git": "git fetch",
		"ln -s b current => 1 ln: failed to create symbolic link 'current': File exists":         "rm current",
		"ln -s b latest => 1 ln: failed to create symbolic link 'latest': File exists":           "rm <",
		"curl -f https://api.acme.test => 22 curl: (22) The requested URL returned error: 502":   "restart",
		"curl -f https://api.acme.test/x => 22 curl: (22) The requested URL returned error: 404": "",
		expired: "aws sso login",
	})
}

func TestOneLineWithSeveralCauses(t *testing.T) {
	const (
		unsigned = "git commit => 128 error: gpg failed to sign the data:\ngpg: signing failed: "
		gateway  = " => 22 curl: (22) The requested URL returned error: 502"
	)
	link := func(name string) string {
		return "ln -s a " + name + " => 1 ln: failed to create symbolic link '" + name + "': File exists"
	}
	u := newUser(t)
	u.save(u.commands("api", "", unsigned+"Inappropriate ioctl for device", "export GPG_TTY=$(tty)", "git commit",
		"curl -f localhost/api"+gateway, "sudo systemctl restart api", "curl -f localhost/api",
		link("current"), "rm current", "ln -s a current"))
	u.wantFixes(map[string]string{
		unsigned + "Inappropriate ioctl for device": "GPG_TTY", unsigned + "No secret key": "",
		"curl -f 127.0.0.1:8080" + gateway: "restart", "curl -f https://api.vendor.test" + gateway: "",
		link("current"): "rm current", link("notes"): "",
	})
}

func TestAVariantIsKnownIfItsFixStillHolds(t *testing.T) {
	network := func(name string) string {
		return "docker compose up => 1 network " + name + " declared as external, but could not be found"
	}
	cancelled := func(why string) string {
		return "psql -c vacuum => 1 ERROR:  canceling statement due to " + why + " timeout"
	}
	u := newUser(t)
	u.save(u.commands("api", "", network("proxy"), "docker network create proxy", "docker compose up",
		"du /mnt/a => 1 du: cannot access '/mnt/a': Stale file handle", "sudo umount -l /mnt/a", "sudo mount /mnt/a", "du /mnt/a",
		cancelled("lock"), "psql -c 'select pg_terminate_backend(4021)'", "psql -c vacuum"))
	u.wantFixes(map[string]string{
		network("backbone"): "docker network create <NAME>",
		"cp x /net/b => 1 cp: cannot stat '/net/b': Stale file handle": "sudo umount -l <PATH> && sudo mount <PATH>",
		cancelled("lock"): "pg_terminate_backend", cancelled("statement"): "",
	})
}

func TestAVariantGetsTheLatestFix(t *testing.T) {
	u := newUser(t)
	for i, fix := range []string{"docker network create proxy", "docker network create --attachable proxy"} {
		u.save(u.commands([]string{"api", "web"}[i], "", "docker compose up => 1 network proxy declared as external, but could not be found", fix, "docker compose up"))
	}
	u.wantFixes(map[string]string{"docker compose up => 1 network backbone declared as external, but could not be found": "--attachable"})
}

func TestWhyFindsAPartOfAnError(t *testing.T) {
	u := newUser(t)
	u.save(u.commands("api", "", "docker ps => 1 Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?",
		"sudo systemctl start docker", "docker ps"))
	for text, want := range map[string]int{
		"docker daemon": 1, "Cannot connect to the Docker daemon": 1, "cannot connect to the docker daemon\n": 1,
		"the daemon cannot connect to the Docker registry": 0,
	} {
		if e := testhome.Must(WhyText(u.Home(), records.Open(u.Home(), nil, nil), text, nil)); len(e.Matches) != want {
			t.Errorf("%q has %d matches", text, len(e.Matches))
		}
	}
}
