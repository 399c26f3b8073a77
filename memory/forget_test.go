package memory

import (
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"shellmem/internal/markdown"
	"shellmem/internal/session"
	"shellmem/memory/page"
)

func TestForget(t *testing.T) {
	const secret = "*hush|word*"
	for name, selector := range map[string]func(*machine) Selector{
		"text": func(*machine) Selector {
			return Selector{Text: strings.ToUpper(secret)}
		},
		"session": func(*machine) Selector { return Selector{Sessions: []session.ID{"old", "new"}} },
		"record": func(*machine) Selector {
			return Selector{Records: []session.ID{"r"}, Touched: []session.ID{"old", "new"}}
		},
		"project": func(m *machine) Selector { p := m.project("api"); return Selector{Project: &p} },
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "laptop")
			p, other := m.project("api"), m.project("web")
			leak := func(id string) session.Summary {
				s := m.summary(p, id, "ran "+secret)
				s.Facts[1].Command, s.Facts[1].Record = "echo "+secret, "r"
				s.Notes = []session.Note{{Kind: session.NoteTodo, Record: "r", At: s.Ended, Text: id + " " + secret}}
				s.Fixes = []session.Fix{{Signature: id, Problem: "no " + secret, Steps: []string{"make"}, Failure: "r", At: s.Ended}}
				return s
			}
			m.save(leak("old"))
			m.wait(10)
			m.save(leak("new"), m.summary(other, "kept", "innocent"))
			must(m.book().SetStatus(p, P1, ""))

			m.setFile(other, m.file(other)+strings.Repeat("long enough for a digest\n", 4000))
			must(m.book().Tasks(nil))
			has(t, strings.Join(names(m.book().digestDir()), " "), "hot")

			before, s := tree(m.Home().MemoryDir), selector(m)
			if preview := must(m.book().Forget(s, true)); len(preview.Files) < 4 || !maps.Equal(before, tree(m.Home().MemoryDir)) {
				t.Fatalf("the dry run gave %+v", preview)
			}
			must(m.book().Forget(s, false))
			for path, text := range tree(m.Dir) {
				if strings.Contains(text, "hush") {
					t.Fatalf("%s still has it:\n%s", path, text)
				}
			}
			has(t, m.file(other), "innocent")
			m.save(m.summary(p, "new", "summarized again"))
			if back := strings.Contains(m.file(p), "summarized again"); back != (name == "text" || name == "record") {
				t.Fatalf("after saving the session again:\n%s", m.file(p))
			}
		})
	}
}

func TestTheSieveLetsThroughWhatMatches(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("abK1 `*|_%+é\u212a\\")), 1, 8, -1).Draw(t, "text")
		line := rapid.SampledFrom([]string{text, markdown.Inline(text), "a" + markdown.Code(text) + "b", page.Mark("").With(page.FieldBranch, text).Comment()}).Draw(t, "line")
		f := forgetter{Text: strings.ToLower(rapid.SampledFrom([]string{text, "a" + text + "b"}).Draw(t, "sought"))}
		if f.matches(line) && !f.newSieve().passes([]byte(line)) {
			t.Fatalf("%q would stay in %q", f.Text, line)
		}
	})
}

func TestForgetFindsDerivedEntriesByTheirText(t *testing.T) {
	m := newMachine(t, "laptop")
	p := m.project("api")
	s := m.summary(p, "3f2a", "ssh db_1.acme.test")
	s.Hosts = []session.HostUse{{Target: "db_1.acme.test", Uses: hostHabit}}
	s.Fixes = []session.Fix{{Signature: "a1", Problem: "full", Steps: []string{"du | Sort"}, At: s.Ended}}
	m.save(s)
	for text, line := range map[string]string{"db_1.acme.test": "`db_1.acme.test` *(", "du | Sort": "Sort"} {
		must(m.book().Forget(Selector{Derived: []string{text}, Touched: []session.ID{"another"}}, false))
		has(t, m.file(p), line)
		must(m.book().Forget(Selector{Derived: []string{text}, Touched: []session.ID{s.Session}}, false))
		has(t, m.file(p), "!"+line)
	}
}
