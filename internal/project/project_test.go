package project

import (
	"errors"
	"os"
	"strings"
	"testing"

	"shellmem/internal/testhome"
)

type user struct {
	*testhome.Scratch
	t *testing.T
}

func newUser(t *testing.T) user { return user{testhome.New(t), t} }

func (u user) registry() *Registry {
	u.t.Helper()
	r, err := Open(u.Home())
	if err != nil {
		u.t.Fatal(err)
	}
	return r
}

func (u user) enroll(dir string) Project {
	u.t.Helper()
	r := u.registry()
	p, err := r.Enroll(r.Root(u.Path(dir)))
	if err != nil {
		u.t.Fatal(err)
	}
	return p
}

func TestRoot(t *testing.T) {
	u := newUser(t)
	u.Repo(".")
	u.Repo("work/api")
	u.Repo("work/api/vendor/lib")
	u.Sh("mkdir -p work/api/src/deep plain/sub acme/a/b; ln -s work/api link; git -C work/api worktree add -q ../../hotfix")
	if _, err := u.registry().Add(u.Path("acme")); err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]string{
		"work/api/src/deep": "work/api", "link/src": "work/api", "hotfix": "work/api", "work/api/vendor/lib": "work/api/vendor/lib",
		"plain/sub": "plain/sub", "acme/a/b": "acme", ".": ".",
	} {
		if got := u.registry().Root(u.Path(dir)); got != u.Path(want) {
			t.Errorf("the root of %s is %s, want %s", dir, got, want)
		}
	}
	for _, dir := range []string{"/", "/etc", "/tmp", u.Dir} {
		if p := u.registry().Resolve(dir); p.ID != CatchAll {
			t.Errorf("%s is the project %+v", dir, p)
		}
	}
	if c, _ := FindCheckout(u.Path("hotfix"), u.Dir); c.Branch() != "hotfix" {
		t.Errorf("the worktree's branch is %q", c.Branch())
	}
}

func TestWhatKeepsAProjectTheSame(t *testing.T) {
	const origin = "git -C api remote add origin git@example.test:acme/api.git"
	for _, c := range []struct {
		name, before, change, dir string
		same                      bool
	}{
		{"moved", "true", "mkdir new && mv api new/renamed", "new/renamed", true},
		{"moved to another disk", "true", "cp -R api renamed && rm -rf api", "renamed", true},
		{"moved, and its place taken", "true", "mv api renamed && git init -q api", "renamed", true},
		{"the one that took its place", "true", "mv api renamed && git init -q api", "api", false},
		{"copied", "true", "cp -R api copy", "copy", false},
		{"history started again", "true", "rm -rf api/.git && git init -q api", "api", true},
		{"given a remote", "true", origin, "api", true},
		{"remote renamed", origin, "git -C api remote set-url origin git@example.test:acme/new.git", "api", true},
		{"cloned again", origin, "git init -q two && git -C two remote add origin https://me:pw@example.test/Acme/api/", "two", true},
		{"same folder name", "true", "git init -q other/api", "other/api", false},
	} {
		u := newUser(t)
		u.Repo("api")
		u.Sh(c.before)
		first := u.enroll("api")
		u.Sh(c.change)
		if got := u.enroll(c.dir); (got.ID == first.ID) != c.same || (got.Name == "api") != c.same || got.Root != u.Path(c.dir) {
			t.Errorf("%s: %+v became %+v", c.name, first, got)
		}
	}
}

func TestNormalRemote(t *testing.T) {
	for _, address := range []string{
		"git@Example.test:acme/api.git", "ssh://git@example.test:2222/acme/api", "https://example.test/acme/api.git/",
		"https://ana:p@ss/w%rd@example.test/acme/api?token=x", "example.test:/acme/api",
	} {
		if got := NormalRemote(address); got != "example.test/acme/api" {
			t.Errorf("%s is %s", address, got)
		}
	}
}

func TestAnyFolderNameSurvivesTheRegistry(t *testing.T) {
	u := newUser(t)
	for _, dir := range []string{"a\tb%20=\nc", "global", "[[x]]#y"} {
		u.Write(dir+"/README", "")
		p := u.enroll(dir)
		if found, err := u.registry().Find(p.Name); found != p || err != nil || p.Name == "global" || strings.ContainsAny(p.Name, "\t\n[#") {
			t.Errorf("%q: enrolled %+v, found %+v, %v", dir, p, found, err)
		}
	}
	p := u.enroll("global")
	if err := u.registry().Forget(p); err != nil {
		t.Fatal(err)
	}
	if _, err := u.registry().Find(p.Name); !errors.Is(err, ErrUnknown) {
		t.Errorf("after forgetting it, err = %v", err)
	}
}

func TestAFolderThatIsGoneStillNamesItsProject(t *testing.T) {
	u := newUser(t)
	p, err := u.registry().Enroll("/var/empty/old")
	if found, _ := u.registry().Find("/var/empty/old"); err != nil || found != p || p.ID == CatchAll {
		t.Fatalf("enrolled %+v, %v; found %+v", p, err, found)
	}
}

func TestLookingWritesNothing(t *testing.T) {
	u := newUser(t)
	u.registry().Resolve(u.Repo("api"))
	if _, err := os.Stat(u.Home().DataDir); err == nil {
		t.Fatal("the data folder was created")
	}
}

func TestARenamedMachineKeepsItsProjects(t *testing.T) {
	u := newUser(t)
	u.Repo("api")
	u.Repo("redone")
	u.Sh("mkdir -p notes acme/deep")
	testhome.Must(u.registry().Add(u.Path("acme")))
	before := map[string]Project{}
	for _, dir := range []string{"api", "notes", "acme/deep", "redone"} {
		before[dir] = u.enroll(dir)
	}
	// What another machine has at the same path is another folder.
	u.Sh("mv redone elsewhere && git init -q redone")
	u.Env = append(u.Env, "SHELLMEM_HOST=dhcp-17")
	for dir, want := range before {
		if got := u.enroll(dir); (got == want) == (dir == "redone") {
			t.Errorf("%s: %+v became %+v", dir, want, got)
		}
	}
}

func TestAReaderSeesEachChangeAndSharesNone(t *testing.T) {
	u := newUser(t)
	var reader Reader
	open := func() *Registry { return testhome.Must(reader.Open(u.Home())) }
	api := u.enroll(u.Repo("api")[len(u.Dir):])
	first, second := open(), open()
	testhome.Must(second.Enroll(u.Repo("web")))
	if err := second.Forget(api); err != nil {
		t.Fatal(err)
	}
	if before, after := first.All(), open().All(); len(before) != 2 || before[0] != api || len(after) != 2 || after[1].Name != "web" {
		t.Fatalf("before: %v\nafter: %v", before, after)
	}
}
