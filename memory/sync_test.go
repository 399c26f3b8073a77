package memory

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"shellmem/internal/cmdline"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/textfile"
	"shellmem/memory/page"
)

func TestANumberedFileIsMergedOnlyIfItIsACopy(t *testing.T) {
	m := newMachine(t, "laptop")
	m.Configure(`memory.global = "~/vault/memory.md"`)
	m.setFile(Global, handwritten())
	api, second := m.project("api"), m.project("api 2")
	m.remember(api, "about the first")
	m.remember(second, "about the second")
	dir := strings.TrimPrefix(m.book().projectsDir(), m.Dir)
	m.Write(dir+"/api 3.md", m.file(api)+"## Tasks\n- from the desk\n")
	m.Write(dir+"/api 4.md", "# Plans\n## Tasks\n- a project made by hand\n")
	m.Write("vault/memory 2.md", handwritten()+"\n## Notas\n- from the phone\n")
	m.Write("vault/memory 3.md", "# Chapter three\n## Notas\n- my own note\n")
	if tasks := fmt.Sprint(must(m.book().Tasks(nil))); !strings.Contains(tasks, "from the desk") {
		t.Errorf("before the save: %s", tasks)
	}
	m.save()
	has(t, m.file(api), "about the first", "from the desk", "!second", "!by hand")
	has(t, m.file(Global), "from the phone", "!my own note")
	has(t, fmt.Sprint(names(m.book().projectsDir()), names(m.Path("vault"))), "api 2.md", "!api 3.md", "api 4.md", "!memory 2.md", "memory 3.md")
}

func (m *machine) typeLine(text string) {
	m.setFile(Global, strings.Replace(m.file(Global), "## Ideias\n", "## Ideias\n- "+text+"\n", 1))
}

// later makes sure that the next file written is dated after all that the ledgers say.
func later() { time.Sleep(15 * time.Millisecond) }

func TestALineDeletedInAnEditorStaysDeletedWhateverTheOtherSideDid(t *testing.T) {
	for name, change := range map[string]func(*machine){
		"remembered": func(m *machine) { m.remember(Global, "from the desk") },
		"typed":      func(m *machine) { m.typeLine("from the desk") },
		"completed":  func(m *machine) { must(m.book().Complete(m.find(Global, "shared task"))) },
		"removed":    func(m *machine) { must(m.book().Remove(m.find(Global, "shared task"))) },
		"deleted":    func(m *machine) { m.deleteLines(Global, "shared task") },
	} {
		for _, way := range []string{"own wins", "other wins", "merged there", "third machine"} {
			t.Run(name+", "+way, func(t *testing.T) {
				t.Parallel()
				a, b := pair(t)
				a.remember(Global, "the newest note")
				if way == "third machine" { // which has been away ever since
					c := newMachine(t, "spare")
					c.save(c.summary(c.project("old"), "77aa", "long ago"))
					a.deliver(a.shared(), map[string]string{"hosts/spare/global.ids": c.shared()["hosts/spare/global.ids"]})
					a.save(a.summary(a.project("api"), "3f2a", "work"))
				}
				b.deliver(a.shared(), nil)
				b.save()
				a.deliver(b.shared(), nil)
				later()
				a.deleteLines(Global, "novo proxy")
				a.deleteLines(Global, "the newest note")
				a.typeLine("from the laptop")
				change(b)
				m, winner, loser := a, a.shared(), b.shared()
				switch way {
				case "merged there":
					m = b
				case "other wins":
					winner, loser = loser, winner
				}
				m.deliver(winner, loser)
				m.save()
				has(t, m.file(Global), "from the laptop", "!novo proxy", "!the newest note")
				if name == "remembered" || name == "typed" {
					has(t, m.file(Global), "from the desk", "shared task")
				} else {
					has(t, m.file(Global), "!shared task")
				}
			})
		}
	}
}

