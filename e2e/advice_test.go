package e2e

import (
	"strings"
	"testing"

	"shellmem/internal/testterm"
)

func TestTheGreetingComesOnceInEachProject(t *testing.T) {
	each(t, both, allModes, func(r *rig) {
		r.Repo("vpn")
		r.Sh("mkdir vpn/infra")
		r.play("cd vpn", "sh -c 'echo error: tunnel is down; exit 1'", "# todo: rotate the 100% $(key)")
		w := r.open()
		shown := strings.Split(strings.ReplaceAll(w.Run("cd vpn"), "\r", ""), "\n")
		if greeting := shown[1 : len(shown)-1]; len(greeting) > 3 || !strings.Contains(greeting[len(greeting)-1], "rotate the 100% $(key)") {
			r.t.Errorf("greeted with %q", shown)
		}
		r.wantNotIn(w.Run("cd infra")+w.Run("cd")+w.Run("cd vpn"), "rotate")
		w.Close()
		r.wantNotIn(r.saved()[3].Output, "rotate")

		r.Configure("[prompt]\ngreeting = false\n")
		r.wantNotIn(r.open().Run("cd vpn"), "rotate")
	})
}

func TestTheFirstGreetingHeedsTheStartupFile(t *testing.T) {
	each(t, both, []string{"pty", "hooks"}, func(r *rig) {
		r.Repo("vpn")
		r.Repo("billing")
		r.Sh(`cd vpn && shellmem task add usual-task && XDG_DATA_HOME=~/elsewhere shellmem task add moved-task
			cd ../billing && shellmem task add billing-task`)
		for line, want := range map[string]string{"": "usual-task", "export XDG_DATA_HOME=~/elsewhere": "moved-task", "cd ../billing": "billing-task"} {
			r.rc("", line)
			shell := r.Command(r.shell.path)
			shell.Dir = r.Path("vpn")
			if shown := testterm.Start(r.t, shell).Ready(); !strings.Contains(shown, want) || strings.Count(shown, "-task") != 1 {
				r.t.Errorf("after %q, greeted with %q", line, shown)
			}
		}
	})
}

func TestAKnownErrorGetsItsFixBeforeThePrompt(t *testing.T) {
	each(t, both, seeing, func(r *rig) {
		r.Sh("chmod +x " + r.Write(".local/bin/aws", `#!/bin/sh
[ "$1" = sso ] && exec touch ~/token
[ -e ~/token ] || { echo 'Error when retrieving token from sso: Token has expired and refresh failed' >&2; exit 255; }
`))
		r.Repo("vpn")
		r.Repo("billing")
		r.play("cd vpn", "aws s3 ls --profile acme", "aws sso login --profile acme", "aws s3 ls --profile acme")
		r.Sh("rm token")
		w := r.open()
		w.Run("cd billing")
		_, hint, _ := strings.Cut(w.Run("aws ec2 describe-vpcs --profile other"), "refresh failed")
		if hint, _, ended := strings.Cut(strings.TrimSpace(hint)+" ", "(shellmem why)"); !ended || !strings.Contains(hint, "in vpn, fixed by: aws sso login --profile <PROFILE>") {
			r.t.Errorf("the hint is %q", hint)
		}
		r.wantNotIn(w.Run("aws ec2 describe-vpcs --profile other")+w.Run(""), "shellmem")
	})
}
