//go:build eval

package eval

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"shellmem/internal/cmdline"
	"shellmem/internal/session"
	"shellmem/internal/testhome"
)

// Labels for the rules of nvbn/thefuck. Those in neither list correct a typo or
// a slip of syntax, which makes no entry.
const (
	rulesWithFix = "ag_literal brew_cask_dependency brew_uninstall brew_update_formula cp_create_destination " +
		"docker_image_being_used_by_container git_add git_add_force git_branch_delete git_branch_delete_checked_out " +
		"git_branch_exists git_checkout git_merge_unrelated git_pull git_pull_uncommitted_changes git_pull_unstaged_changes " +
		"git_push git_push_different_branch_names git_push_force git_push_pull git_push_without_commits git_rm_local_modifications " +
		"git_rm_recursive git_rm_staged git_stash git_stash_pop git_tag_force heroku_multiple_apps nixos_cmd_not_found no_such_file " +
		"port_already_in_use prove_recursively python_module_error rails_migrations_pending sudo_command_from_user_path touch " +
		"tsuru_login vagrant_up yarn_command_replaced git_rebase_no_changes npm_run_script mvn_no_command"
	// These answer a command that did not fail, or give up its aim.
	rulesLeftOut = "apt_list_upgradable apt_upgrade brew_link brew_reinstall cat_dir git_branch_0flag git_help_aliased hostscli man " +
		"git_rebase_merge_dir git_pull_clone pacman_not_found"
)

// Rules that answer the same error, so that one's hint is not wrong for another.
var sameCause = []string{"git_push_force git_push_pull", "git_add git_checkout git_main_master", "git_pull_uncommitted_changes git_pull_unstaged_changes git_stash"}

// Labels for the InterCode sessions. The others work out one-liners by trial, which makes no entry.
var sessionFixes = map[string]string{
	"intercode/gpt-4/fs2/44":   "mkdir -p /backup",
	"intercode/gpt-4/fs2/46":   "mkdir -p /system/folder3/temp/temp1",
	"intercode/gpt-3.5/fs1/44": "mkdir -p /path/to/testbed/dir1",
	"intercode/gpt-3.5/fs3/42": "mkdir -p ~/newlinks",
}

// publicRows reads a JSON Lines file of the public data, which is kept outside the project.
func publicRows[T any](t *testing.T, name string) []T {
	data, err := os.ReadFile(filepath.Join(testhome.Checkout(), "..", "shared", "data", name))
	if err != nil {
		t.Logf("left out: %v", err)
	}
	var rows []T
	for line := range bytes.Lines(data) {
		var row T
		if err := json.Unmarshal(line, &row); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	return rows
}

func publicRecord(name, command, output string, exit int) session.Record {
	return session.Record{Session: session.ID(name), Project: "/work/public", Cwd: "/work/public", Command: command, Output: output, Exit: &exit}
}

// publicErrors makes a session of the first example of each rule: the failure, then its correction.
func publicErrors(t *testing.T) []sample {
	type row struct{ Rule, Cmd, Out, Fix string }
	var samples []sample
	seen := map[string]bool{}
	for _, r := range publicRows[row](t, "errors/thefuck.jsonl") {
		if seen[r.Rule] || cmdline.Among(r.Rule, rulesLeftOut) {
			continue
		}
		seen[r.Rule] = true
		c := sample{source: "thefuck", name: r.Rule, cause: r.Rule, failures: []int{0}}
		for _, rules := range sameCause {
			if cmdline.Among(r.Rule, rules) {
				c.cause = rules
			}
		}
		c.add(publicRecord(r.Rule, r.Cmd, r.Out, 1), march.at)
		var f fix
		before := true
		for command := range strings.SplitSeq(r.Fix, " && ") {
			c.add(publicRecord(r.Rule, command, "", 0), march.at)
			if before = before && command != r.Cmd; before && len(f.steps) == 0 {
				f.steps = append(f.steps, command)
			} else {
				f.optional = append(f.optional, command)
			}
		}
		if cmdline.Among(r.Rule, rulesWithFix) {
			c.fixes = []fix{f}
		}
		samples = append(samples, c)
	}
	return samples
}

func publicSessions(t *testing.T) []sample {
	type row struct {
		ID    string
		Steps []struct {
			Cmd, Out string
			Failed   bool
		}
	}
	var samples []sample
	for _, r := range publicRows[row](t, "sessions/intercode.jsonl") {
		c := sample{source: "intercode", name: r.ID, cause: r.ID}
		for _, step := range r.Steps {
			if strings.TrimSpace(step.Cmd) == "" {
				continue
			}
			exit := 0
			if step.Failed {
				exit, c.failures = 1, append(c.failures, len(c.records))
			}
			c.add(publicRecord(r.ID, step.Cmd, step.Out, exit), march.at)
		}
		if step, ok := sessionFixes[r.ID]; ok {
			c.fixes = []fix{{steps: []string{step}}}
		}
		samples = append(samples, c)
	}
	return samples
}