func TestOneMachineAndAPhone(t *testing.T) {
	const copyPath = ".local/share/shellmem/memory/global 2.md"
	m := newMachine(t, "laptop")
	m.setFile(Global, strings.ReplaceAll(handwritten(), "2026", "2999"))
	// Before its first conflict the file has no mark, and a version that is only shorter proves nothing.
	m.remember(Global, "only in the copy")
	later()
	m.Write(copyPath, m.file(Global)+"\n## Notas\n- first conflict\n")
	m.deleteLines(Global, "only in the copy")
	m.save()
	has(t, m.file(Global), "first conflict", "only in the copy")

	m.remember(Global, "deleted here")
	later()
	m.Write(copyPath, m.file(Global)+"\n## Notas\n- from the phone\n")
	m.deleteLines(Global, "deleted here")
	m.save()
	has(t, m.file(Global), "from the phone", "!deleted here")

	// The phone has been offline, and never had the newer lines.
	for n, edit := range []string{"", "\n## Notas\n- typed offline\n"} {
		stale, note := m.file(Global), fmt.Sprint("newer note ", n)
		m.remember(Global, note)
		m.addTask(Global, fmt.Sprint("newer task ", n))
		later()
		m.Write(copyPath, stale+edit)
		m.save()
		has(t, m.file(Global), note, fmt.Sprint("newer task ", n))
	}
	has(t, m.file(Global), "typed offline")
}

// exchange plays a sync engine between two machines, which keeps the files' times.
// Base is the global file as each pair of machines last agreed on it.
type exchange struct{ base map[[2]*machine]string }

func (x exchange) sync(a, b *machine, aWins bool) {
	carry := func(from, to string) {
		info := must(os.Stat(from))
		if err := errors.Join(textfile.Write(to, must(os.ReadFile(from))), os.Chtimes(to, info.ModTime(), info.ModTime())); err != nil {
			a.t.Fatal(err)
		}
	}
	for _, pair := range [][2]*machine{{a, b}, {b, a}} {
		for path := range tree(project.HostDir(pair[0].Home())) {
			from := filepath.Join(project.HostDir(pair[0].Home()), path)
			carry(from, pair[1].Dir+strings.TrimPrefix(from, pair[0].Dir))
		}
	}
	base, winner, loser := x.base[[2]*machine{a, b}], a, b
	if a.file(Global) == base || b.file(Global) != base && !aWins {
		winner, loser = b, a
	}
	if text := loser.file(Global); text != base && text != winner.file(Global) {
		for _, m := range []*machine{winner, loser} {
			carry(loser.Home().GlobalFile, m.Home().MemoryDir+"/global.sync-conflict-"+page.Hash(text)+".md")
		}
	}
	carry(winner.Home().GlobalFile, loser.Home().GlobalFile)
	x.base[[2]*machine{a, b}] = a.file(Global)
}

func TestNoHistoryOfEditsAndSyncsLosesALine(t *testing.T) {
	eachSeed(t, func(t *testing.T, dice *rand.Rand) {
		a, b := pair(t)
		x := exchange{map[[2]*machine]string{{a, b}: a.file(Global)}}
		var added, deleted, decidable, history []string
		written := map[string]string{} // each version, by its mark
		for i := range 24 {
			m, word := pick(dice, []*machine{a, b}), fmt.Sprintf("new%dthing", i)
			action := pick(dice, strings.Fields("note task both session type type delete delete save sync sync sync"))
			switch history = append(history, m.Home().Host+" "+action+" "+word); action {
			case "note":
				m.remember(Global, word)
			case "task":
				m.addTask(Global, word)
			case "both":
				a.addTask(Global, word)
				b.addTask(Global, word)
			case "session":
				m.save(m.summary(must(m.book().projects.Find("home")), "s"+page.Hash(word), word))
			case "type":
				m.typeLine(word)
			case "delete":
				if here := slices.DeleteFunc(slices.Clone(added), func(w string) bool { return !strings.Contains(m.file(Global), w) }); len(here) > 0 {
					word = pick(dice, here)
					if m.deleteLines(Global, word); m.mark() != "" && strings.Contains(written[m.mark()], word) {
						decidable = append(decidable, word)
					}
					deleted, history = append(deleted, word), append(history, "  of "+word)
				}
			case "save":
				m.save()
			case "sync":
				x.sync(a, b, dice.IntN(2) == 0)
			}
			for _, m := range []*machine{a, b} {
				written[m.mark()] = cmp.Or(written[m.mark()], m.file(Global))
			}
			if later(); cmdline.Among(action, "note task both session type") {
				added = append(added, word)
			}
		}
		for _, m := range []*machine{a, b, a} {
			x.sync(a, b, true)
			m.save()
		}
		for _, word := range added {
			if n := strings.Count(a.file(Global), word); n > 1 || n == 0 && !slices.Contains(deleted, word) || n == 1 && slices.Contains(decidable, word) {
				t.Fatalf("%s is there %d times after:\n%s", word, n, strings.Join(history, "\n"))
			} else if slices.Contains(deleted, word) {
				t.Logf("%s was deleted, and came back: %t", word, n == 1)
			}
		}
	})
}

