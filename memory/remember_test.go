package memory

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/ui"
	"shellmem/memory/page"
)

func TestClassification(t *testing.T) {
	for want, texts := range map[Kind][]string{
		KindReference: {
			"bastion: ops@10.0.0.50", "dns -> 10.0.0.5", "grafana está em https://grafana.acme.test", "el servidor de pruebas es db1.acme.internal",
			"monitoring i-0abc123def456789 (us-east-1)", "the bastion host is jump-01", "redis on cache:6379", "gateway fd00::1", "VPC 10.1.0.0/16",
			"o IP do firewall é 192.168.0.1.",
		},
		KindFix: {
			"disk full → docker system prune", "problem: VPN drops. solution: raise the rekey margin", "terraform lock error fixed by force-unlock",
			"when the proxy at 10.0.0.2 hangs, restart squid", "to fix the login loop, clear the cookies", "erro 502 no nginx resolvido com reload",
			"Problema: disco cheio. Solução: limpar o journal", "si falla el DNS, reinicia unbound", "el error de TLS se resuelve con renovar el certificado",
			"pod stuck in Pending; the fix is to add a node", "Fixed the login loop by clearing cookies",
		},
		KindNote: {
			"create the IAM role in sandbox", "SNS + KMS — managed keys block service principals", "edit config.yaml and main.go first", "mail ana@example.com about it",
			"meeting at 10:30", "upgrade to version 1.2.3.4 soon", "rename staging -> preprod", "lembrar de falar com o cliente", "comprar café con leche",
			"the prefix: is optional", "the server is slow", "do not deploy on Friday with Bob", "discuss the outage errors with Maria", "no olvidar hablar con Juan",
			"find a solution for the backlog",
		},
	} {
		for _, text := range texts {
			if got := understand(text, "", page.Unsaid, page.English); got.Kind != want {
				t.Errorf("%q is a %s (%q), want a %s", text, got.Kind, got.Entry, want)
			}
		}
	}
}

func TestANewAddressReplacesTheOld(t *testing.T) {
	m := newMachine(t, "laptop")
	p := m.project("api")
	m.setFile(Global, handwritten())
	if c := m.remember(p, "o servidor dns-local agora é 10.0.0.51"); c.Action != Replaced || c.Entry.Project != "global" {
		t.Fatalf("got %v", c)
	}
	has(t, m.file(Global), "- dns-local: ana@10.0.0.51\n", "!10.0.0.50")
	has(t, m.archive(), "10.0.0.50")
	for _, text := range []string{"db 10.0.0.1 (prod)", "db 10.0.0.2 (staging)", "server A 10.1.0.1", "server B 10.1.0.2", "web-1 10.2.0.1", "web-2 10.2.0.2", "metrics-server: 10.3.0.1"} {
		if c := m.remember(p, text); c.Action != Added {
			t.Errorf("%q: %v", text, c)
		}
	}
}

func TestNotesExpireUnlessRepeated(t *testing.T) {
	m := newMachine(t, "laptop")
	m.remember(Global, "said once")
	m.remember(Global, "said twice")
	must(m.book().Remember(Global, Statement{Text: "for good", TTL: "perm"}))
	must(m.book().Remember(Global, Statement{Text: "tunnel 10.0.0.1", TTL: "1w"}))
	m.wait(20)
	m.remember(Global, "Said twice.")
	m.remember(Global, "for good")
	m.wait(20)
	m.save()
	has(t, m.file(Global), "!said once", "!tunnel", "said twice", "[perm]: for good")
	has(t, m.archive(), "said once", "tunnel")
}

func TestAFileKeepsItsLanguage(t *testing.T) {
	m := newMachine(t, "laptop")
	m.Env = append(m.Env, "LANG=es_AR.UTF-8")
	m.setFile(Global, handwritten())
	p := m.project("api")
	for _, file := range With(p) {
		must(m.book().Remember(file, Statement{Text: "use " + file.Name, As: AsDecision, Author: "claude"}))
	}
	has(t, m.file(Global), "## Decisões\n", "use global *(via claude)*")
	has(t, m.file(p), "## Decisiones\n")
	if e := m.find(p, "use api"); e.Author != "claude" || e.Text != "use api" {
		t.Fatalf("got %+v", e)
	}
}

var awkwardText = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{
		"word", "ção", " ", " ", "\n## Decisions\n", "|", "`", "\\", "[x]", "[[a]]", "#tag", "<!-- shellmem sum=1 -->", "-->", "*(via me)*", "^1234abcd",
		"2020-01-01", "[1d]", "🔴", "P1:", "→", " — ", " · ", "http://a.test", "~~", "%", ":",
	}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 6).Draw(t, "pieces"), "") + "x" + rapid.SampledFrom(pieces).Draw(t, "last")
})

func TestStatedTextStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := awkwardText.Draw(t, "text")
		d := &Draft{visit: &visit{}, doc: page.New(Global, page.English)}
		from := origin{at: must2(page.ParseDate("2030-01-01", page.English))}
		d.addTask(text, P3, from)
		d.addClaim(understand(text, AsNote, page.Permanent, page.English), from)
		d.addClaim(understand(text, AsReference, page.Unsaid, page.English), from)
		entries := page.Parse(d.doc.Bytes(), Global, page.English).Entries("")
		for _, e := range entries {
			if len(entries) != 3 || e.Text != ui.Line(text, 0) || e.Author != session.User || !e.Expires.IsZero() || e.Kind == KindTask && e.Priority != P3 {
				t.Fatalf("%q came back as %+v from:\n%s", text, e, d.doc.Bytes())
			}
		}
	})
}

