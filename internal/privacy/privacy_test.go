package privacy_test

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"shellmem/internal/privacy"
	"shellmem/internal/session"
	"shellmem/internal/testhome"
)

func filter(t testing.TB, config string) (*privacy.Filter, *testhome.Scratch) {
	user := testhome.New(t)
	user.Configure(config)
	return privacy.New(user.Home()), user
}

func expect(t *testing.T, f *privacy.Filter, cwd string, want privacy.Verdict, commands ...string) {
	t.Helper()
	for _, command := range commands {
		if got := f.Judge(command, cwd); got != want {
			t.Errorf("Judge(%q) in %s = %v, want %v", command, cwd, got, want)
		}
	}
}

func TestDefaultVerdicts(t *testing.T) {
	f, _ := filter(t, "")
	expect(t, f, "/w", privacy.Drop, " ls", "shellmem forget --match x", "echo x | ~/bin/shellmem forget --match -", "sm forget --match=x",
		`bash -c "shellmem forget --match 'x"`)
	expect(t, f, "/w", privacy.DropOutput,
		"env", "env | grep AWS", "sudo printenv", "set", "export -p", "echo $DB_PASSWORD", `echo "${API_KEY}"`, "pass show x", "cat .env", "cat < app/.env.prod",
		"grep DB .env", "tail ~/.aws/credentials", "cat ~/.ssh/id_ed25519", "cat ~/.kube/config", "cat secrets.yaml", "cat ~/.vault-token",
		"kubectl -n x get secret db -o yaml", "k get secrets/db -ojson | jq .data", "kubectl get cm,secret", "kubectl config view --raw",
		"aws-vault exec p -- aws secretsmanager get-secret-value --secret-id x", "aws-vault exec p -- env", "aws sts assume-role --role-arn x",
		"gcloud auth print-access-token", "vault kv get x", "echo $(op read op://a/b)", "terraform output -raw pw", "sops -d x", "make && gh auth token",
		"ssh h env", "ssh h 'sudo cat /etc/shadow'", "docker exec c env", "kubectl exec p -- sh -c 'cat /run/secrets/x'", "ssh h <<E\nenv\nE",
		"ssh h", "ssh -t h sudo -i", "sudo -i", "sudo su -", "bash", "docker exec -it c bash", "docker run -it ubuntu", "kubectl exec -it p -- sh",
		"python3", "psql -h db", "mysql -u root", "redis-cli -h x", "tmux", "tmux attach -d", "aws-vault exec prod", "aws ssm start-session --target i-1",
		"fg", "%1", "claude", "kiro-cli chat", "shellmem recall", "shellmem search x | head")
	expect(t, f, "/w", privacy.Keep,
		"", "ls", "# note: env", "env A=1 make", "set -e", "export A=1", "echo $PWD $HOME", "printenv PATH", "cat .env.example", "cat README.md", "cat /etc/passwd",
		"cat ~/.ssh/id_ed25519.pub", "cat ~/.ssh/config", "grep secret main.go", "grep -r token .", "kubectl get pods", "kubectl describe secret x", "kubectl config view",
		"aws sts get-caller-identity", "vault status", "terraform output", "terraform plan", "restic forget --keep-last 3", "f() { env; }",
		"aws ecr get-login-password | docker login --password-stdin r", `curl -H "Authorization: Bearer $(gh auth token)" u`, "T=$(pass show x) make", "env > saved",
		"ssh h uptime", "ssh -N -L 1:a:2 h", "ssh -T git@github.com", "docker exec -it c ls", "docker run --rm alpine", "bash deploy.sh", "sudo -u pg psql -c 'select 1'",
		"python3 x.py", "python -c 'print(1)'", "python --version", "mysql db < dump.sql", "mysql -e 'show tables'", "redis-cli ping", "tmux ls", "nc -zv h 22")
}

