package shellmem_test

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"shellmem/internal/config"
	"shellmem/internal/testhome"
	"shellmem/internal/testterm"
)

func readDoc(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func allDocs(t *testing.T) []string {
	t.Helper()
	top, _ := filepath.Glob("*.md")
	pages, _ := filepath.Glob("docs/*.md")
	return append(top, pages...)
}

// fenced returns the content of each code block of the given language.
func fenced(doc, language string) (blocks []string) {
	for _, m := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```$").FindAllStringSubmatch(doc, -1) {
		blocks = append(blocks, m[1])
	}
	return blocks
}

// TestTheReadmesCommandsWork types them, in order, as a newcomer with only Go.
func TestTheReadmesCommandsWork(t *testing.T) {
	t.Parallel()
	for _, shell := range []string{"/bin/zsh", "/bin/bash"} {
		user := withGoAlone(t)
		user.Env = append(user.Env, "SHELL="+shell, "PAGER=cat")
		user.Write("."+filepath.Base(shell)+"rc", prompt)
		user.Sh(`mkdir rehearsal; cd "$CHECKOUT" && HOME=$HOME/rehearsal ./install.sh`) // so that the terminal does not wait for the compiler
		cmd := user.Command(shell)
		cmd.Dir = testhome.Checkout()
		term := testterm.Start(t, cmd)
		term.Ready()
		for line := range strings.Lines(strings.Join(fenced(readDoc(t, "README.md"), "sh"), "")) {
			line, _, _ = strings.Cut(strings.TrimSpace(line), "    #")
			line = strings.Replace(line, "make test", "make -n test", 1) // this test is part of it
			if shown := term.Run(line) + term.Run(` echo "status $?"`); !strings.Contains(shown, "status 0") {
				t.Errorf("in %s: %s", shell, shown)
			}
		}
		recall := term.Run("shellmem recall")
		for _, want := range []string{"ping -s 1472 passes", "ops@10.0.0.50"} {
			if !strings.Contains(recall, want) {
				t.Errorf("in %s, recall lacks %q:\n%s", shell, want, recall)
			}
		}
		term.Close()
	}
}

func TestEveryConfigKeyIsDocumented(t *testing.T) {
	page, keys := readDoc(t, "docs/configuration.md"), 0
	for section := range reflect.TypeFor[config.Config]().Fields() {
		for field := range section.Type.Fields() {
			keys++
			if key := section.Tag.Get("toml") + "." + field.Tag.Get("toml"); !strings.Contains(page, "| `"+key+"` |") {
				t.Errorf("%s is not documented", key)
			}
		}
	}
	if rows := regexp.MustCompile("(?m)^\\| `[a-z]+\\.[a-z_]+` \\|").FindAllString(page, -1); len(rows) != keys {
		t.Errorf("%d keys are documented, and %d exist", len(rows), keys)
	}
}

func TestEveryExampleConfigurationLoads(t *testing.T) {
	for _, path := range allDocs(t) {
		for _, example := range fenced(readDoc(t, path), "toml") {
			if _, err := config.Load(testhome.New(t).Write("config.toml", example)); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	link, punctuation := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`), regexp.MustCompile(`[^\pL\d\n #-]`)
	for _, path := range allDocs(t) {
		for _, m := range link.FindAllStringSubmatch(readDoc(t, path), -1) {
			target := path
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(path), m[1])
			}
			text, err := os.ReadFile(target)
			anchors := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(string(text)), ""), " ", "-")
			if err != nil || m[2] != "" && !strings.Contains(anchors, "#-"+m[2]+"\n") {
				t.Errorf("%s links to %s", path, m[0][1:])
			}
		}
	}
}
