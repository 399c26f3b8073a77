package ambient

import (
	"maps"
	"testing"

	"shellmem/internal/session"
	"shellmem/internal/testhome"
)

func TestReadsTheToolsOwnFiles(t *testing.T) {
	for name, saved := range map[string]struct{ bom, eol string }{"clean": {"", "\n"}, "from Windows": {"\uFEFF", "\r\n"}} {
		t.Run(name, func(t *testing.T) {
			user := testhome.New(t)
			write := func(path string, lines ...string) string {
				text := saved.bom
				for _, line := range lines {
					text += line + saved.eol
				}
				return user.Write(path, text)
			}
			user.Repo("repo")
			user.Sh("git -C repo worktree add -q -b fix ../tree")
			write(".aws/config", "[default]", "region = eu-west-1", "[profile prod]", "s3 =", "  max = 1", "region = us-east-1")
			first := write("a.yaml", "contexts:", "- {name: eks, context: {namespace: vpn}}")
			second := write("b.yaml", "current-context: eks", "contexts:", "- {name: eks, context: {namespace: other}}")
			write(".config/gcloud/active_config", "work")
			write(".config/gcloud/configurations/config_work", "[core]", "project = acme-1")
			write(".azure/azureProfile.json", `{"subscriptions": [{"name": "old"}, {"name": "Acme", "isDefault": true}]}`)
			write(".docker/config.json", `{"currentContext": "swarm", "auths": {}}`)
			write("tree/.terraform/environment", "staging")
			user.Env = append(user.Env, "AWS_VAULT=prod", "AWS_SECRET_ACCESS_KEY=never", "KUBECONFIG="+first+":missing:"+second)

			want := session.Context{
				"git_branch": "fix", "git_worktree": user.Path("tree"), "aws_vault": "prod", "aws_region": "us-east-1",
				"kube_context": "eks", "kube_namespace": "vpn", "gcp_config": "work", "gcp_project": "acme-1",
				"azure_subscription": "Acme", "docker_context": "swarm", "terraform_workspace": "staging",
			}
			if got := NewReader(user.Dir).At(user.Path("tree"), user.Getenv); !maps.Equal(got, want) {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestFollowsAFileAsItChanges(t *testing.T) {
	user := testhome.New(t)
	reader := NewReader(user.Dir)
	for _, c := range []struct{ file, want string }{{"current-context: one", "one"}, {"current-context: second", "second"}, {"[broken", ""}} {
		user.Write(".kube/config", c.file)
		if got := reader.At(user.Dir, user.Getenv)[session.KubeContext]; got != c.want {
			t.Errorf("with %q got %q", c.file, got)
		}
	}
}