func TestConfiguredVerdicts(t *testing.T) {
	f, user := filter(t, `[record]
ignore_dirs = ["~/private", "~/clients/*/hr", "diary"]
ignore_commands = ['^vault ']
drop_output = ['^make secrets']
interactive_output = true`)
	user.Write("private/x", "")
	if err := os.Symlink(user.Path("private"), user.Path("link")); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{"private", "private/a/b", "link", "clients/acme/hr/2027", "a/diary/b"} {
		expect(t, f, user.Path(dir), privacy.Drop, "ls")
	}
	for _, dir := range []string{"private2", "clients/acme", "diaryx"} {
		expect(t, f, user.Path(dir), privacy.Keep, "ls")
	}
	expect(t, f, user.Dir, privacy.Drop, "vault status", "cd x && sudo /bin/vault status", "cd private && ls")
	expect(t, f, user.Dir, privacy.DropOutput, "time make secrets", "cat ~/private/x", "ssh h env")
	expect(t, f, user.Dir, privacy.Keep, "ssh h", "python3", "echo vault x")
}

func TestApplyRedactsEveryFieldOnce(t *testing.T) {
	f, _ := filter(t, "[redact]\npatterns = ['ACME-\\d+', 'badge (\\w+)']")
	shared := session.Context{session.VaultAddr: "https://u:hunter22@vault", session.GitBranch: "main"}
	r := session.Record{
		Command: "signin ACME-123 k7Jd92kq", Context: shared,
		Output: "\x1b[1mpass\x1b[0mword=k7Jd\x1b[31m92kq\r\nbadge b77\n" + strings.Repeat("filler line\n", 9000),
	}
	if !f.Apply(&r) || r.Command != "signin [REDACTED] [REDACTED]" || !strings.HasPrefix(r.Output, "password=[REDACTED]\nbadge [REDACTED]\nfiller") {
		t.Errorf("command %q, output %.60q", r.Command, r.Output)
	}
	if r.Context[session.VaultAddr] != "https://u:[REDACTED]@vault" || !strings.Contains(shared[session.VaultAddr], "hunter22") || r.OmittedBytes == 0 {
		t.Errorf("context %v, the caller's %v, omitted %d", r.Context, shared, r.OmittedBytes)
	}
	again := r
	if !f.Apply(&again) || !reflect.DeepEqual(again, r) {
		t.Error("a second Apply changed the record")
	}
}

func TestWhatIsDroppedStaysMasked(t *testing.T) {
	f, _ := filter(t, "")
	f.Judge(" export DB_PASSWORD=hidden-one1", "/w")
	r := session.Record{Command: "cat .env", Output: "API_TOKEN=dropped-one2\n"}
	if !f.Apply(&r) || r.Output != "" {
		t.Errorf("output = %q", r.Output)
	}
	if got := f.Text("hidden-one1 dropped-one2"); got != "[REDACTED] [REDACTED]" {
		t.Errorf("later text = %q", got)
	}
}

func TestTheOutputCutNeverSplitsASecret(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2c3D4e", 4)
	for shift := range len(token) {
		f, _ := filter(t, "")
		r := session.Record{Command: "make", Output: strings.Repeat(" ", session.OutputHead-shift) + token + strings.Repeat(" ", 2*session.OutputTail)}
		if f.Apply(&r); strings.Contains(r.Output, "ghp") || r.OmittedBytes == 0 {
			t.Fatalf("cut %d bytes into the token: %q", shift, strings.Fields(r.Output))
		}
	}
}

func TestHalfASecretBesideAnEarlierCutGoes(t *testing.T) {
	f, _ := filter(t, "")
	// Without its colours this is far under the limits, so the record's own cut would take nothing.
	colours := strings.Repeat("\x1b[38;5;100m\x1b[48;5;200m\x1b[1mline\x1b[0m\n", 2500)
	r := session.Record{Command: "make", Output: colours + "firsthalf" + session.Gap(9) + "secondhalf\n" + colours, OmittedBytes: 9}
	f.Apply(&r)
	again := r
	if f.Apply(&again); strings.Contains(r.Output, "half") || !strings.Contains(r.Output, "line\n"+session.Gap(r.OmittedBytes)+"line\n") || again.Output != r.Output {
		t.Errorf("kept %d bytes, and %d the second time, with %d halves", len(r.Output), len(again.Output), strings.Count(r.Output, "half"))
	}
}

