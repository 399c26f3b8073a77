package memory

import (
	"slices"
	"strings"
	"testing"
)

func mask(text string) string { return strings.ReplaceAll(text, "Docker", "[REDACTED]") }

func TestImportKiro(t *testing.T) {
	m := newMachine(t, "laptop")
	m.remember(Global, "already here")
	path := m.Write(".kiro/memory.md", handwritten())
	if got := must(m.book().ImportKiro(Global, path, mask)); got.Added != 14 {
		t.Fatalf("got %+v", got)
	}
	got := meanings([]byte(m.file(Global)))
	for _, want := range meanings([]byte(mask(handwritten()))) {
		if !slices.Contains(got, want) {
			t.Fatalf("%q is missing from:\n%s", want, m.file(Global))
		}
	}
	m.deleteLines(Global, "Ideias")
	m.wait(400)
	m.save()
	before := m.file(Global)
	if got := must(m.book().ImportKiro(Global, path, mask)); got.Added != 0 || m.file(Global) != before {
		t.Fatalf("the second import gave %+v:\n%s", got, m.file(Global))
	}
}

func TestImportKiwi(t *testing.T) {
	m := newMachine(t, "laptop")
	long := "clientes/são paulo/" + strings.Repeat("deep-", 12) + "api"
	m.Write(long+"/README", "")
	key := m.Sh(`dir=$PWD/'` + long + `'; printf %s "$dir" | LC_ALL=C.UTF-8 sed 's/[^A-Za-z0-9._]/-/g' | tail -c 60; printf -- -; printf %s "$dir" | sha256sum | head -c 8`)
	m.Write(".config/kiwi/memory/global.md", "# Memory\n\n- prefers Docker\n- db is at 10.0.0.1\n")
	m.Write(".config/kiwi/memory/projects/"+key+".md", "- tests need make seed\n")
	m.Write(".config/kiwi/memory/projects/gone-0123abcd.md", "- nowhere\n")
	if got := must(m.book().ImportKiwi("", mask)); got.Added != 3 || len(got.Notices) != 1 {
		t.Fatalf("got %+v", got)
	}
	has(t, m.file(Global), "[perm]: prefers [REDACTED]", "[perm]: db is at")
	has(t, m.file(m.project(long)), "[perm]: tests need make seed")
	m.deleteLines(Global, "prefers")
	if got := must(m.book().ImportKiwi("", mask)); got.Added != 0 {
		t.Fatalf("the second import gave %+v", got)
	}
}
