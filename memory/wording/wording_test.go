package wording

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestWhichStatementsAreOfOneServer(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"bastion: 10.0.0.7", "the Bastion is now at 10.0.0.8", true},
		{"o banco de produção fica em 10.0.0.1", "banco producao: db.acme.test", true},
		{"db.acme.test is 10.0.0.5", "db.acme.test is 10.0.0.6", true},
		{"dns 2001:db8::1", "dns moved to [2001:db8::2]:53", true},
		{"db 10.0.0.1 (prod)", "db 10.0.0.2 (staging)", false},
		{"server A: 10.0.0.1", "server B: 10.0.0.2", false},
		{"web: 10.0.0.1", "web: i-0123456789abcdef0", false},
	} {
		if a, b := ServerIn(c.a), ServerIn(c.b); a == (Server{}) || b == (Server{}) || (a == b) != c.same {
			t.Errorf("%q is of %v, and %q of %v", c.a, a, c.b, b)
		}
	}
	for _, text := range []string{"ask ana@acme.com", "kernel 5.15.0.1 is broken", "standup at 10:30", "edit main.go", "upgrade to 1.2.3"} {
		if s := ServerIn(text); s != (Server{}) {
			t.Errorf("%q is of the server %v", text, s)
		}
	}
}

func TestANewAddressKeepsTheRestOfItsLine(t *testing.T) {
	for line, want := range map[string]string{
		"dns: 10.0.0.1 (ask Ana first)":     "dns: 10.0.0.9 (ask Ana first)",
		"dns: `ops@10.0.0.1`, over the VPN": "dns: `ops@10.0.0.9`, over the VPN",
		"dns: 10.0.0.1 and 10.0.0.2":        "",
	} {
		if got, ok := MoveAddress(line, "dns is now 10.0.0.9."); got != want || ok != (want != "") {
			t.Errorf("%q became %q, want %q", line, got, want)
		}
	}
}

func FuzzSplitFixInventsNothing(f *testing.F) {
	for _, text := range []string{
		"VPN drops → lower the MTU", "Problem: disk full. Solution: prune images", "erro 502 no nginx, resolvi com reload",
		"para arreglar el DNS: reinicia el pod", "İK fails, FIX: run it", "→", "fix:", ": run",
	} {
		f.Add(text, false)
		f.Add(text, true)
	}
	f.Fuzz(func(t *testing.T, text string, known bool) {
		problem, solution, ok := SplitFix(text, known)
		if ok && (problem == "" || solution == "" || !strings.Contains(strings.TrimSuffix(text, solution), problem) || !strings.HasSuffix(text, solution)) {
			t.Fatalf("%q was split into %q and %q", text, problem, solution)
		} else if ok && utf8.ValidString(text) && !utf8.ValidString(problem+" "+solution) {
			t.Fatalf("%q was split inside a character", text)
		}
		ServerIn(text)
		MoveAddress("dns: 10.0.0.1", text)
		DenialIn(text).Contradicts(text)
	})
}
