package memory

import (
	"os"
	"strings"
	"testing"

	"shellmem/internal/session"
	"shellmem/memory/page"
)

func (m *machine) mark() string {
	return page.Parse([]byte(m.file(Global)), Global, page.English).OwnerMark().Get(page.FieldVersion)
}

// acquainted is a [pair] in which each machine has heard of the other.
func acquainted(t *testing.T) (a, b *machine) {
	a, b = pair(t)
	a.deliver(b.shared(), nil)
	return a, b
}

func TestALineDeletedBeforeItsMachineSawItStaysDeleted(t *testing.T) {
	for name, add := range map[string]func(*machine){
		"remembered": func(m *machine) { m.remember(Global, "unwanted") },
		"typed":      func(m *machine) { m.typeLine("unwanted"); m.save() },
		"edited": func(m *machine) {
			if err := m.book().EditByHand(Global, func(string) error { m.typeLine("unwanted"); return nil }); err != nil {
				m.t.Fatal(err)
			}
		},
	} {
		for _, way := range []string{"desk wins", "laptop wins", "merged on the laptop", "saved first"} {
			t.Run(name+", "+way, func(t *testing.T) {
				t.Parallel()
				a, b := acquainted(t)
				a.addTask(Global, "first since they met")
				add(a)
				b.deliver(a.shared(), nil)
				b.deleteLines(Global, "unwanted")
				b.typeLine("from the desk")
				a.remember(Global, "from the laptop")
				if way == "saved first" {
					b.addTask(Global, "a later task")
				}
				m, winner, loser := b, b.shared(), a.shared()
				switch way {
				case "laptop wins":
					winner, loser = loser, winner
				case "merged on the laptop":
					m = a
				}
				m.deliver(winner, loser)
				m.save()
				has(t, m.file(Global), "from the desk", "from the laptop", "first since they met", "!unwanted")
			})
		}
	}
}

func TestAVersionThatNeverHadALineDoesNotDeleteIt(t *testing.T) {
	for name, start := range map[string]func(*testing.T) (a, b *machine){"marked": acquainted, "unmarked": func(t *testing.T) (a, b *machine) { return pair(t) }} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a, _ := start(t)
			a.addTask(Global, "on the phone too")
			stale := a.file(Global)
			a.remember(Global, "too new for the phone")
			a.typeLine("typed since")
			later()
			a.Write(".local/share/shellmem/memory/global"+syncthingCopy, stale+"\n\n\n")
			a.save()
			has(t, a.file(Global), "on the phone too", "too new for the phone", "typed since")
		})
	}
}

func TestACopyCutDownByHandDeletesNothing(t *testing.T) {
	a, _ := acquainted(t)
	a.remember(Global, "not for the colleague")
	a.addTask(Global, "for the colleague too")
	whole := a.file(Global)
	a.deleteLines(Global, "not for the colleague")
	a.Write(".local/share/shellmem/memory/global 2.md", a.file(Global))
	a.setFile(Global, whole)
	a.save()
	has(t, a.file(Global), "not for the colleague")
}

func TestTheMarkIsWrittenOnlyWhereItHelps(t *testing.T) {
	alone := newMachine(t, "laptop")
	alone.remember(Global, "a note")
	inGit, _ := acquainted(t)
	inGit.Write(".git/HEAD", "")
	inGit.remember(Global, "a note")
	has(t, alone.file(Global)+inGit.file(Global), "!version=")

	a, _ := acquainted(t)
	a.remember(Global, "to be deleted")
	a.remember(Global, "to be undone")
	a.deleteLines(Global, "to be deleted")
	edited := a.file(Global)
	if a.save(); a.file(Global) != edited || a.mark() == "" {
		t.Fatalf("a save with nothing new left:\n%s", a.file(Global))
	}
	a.typeLine("typed since")
	a.save()
	must(a.book().Undo(nil))
	has(t, a.file(Global), "typed since", "!to be undone")
}

func TestASummaryIsSavedAgainAfterForgetOnASharedFile(t *testing.T) {
	a, b := acquainted(t)
	p := a.project("api")
	a.save(a.summary(p, "3f2a", "first title"))
	b.deliver(a.shared(), nil)
	b.save()
	a.deliver(b.shared(), nil)
	must(a.book().Forget(Selector{Touched: []session.ID{"3f2a"}, Records: []session.ID{"3f2a-2"}}, false))
	a.save(a.summary(p, "3f2a", "second title"))
	if global := a.file(Global); strings.Count(global, "second title") != 2 { // the project's line, and the history
		t.Fatalf("global:\n%s", global)
	}
}

func TestBackupsAreNeverWrittenOver(t *testing.T) {
	m := newMachine(t, "laptop")
	m.remember(Global, "the first note")
	dir := m.book().backupDir(Global)
	if err := os.Link(dir+"/"+stamps(names(dir), suffixAfter)[0]+suffixAfter, m.Path("snapshot")); err != nil {
		t.Fatal(err)
	}
	for n := range keptBackups + 1 {
		m.remember(Global, "a later note "+strings.Repeat("x", n))
	}
	has(t, string(must(os.ReadFile(m.Path("snapshot")))), "the first note", "!later")
	if files := names(dir); len(files) != 2*keptBackups {
		t.Fatalf("backups: %v", files)
	}
}
