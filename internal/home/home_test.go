package home_test

import (
	"os"
	"strings"
	"testing"

	"shellmem/internal/home"
	"shellmem/internal/testhome"
)

func TestOpenFollowsXDGAndCreatesNothing(t *testing.T) {
	user := testhome.New(t)
	user.Env = append(user.Env, "XDG_DATA_HOME="+user.Path("data"), "XDG_CONFIG_HOME=relative")
	h := user.Home()
	if h.GlobalFile != user.Path("data/shellmem/memory/global.md") || h.ConfigDir != user.Path(".config/shellmem") {
		t.Errorf("global file %s, config folder %s", h.GlobalFile, h.ConfigDir)
	}
	if made, _ := os.ReadDir(user.Dir); len(made) > 0 {
		t.Errorf("created %v", made)
	}
	if got := h.Abbreviate(user.Path("a")) + " " + h.Abbreviate(user.Dir+"x"); got != "~/a "+user.Dir+"x" {
		t.Errorf("Abbreviate = %s", got)
	}
}

func TestConfiguredPathsMustNotDependOnTheCurrentFolder(t *testing.T) {
	user := testhome.New(t)
	user.Configure("memory.global = '~/.kiro/memory.md'")
	if got := user.Home().GlobalFile; got != user.Path(".kiro/memory.md") {
		t.Errorf("global file %s", got)
	}
	user.Configure("archive.dir = 'vault'")
	if _, err := home.Open(user.Getenv); err == nil || !strings.Contains(err.Error(), "archive.dir") {
		t.Errorf("err = %v, want one that names archive.dir", err)
	}
}