func TestGitDoesNotMixTwoProjectsOfOneName(t *testing.T) {
	for _, way := range []string{"union", "both sides", "one mark deleted", "the later one merges"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			a, b := clones(t, map[bool]string{true: "*.md merge=union\n", false: "global.md merge=union\n"}[way == "union"])
			customer := map[*machine]string{a: "beta", b: "zeta"}
			for _, m := range []*machine{a, b} {
				name := customer[m]
				p := m.project("api", "git@example.test:"+name+"/api")
				m.remember(p, name+" note")
				m.remember(p, name+" fails → restart "+name+"-db")
				m.addTask(p, name+" task")
				m.addTask(p, "common task")
				m.save(m.summary(p, "s"+page.Hash(name), name+" work"))
			}
			first, second := b, a
			if way == "the later one merges" {
				first, second = a, b
			}
			first.Sh(gitSync)
			second.Sh(gitSync + " || test -f .git/MERGE_HEAD")
			shown := func(m *machine) string { return fmt.Sprint(must(m.book().Read(m.project("api"))).Entries) }
			name, other := customer[second], customer[first]
			has(t, shown(second), name+" note", name+" work", "!"+other+" ")
			second.remember(second.project("api"), name+" meanwhile")
			second.save()
			if way != "union" {
				holder := a.project("api")
				for _, line := range []string{"<<<<<<<", "=======", ">>>>>>>"} {
					second.deleteLines(holder, line)
				}
				if way == "one mark deleted" {
					second.deleteLines(holder, string(holder.ID))
				}
				second.Sh("cd notes && git add -A && git commit -qm merged")
			}
			for _, m := range []*machine{second, first, second} {
				m.save()
				m.Sh(gitSync)
				m.save()
			}
			for m, other := range map[*machine]string{a: "zeta", b: "beta"} {
				own := customer[m]
				has(t, m.file(m.project("api")), own+" note", own+" fails", own+" task", own+" work", "common task", "!"+other, "## Quick Notes", "## Pending Tasks", "shellmem project=")
			}
			has(t, second.file(second.project("api")), name+" meanwhile")
			if files := names(second.book().projectsDir()); len(files) != 2 {
				t.Fatalf("files = %v", files)
			}
		})
	}
}

func TestAnotherHostsSessionsMakeRoomAndAreArchivedByIt(t *testing.T) {
	a, b := pair(t)
	pa, pb := a.project("api", "git@example.test:acme/api.git"), b.project("api", "git@example.test:acme/api.git")
	work := func(m *machine, p project.Project) (titles []string) {
		var summaries []session.Summary
		for n := range 80 {
			s := m.summary(p, fmt.Sprint(m.Home().Host, n), fmt.Sprintf("%s job %02d", m.Home().Host, n))
			summaries, titles = append(summaries, s), append(titles, s.Title)
		}
		m.save(summaries...)
		return titles
	}
	titles := work(a, pa)
	b.deliver(a.shared(), nil)
	b.wait(1)
	b.remember(pb, "a note that would expire")
	titles = append(titles, work(b, pb)...)
	overflow := project.HostDir(b.Home()) + overflowFolder
	if lines := strings.Count(b.file(pb), "\n"); lines > MaxLines || b.archive() != "" || len(must(b.book().Read(pb)).Sessions) != 160 {
		t.Fatalf("%d lines, and archived:\n%s", lines, b.archive())
	}
	has(t, b.file(pb)+allText(overflow), append(titles, "would expire")...)

	a.wait(2)
	a.deliver(b.shared(), nil)
	a.save()
	a.addTask(pa, "written again")
	has(t, a.file(pa)+a.archive(), titles...)
	b.wait(2)
	b.deliver(a.shared(), nil)
	b.save()
	if left := allText(overflow) + b.archive(); left != "" {
		t.Fatalf("the desk still has:\n%s", left)
	}
}