func TestTheAnswerToARequestForASecretIsMasked(t *testing.T) {
	for command, want := range map[string]string{
		"jq -r .password db.json": "[REDACTED]\n",
		"aws ssm get-parameter --name /prod/db/password --query Parameter.Value": "[REDACTED]\n",
		"docker run -d -e PASSWORD=$PW app":                                      "harbormaple\n",
		`curl -H "X-Token: $API_TOKEN" u`:                                        "harbormaple\n",
		"ls /run/db_password":                                                    "harbormaple\n",
	} {
		f, _ := filter(t, "")
		r := session.Record{Command: command, Output: "harbormaple\n"}
		if f.Apply(&r); r.Output != want {
			t.Errorf("%s kept %q, want %q", command, r.Output, want)
		}
	}
}

func TestOnlyARefusalSurvivesDroppedOutput(t *testing.T) {
	f, _ := filter(t, "[record]\ndrop_output = ['^ssh vault']")
	const denied = "ops@h: Permission denied (publickey).\n"
	for _, c := range []struct {
		command, output string
		exit            int
		want            string
	}{
		{"ssh h", "Warning: Permanently added 'h' to the list of known hosts.\n" + denied, 255, denied},
		{"ssh h", "@@@@@@\n@ WARNING: REMOTE HOST IDENTIFICATION HAS CHANGED! @\n@@@@@@\nIT IS\n", 255, "@ WARNING: REMOTE HOST IDENTIFICATION HAS CHANGED! @\n"},
		{"kubectl get secret a b -o yaml", "Error from server (NotFound): a\nb: plain\n", 1, "Error from server (NotFound): a\n"},
		{"ssh h", "Last login: today\n$ git pull\n" + denied, 255, ""},
		{"ssh h", denied, 0, ""},
		{"ssh vault", denied, 255, ""},
		{"cat .env x", "error: is the first line of the file\n", 1, ""},
		{"tsh ssh ops@h", "ERROR: ssh: cert has expired\n", 1, "ERROR: ssh: cert has expired\n"},
		{"openssl pkcs12 -in a.pfx -out a.pem", "Error outputting keys and certificates\nplain\n", 1, "Error outputting keys and certificates\n"},
		{"su oracle", "Password: \nsu: Authentication failure\n", 1, "su: Authentication failure\n"},
		{"aws ssm start-session", "\nSessionManagerPlugin is not found.\n", 255, "SessionManagerPlugin is not found.\n"},
		{"aws ssm start-session", "$ echo plain is not found\nplain is not found\n", 255, ""},
		{"pass show a; false", "error horse battery staple\n", 1, ""},
		{"ssh h cat .env x", "error: is the first line of the file\n", 1, ""},
		{"tsh ssh h cat .env x", "error: is the first line of the file\ncat: x: No such file\n", 1, ""},
		{"gpg -d a.gpg", "error horse battery staple\n", 2, ""},
		{"openssl enc -d -in a.enc", "error horse battery staple\nbad decrypt\n", 1, ""},
		{"openssl enc -d -in a.enc -out /dev/stdout", "error horse battery staple\nbad decrypt\n", 1, ""},
		{"nc h 25", "error horse battery staple\n", 130, ""},
	} {
		r := session.Record{Command: c.command, Output: c.output, Exit: &c.exit}
		for range 2 {
			if f.Apply(&r); r.Output != c.want {
				t.Errorf("%s with %q kept %q, want %q", c.command, c.output, r.Output, c.want)
			}
		}
	}
}

func TestAnAliasIsJudgedByWhatItRuns(t *testing.T) {
	f, _ := filter(t, "")
	r := session.Record{Command: "db -pharbor77", Expanded: "mysql -h db -pharbor77", Output: "mysql> "}
	if !f.Apply(&r) || r.Command != "db -p[REDACTED]" || r.Expanded != "mysql -h db -p[REDACTED]" || r.Output != "" {
		t.Errorf("record = %+v", r)
	}
}

func TestLeadingSpaceIsOnlyThePersonsSignal(t *testing.T) {
	f, _ := filter(t, "")
	for _, r := range []session.Record{{Kind: session.KindPrompt}, {Kind: session.KindCommand, Author: "claude"}} {
		r.Command = " the password is hunter2"
		if !f.Apply(&r) || r.Command != " the password is [REDACTED]" {
			t.Errorf("%s by %q became %q", r.Kind, r.Author, r.Command)
		}
	}
	if f.Apply(&session.Record{Command: " ls", Author: session.User}) {
		t.Error("a hidden command was kept")
	}
}
