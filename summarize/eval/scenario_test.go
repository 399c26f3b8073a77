//go:build eval

package eval

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"shellmem/internal/session"
	"shellmem/internal/testhome"
)

// A scenario is a file in a testdata archive. Its lines are:
//
//	: COMMAND   sets the stage, and is not recorded
//	$ COMMAND   passes          ! COMMAND   fails          ? COMMAND   may do either
//	+ COMMAND   passes, and is a step of the fix for the failure before it
//	~ COMMAND   passes, and may count as a step
//	--          starts another terminal's session
//	says TEXT   must be in the briefing
//	cause NAME  names a scenario with the same error, whose hint would not be wrong
//
// It runs twice, with other values for NAME, FILE, BRANCH, NUM, PORT and SPARE.
type scenario struct{ name, text string }

func scenarios(t *testing.T) []scenario {
	paths, _ := filepath.Glob("testdata/*.txtar")
	var all []scenario
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range archive.Files {
			if program := absentProgram(string(f.Data)); program != "" {
				t.Logf("left out: %s needs %s", f.Name, program)
			} else {
				all = append(all, scenario{f.Name, string(f.Data)})
			}
		}
	}
	if len(all) < fewestScenarios {
		t.Fatalf("only %d scenarios can run here", len(all))
	}
	return all
}

const fewestScenarios = 60

// absentProgram names a program that the scenario runs and this machine lacks.
func absentProgram(text string) string {
	for program := range strings.FieldsSeq("terraform kubectl node npm gcc cc jq ssh ssh-keygen psql sqlite3 zstd xz patch iconv perl dpkg-deb") {
		if _, err := exec.LookPath(program); err != nil && slices.Contains(strings.Fields(text), program) {
			return program
		}
	}
	if servers, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); servers == nil && strings.Contains(text, "postgres_init") {
		return "a PostgreSQL server"
	}
	return ""
}

// An occasion is one of the two times that a scenario happens.
type occasion struct {
	name, file, branch, number, profile string
	at                                  time.Time
}

var (
	march     = occasion{"orders", "sync", "fix/ipsec-mtu", "4821", "acme-prod", time.Date(2026, 3, 12, 9, 0, 0, 0, time.UTC)}
	september = occasion{"search", "rollup", "feat/new-index", "77310", "globex-dev", time.Date(2026, 9, 21, 15, 0, 0, 0, time.UTC)}
)

// Work that has nothing to do with the failure, put between the scenario's lines.
var distractions = []string{
	"ls -la", "git status --short", "clear", "echo 'call the vendor' >> NOTES.md", "df -h .", "cat README.md",
	"mkdir -p docs/drafts", "git log --oneline -3", "cp README.md ../README.bak", "grep -rn TODO README.md", "pwd",
	"export EDITOR=nano", "tar czf ../notes.tgz NOTES.md", "rm -f ../README.bak", "git commit -qm 'Update notes' --allow-empty NOTES.md",
}

// The ways of stating what was ruled out and what is pending, taken in turn.
var noteForms = [][2]string{
	{"# ruled out: the clock, it's in sync", "# todo: tell the on-call > then close; soon"},
	{"date # ruled out: the clock, it's in sync", "ls # TODO: tell the on-call > then close; soon"},
	{"#descartado: the clock, it's in sync", "# tarefa: tell the on-call > then close; soon"},
	{"# Ruled-out: the clock, it's in sync", "# pendiente: tell the on-call > then close; soon"},
}

// statedNotes is what each of the noteForms says.
func statedNotes() []string {
	return []string{"the clock, it's in sync", "tell the on-call > then close; soon"}
}

// script returns the scenario's lines for an occasion, with distractions and notes among them.
func (s scenario) script(t *testing.T, o occasion) []string {
	text := strings.NewReplacer("NAME", o.name, "FILE", o.file, "BRANCH", o.branch, "NUM", o.number, "PORT", freePort(t), "SPARE", freePort(t),
		"_NAME", "_NAME").Replace(s.text) // the last pair spares GIT_AUTHOR_NAME
	turn := int(digest(s.name)[1])
	notes := noteForms[turn%len(noteForms)]
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace(line))
		if line[0] != '!' && line[0] != '+' {
			continue
		}
		for range turn % 3 {
			turn += 7
			// Those that change the repository would spoil a scenario about it.
			if d := distractions[turn%len(distractions)]; !strings.HasPrefix(s.name, "git") || !strings.Contains(d, "NOTES") {
				lines = append(lines, "? "+d)
			}
		}
	}
	return append(lines, "? "+notes[0], "? "+notes[1])
}

