package main

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"shellmem/internal/session"
	"shellmem/internal/testhome"
)

// To add the data folder of a new format, beside the old ones:
//
//	go test ./cmd/shellmem -run Formats -write-format 2
var writeFormat = flag.String("write-format", "", "write testdata/formats/`N` with this version")

const fixtureProject = "/srv/acme-vpn"

// TestFormats opens the data that each released format left on disk. A later
// version must go on passing it without a change to the files.
func TestFormats(t *testing.T) {
	if *writeFormat != "" {
		writeFixture(t, filepath.Join("testdata", "formats", *writeFormat))
	}
	for _, fixture := range testhome.Must(os.ReadDir("testdata/formats")) {
		t.Run(fixture.Name(), func(t *testing.T) {
			user := fixtureUser(t)
			if err := os.CopyFS(user.Home().DataDir, os.DirFS(filepath.Join("testdata", "formats", fixture.Name()))); err != nil {
				t.Fatal(err)
			}
			for _, when := range []string{"as found", "after a save"} {
				for command, wanted := range map[string][]string{
					"recall":                         {"acme-prod", "terraform apply", "MTU", "raise the rekey margin", "10.0.0.50"},
					"log --json":                     {"terraform force-unlock", `"aws_profile":"acme-prod"`, "Connection refused", `"state":"interrupted"`},
					"session list":                   {"archived", "recent", "crashed"},
					"runbook":                        {"state lock", "force-unlock"},
					"search acquiring --json":        {`"kind":"command"`, `"kind":"archive"`},
					"search dns-local --json":        {`"kind":"memory"`},
					"session show recent --markdown": {"rollout restart", "gw restarted"},
				} {
					got := user.Sh("shellmem " + command + " --project " + fixtureProject)
					for _, want := range wanted {
						if !strings.Contains(got, want) {
							t.Errorf("%s, %s lacks %q:\n%s", when, command, want, got)
						}
					}
				}
				user.Sh("shellmem save")
			}
			if got := user.Sh("shellmem log --all --json | wc -l; shellmem task list --all | grep -c rekey"); strings.Join(strings.Fields(got), " ") != "9 1" {
				t.Errorf("records and tasks: %q, want 9 and 1", got)
			}
			got := user.Sh("shellmem forget --yes --match force-unlock 2>&1 >/dev/null; shellmem log --all --json | wc -l; shellmem search terraform --json")
			if !strings.Contains(got, "8\n{") || !strings.Contains(got, "terraform plan") || strings.Contains(got, "force-unlock") {
				t.Errorf("after forgetting one command:\n%s", got)
			}
		})
	}
}

func fixtureUser(t *testing.T) *testhome.Scratch {
	user := testhome.New(t)
	user.Env = append(user.Env, "PATH="+os.Getenv("PATH")) // where testscript put shellmem
	return user
}

func writeFixture(t *testing.T, dir string) {
	user, now := fixtureUser(t), time.Now()
	saved := testhome.Commands("recent", fixtureProject, now.Add(-3*time.Hour),
		"aws ec2 describe-vpn-connections", "kubectl rollout restart deploy/gw => 0 deployment.apps/gw restarted", "# ruled out: MTU", "# todo: raise the rekey margin")
	saved[0].Context = session.Context{session.AWSProfile: "acme-prod"}
	var lines strings.Builder
	for _, r := range append(testhome.Commands("archived", fixtureProject, now.AddDate(0, -2, 0),
		"terraform plan => 1 Error: Error acquiring the state lock", "terraform force-unlock 7c1e", "terraform plan"), saved...) {
		lines.Write(append(testhome.Must(json.Marshal(r)), '\n'))
	}
	user.Write("history.jsonl", lines.String())
	user.Sh("shellmem import jsonl history.jsonl; shellmem remember 'dns-local: 10.0.0.50' --project " + fixtureProject)
	unsaved := testhome.Commands("crashed", fixtureProject, now.Add(-time.Hour), "curl https://vpn.acme.test => 7 curl: (7) Connection refused", "terraform apply")
	unsaved[1].State, unsaved[1].Exit = session.Running, nil
	user.Ended(unsaved)
	for _, folder := range []string{"store", "journal", "memory", "archive"} {
		if err := os.CopyFS(filepath.Join(dir, folder), os.DirFS(user.Home().Data(folder))); err != nil {
			t.Fatal(err)
		}
	}
	// A megabyte of zeros, which Badger makes again.
	if err := os.Remove(filepath.Join(dir, "store", "DISCARD")); err != nil {
		t.Fatal(err)
	}
}
