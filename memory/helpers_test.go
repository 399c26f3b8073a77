package memory

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/testhome"
	"shellmem/internal/textfile"
)

// machine is one user on one host, with a clock that the test moves.
type machine struct {
	*testhome.Scratch
	t     testing.TB
	ahead time.Duration
}

func newMachine(t testing.TB, host string) *machine {
	m := &machine{Scratch: testhome.New(t), t: t}
	m.Env = append(m.Env, "SHELLMEM_HOST="+host)
	return m
}

func (m *machine) now() time.Time { return time.Now().Add(m.ahead) }

func (m *machine) wait(days int) { m.ahead += time.Duration(days) * 24 * time.Hour }

func (m *machine) book() *Book {
	h := m.Home()
	b := Open(h, must(project.Open(h)))
	b.Now = m.now
	return b
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// project enrols a folder, which is a clone if a remote is given.
func (m *machine) project(dir string, remote ...string) project.Project {
	m.Write(dir+"/README", "")
	for _, url := range remote {
		m.Write(dir+"/.git/config", "[remote \"origin\"]\n\turl = "+url+"\n")
	}
	return must(m.book().projects.Enroll(m.Path(dir)))
}

func (m *machine) summary(p project.Project, id, title string) session.Summary {
	end := m.now().Truncate(time.Second).UTC()
	return session.Summary{
		Session: session.ID(id), Project: p.ID, Host: m.Home().Host, Author: session.User, Started: end.Add(-time.Hour), Ended: end,
		Commands: 3, Title: title, Tags: []string{"aws"},
		Facts: []session.Fact{
			{Kind: session.FactContext, Record: session.ID(id + "-1"), Detail: "AWS acme-prod"},
			{Kind: session.FactFailing, Record: session.ID(id + "-2"), Command: "curl " + id, Detail: "exit 7: refused"},
		},
	}
}

func (m *machine) save(summaries ...session.Summary) Saved { return must(m.book().Save(summaries)) }

func (m *machine) remember(p project.Project, text string) Change {
	return must(m.book().Remember(p, Statement{Text: text}))
}

func (m *machine) addTask(p project.Project, text string) Entry {
	return must(m.book().AddTask(p, text, 0, session.User)).Entry
}

func (m *machine) find(p project.Project, words string) Entry {
	return must(m.book().Find(With(p), words))
}

func (m *machine) file(p project.Project) string {
	data, _ := os.ReadFile(m.book().Path(p))
	return string(data)
}

func (m *machine) setFile(p project.Project, text string) {
	if err := textfile.Write(m.book().Path(p), []byte(text)); err != nil {
		m.t.Fatal(err)
	}
}

// deleteLines does what a person does in an editor.
func (m *machine) deleteLines(p project.Project, with string) {
	var kept string
	for line := range strings.Lines(m.file(p)) {
		if !strings.Contains(line, with) {
			kept += line
		}
	}
	m.setFile(p, kept)
}

// tree returns the files under a folder, by their path in it.
func tree(root string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			data, _ := os.ReadFile(path)
			files[strings.TrimPrefix(path, root+"/")] = string(data)
		}
		return nil
	})
	return files
}

func allText(root string) (text string) {
	for _, content := range tree(root) {
		text += content
	}
	return text
}

func (m *machine) archive() string { return allText(m.Home().ArchiveDir) }

func handwritten() string { return string(must(os.ReadFile("testdata/handwritten.md"))) }

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

// has wants each part exactly once, and those that start with "!" not at all.
func has(t failer, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		want := 1
		if rest, ok := strings.CutPrefix(part, "!"); ok {
			part, want = rest, 0
		}
		if got := strings.Count(text, part); got != want {
			t.Fatalf("%q appears %d times, want %d, in:\n%s", part, got, want, text)
		}
	}
}