func freePort(t *testing.T) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	return strconv.Itoa(l.Addr().(*net.TCPAddr).Port)
}

func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// play runs the scenario in bash, in a folder of its own under stage.
func (s scenario) play(t *testing.T, stage string, o occasion) sample {
	user := filepath.Join(stage, s.name+"-"+o.name)
	root := filepath.Join(user, "work", o.name)
	lines := s.script(t, o)
	helpers, err := os.ReadFile("testdata/helpers.bash")
	if err != nil {
		t.Fatal(err)
	}
	program := fmt.Sprintf("%s\nmkdir -p %s ~/bin ~/log && cd %[2]s && git init -q -b main && commit README.md && commit NOTES.md\n", helpers, root)
	for i, line := range lines {
		if len(line) > 2 && line[1] == ' ' {
			program += fmt.Sprintf("echo \"$PWD\" >~/log/%d.at; git branch --show-current >>~/log/%[1]d.at 2>&-; eval %s >~/log/%[1]d.out 2>&1; echo $? >~/log/%[1]d.exit\n", i, quoted(line[2:]))
		}
	}
	runBash(t, stage, user, program)

	c := sample{source: "scenarios", name: s.name, cause: s.name, says: append(statedNotes(), o.profile)}
	terminal, group, failure := 0, -1, 0
	for i, line := range lines {
		mark, text, _ := strings.Cut(line, " ")
		switch mark {
		case "--":
			terminal++
			continue
		case "says":
			c.says = append(c.says, text)
			continue
		case "cause":
			c.cause = text
			continue
		case ":":
			continue
		}
		read := func(kind string) string {
			data, _ := os.ReadFile(filepath.Join(user, "log", fmt.Sprint(i, ".", kind)))
			return string(data)
		}
		exit, err := strconv.Atoi(strings.TrimSpace(read("exit")))
		if err != nil || mark != "?" && (exit != 0) != (mark == "!") {
			t.Fatalf("%s did not go as labelled: %s: exit %d\n%s", s.name, line, exit, read("out"))
		}
		cwd, branch, _ := strings.Cut(strings.TrimSpace(read("at")), "\n")
		c.add(session.Record{
			Session: session.ID(fmt.Sprint(s.name, "-", o.name, "-", terminal)), Project: root, Cwd: cwd, Command: text, Exit: &exit, Output: read("out"),
			Context: session.Context{session.AWSProfile: o.profile, session.GitBranch: branch},
		}, o.at)
		switch mark {
		case "!":
			group, failure = -1, len(c.records)-1
			c.failures = append(c.failures, failure)
		case "+", "~":
			if group < 0 {
				group, c.fixes = len(c.fixes), append(c.fixes, fix{failure: failure})
			}
			c.fixes[group].addStep(text, mark == "~")
		}
	}
	return c
}

// runBash runs a program as an ordinary user, to whom permissions apply, with
// nothing in its environment that could lead off this machine.
func runBash(t *testing.T, stage, user, program string) {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	goTool, err := exec.LookPath("go")
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(ctx, "bash", "-c", program, "bash")
	cmd.Dir = stage
	cmd.Env = append(testhome.Env(user), "PATH="+user+"/bin:/usr/bin:/bin:/usr/local/bin:"+filepath.Dir(goTool), "TERM=dumb",
		"GOCACHE="+stage+"/go-cache", "GOPROXY=off", "GOTOOLCHAIN=local", "CGO_ENABLED=0", "CHECKPOINT_DISABLE=1",
		"PIP_NO_INDEX=1", "PIP_DISABLE_PIP_VERSION_CHECK=1", "npm_config_offline=true", "npm_config_audit=false", "npm_config_update_notifier=false")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if os.Geteuid() == 0 {
		const nobody = 65534
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	err = cmd.Run()
	if cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // the servers that it left, if any
	}
	if err != nil {
		t.Fatalf("%s: %v", user, err)
	}
}
