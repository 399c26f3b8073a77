package e2e

import (
	"strings"
	"testing"
)

func TestALeadingSpaceHidesACommandAndItsOutput(t *testing.T) {
	for _, control := range []string{"", "ignoreboth", "ignoredups", "ignorespace:erasedups"} {
		t.Run("HISTCONTROL="+control, func(t *testing.T) {
			each(t, everyShell, wrapped, func(r *rig) {
				r.rc("", "HISTCONTROL="+control)
				records := r.play(" echo canary0", "echo same", " echo canary1", "echo same", "echo same", " echo canary2")
				r.wantCommands(records, "echo same", "echo same", "echo same")
				for _, record := range records {
					r.wantResult(record, 0, "same\n")
				}
				r.wantNowhere("canary")
			})
		})
	}
}

func TestAHiddenLineTypedAheadIsNotTakenForOutput(t *testing.T) {
	each(t, both, seeing, func(r *rig) {
		r.Sh("mkfifo gate")
		w := r.open()
		w.Type("echo wait$((1+1)); cat gate\r")
		w.Expect("wait2")
		w.Type(" echo canary\recho next$((1+1))\r")
		w.Expect("next$")
		r.Sh("echo through >gate")
		w.Expect("next2")
		w.Ready()
		w.Close()
		records := r.saved()
		r.wantCommands(records, "echo wait$((1+1)); cat gate", "echo next$((1+1))")
		r.wantResult(records[0], 0, "wait2\nthrough\n")
		r.wantNowhere("canary")
	})
}

func TestSecretsAreMaskedBeforeAnyWrite(t *testing.T) {
	each(t, both, allModes, func(r *rig) {
		r.Write(".env", "COLOUR=canary-in-dotenv\n")
		r.rc("", "alias c=cat")
		w := r.open()
		for _, line := range []string{"export DB_PASSWORD=canary-hunter2", "echo it is $DB_PASSWORD", "c .env", "env", "shellmem log"} {
			w.Run(line)
		}
		r.wantNowhere("canary")
		w.Close()
		records := r.saved()
		r.wantNowhere("canary")
		r.wantIn(records[0].Command, "export DB_PASSWORD=")
		r.wantCommands(records[2:], "c .env", "env", "shellmem log")
		for _, record := range records[2:] {
			r.wantResult(record, 0, "")
		}
	})
}

func TestAnUnknownREPLKeepsNoOutput(t *testing.T) {
	each(t, both, seeing, func(r *rig) {
		r.Write("console", "PS1='inner> ' exec bash --norc\n")
		w := r.open()
		w.Type("sh console\r")
		w.Expect("inner> ")
		// The recorder takes a prompt for one only once it has waited for a person.
		r.Sh("sleep 1")
		w.Type("echo canary$((1+1))\r")
		w.Expect("canary2")
		w.Run("exit")
		w.Close()
		r.wantCommands(r.saved(), "sh console")
		r.wantNowhere("canary")
	})
}

func TestOffAndOn(t *testing.T) {
	each(t, both, allModes, func(r *rig) {
		records := r.play("echo before", "shellmem off", "echo canary1", "# todo: canary2", r.shell.path, "echo canary3", "exit", "shellmem on", "echo after")
		r.wantNowhere("canary")
		if got := strings.Replace(strings.Join(commands(records), ","), "shellmem off,", "", 1); got != "echo before,echo after" {
			r.t.Errorf("recorded %s", got)
		}
	})
}

func TestModeOffHoldsWhenSetAtAPrompt(t *testing.T) {
	each(t, both, wrapped, func(r *rig) {
		r.wantCommands(r.play("export SHELLMEM_MODE=off", "echo canary", "# todo: canary"), "export SHELLMEM_MODE=off")
		r.wantNowhere("canary")
	})
}

func TestNewRulesHoldInAnOpenTerminal(t *testing.T) {
	each(t, []shell{zsh}, wrapped, func(r *rig) {
		r.Sh("mkdir -p clients/bank")
		w := r.open()
		w.Run("echo first")
		r.Configure("[record]\nignore_dirs = ['~/clients']\nignore_commands = ['^: private']\ndrop_output = ['^printf']\n[redact]\npatterns = ['ACME-[0-9]+']\n")
		for _, line := range []string{": private canary", `printf 'can%s\n' ary`, "echo ACME-$((4000+242))", "cd clients/bank", "echo canary", "cd"} {
			w.Run(line)
		}
		w.Close()
		r.wantCommands(r.saved()[:3], "echo first", `printf 'can%s\n' ary`, "echo ACME-$((4000+242))")
		r.wantNowhere("canary")
		r.wantNowhere("ACME-4242")
	})
}

func TestAMisspeltRuleStopsTheRecordingAndSaysSo(t *testing.T) {
	each(t, both, wrapped, func(r *rig) {
		r.Configure("[record]\nignore_dir = ['~']\n")
		term := r.terminal()
		r.wantIn(term.Transcript(), "ignore_dir")
		r.wantNotIn(term.Run("echo canary; cd /"), "not recording")
		r.Configure("")
		term.Run("echo mended")
		term.Close()
		r.wantCommands(r.saved(), "echo mended")
	})
}