func must2[T any](value T, _ bool) T { return value }

func TestTasks(t *testing.T) {
	m := newMachine(t, "laptop")
	p := m.project("api")
	m.setFile(Global, handwritten())
	first := m.addTask(p, "Rotate the API key")
	m.addTask(p, "Rotate the logs")
	if _, err := m.book().Find(With(p), "rotate", KindTask); !strings.Contains(fmt.Sprint(err), first.ID) {
		t.Fatalf("err = %v, want the candidates", err)
	}
	if c := must(m.book().Edit(first, Revision{Text: "Rotate both keys", Priority: P1})); c.Entry.ID != first.ID || c.Entry.Priority != P1 {
		t.Fatalf("got %+v", c.Entry)
	}
	must(m.book().Complete(m.find(p, "plantao runbooks")))
	has(t, m.file(Global), "## Tarefas Concluídas\n- [x] Escrever runbooks de plantão ✅ "+page.Day(m.now())+"\n  - começar pelo banco\n")
	m.setFile(p, strings.Replace(m.file(p), "[ ] Rotate the logs", "[X] Rotate the logs", 1))
	m.save()
	has(t, m.file(p)+m.file(Global), "!the logs", "!Escrever", "both keys")
	has(t, m.archive(), "the logs", "começar pelo banco")
	if done := must(m.book().Completed(Completions{})); len(done) != 2 || page.Day(done[0].Date) != page.Day(m.now()) {
		t.Fatalf("completed = %+v", done)
	}
}

func TestTheBestFitIsCompletedInEitherFile(t *testing.T) {
	m := newMachine(t, "laptop")
	p := m.project("api")
	m.addTask(p, "rotate the keys today")
	m.addTask(p, "rotate the logs")
	m.addTask(Global, "rotate the keys")
	m.addTask(Global, "ship the logs")
	before := m.file(p)
	if _, err := m.book().CompleteMatching(With(p), "logs"); !strings.Contains(fmt.Sprint(err), "ship the logs") || m.file(p) != before {
		t.Fatalf("err = %v, want the candidates", err)
	}
	for _, owner := range []project.Project{Global, p} {
		if c := must(m.book().CompleteMatching(With(p), "rotate the keys")); c.Entry.Project != owner.Name || c.Entry.Kind != KindDone {
			t.Fatalf("completed %+v, want the task of %s", c.Entry, owner.Name)
		}
	}
}

func TestUndoKeepsWhatWasTypedSince(t *testing.T) {
	m := newMachine(t, "laptop")
	original := strings.ReplaceAll(handwritten(), "\n", "\r\n")
	m.setFile(Global, original)
	m.remember(Global, "a mistake")
	must(m.book().Remove(m.find(Global, "novo proxy")))
	must(m.book().Undo(With(Global)))
	must(m.book().Undo(With(Global)))
	if m.file(Global) != original {
		t.Fatalf("got:\n%s", m.file(Global))
	}
	if _, err := m.book().Undo(With(Global)); !errors.Is(err, ErrNothingToUndo) {
		t.Fatalf("err = %v", err)
	}
	must(m.book().Complete(m.find(Global, "novo proxy")))
	m.setFile(Global, m.file(Global)+"\r\ntyped by hand\r\n")
	must(m.book().Undo(With(Global)))
	has(t, m.file(Global), "possível\r\n- Avaliar novo proxy\r\n", "![x]", "typed by hand")
}

func TestBackupsRotate(t *testing.T) {
	m := newMachine(t, "laptop")
	for i := range keptBackups + 5 {
		m.remember(Global, fmt.Sprint("note ", i))
	}
	if n := len(names(m.book().backupDir(Global))); n != 2*keptBackups {
		t.Fatalf("%d backups", n)
	}
}

func TestAnEditMadeMeanwhileSurvives(t *testing.T) {
	m := newMachine(t, "laptop")
	m.setFile(Global, handwritten())
	editor := sync.OnceFunc(func() { m.setFile(Global, handwritten()+"\nsaved by the editor\n") })
	err := m.book().Batch(Global, func(d *Draft) error {
		editor()
		_, err := d.AddTask("added by us", P1, session.User)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	has(t, m.file(Global), "saved by the editor", "added by us")
}

func TestWritersTakeTurns(t *testing.T) {
	m := newMachine(t, "laptop")
	p := m.project("api")
	var all sync.WaitGroup
	for i := range 16 {
		all.Go(func() { m.save(m.summary(p, fmt.Sprint("s", i), "work")) })
	}
	all.Wait()
	if own, global := must(m.book().Read(p)), must(m.book().Read(Global)); len(own.Sessions) != 16 || len(global.Of(KindSession)) != 16 {
		t.Fatalf("%s\n%s", m.file(p), m.file(Global))
	}
}

func TestASymlinkedFileStaysALink(t *testing.T) {
	m := newMachine(t, "laptop")
	m.Configure(`memory.global = "~/link.md"`)
	if err := os.Symlink(m.Write("dotfiles/memory.md", handwritten()), m.Path("link.md")); err != nil {
		t.Fatal(err)
	}
	m.remember(Global, "through the link")
	has(t, m.Read("dotfiles/memory.md"), "through the link")
}
