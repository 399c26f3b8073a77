package recorder

import (
	"bytes"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func mark(text string) string { return "\x1b]7717;token;" + text + "\a" }

func scanAll(c *capture, chunks ...string) string {
	var shown bytes.Buffer
	for _, chunk := range chunks {
		c.scan([]byte(chunk), func(p []byte) { shown.Write(p) })
	}
	return shown.String()
}

func testCapture() *capture { return newCapture("token", func() (int, int) { return 80, 24 }) }

func TestMarksAreStrippedWhereverReadsSplit(t *testing.T) {
	foreign := "\x1b]7717;other;-1.1\a\x1b]133;D;0\a\x1b[0m"
	stream := "$ " + mark("+1.1") + "out" + foreign + "put\r\n" + mark("-1.1") + "$ "
	rapid.Check(t, func(t *rapid.T) {
		var chunks []string
		for rest := stream; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "size")
			chunks, rest = append(chunks, rest[:n]), rest[n:]
		}
		c := testCapture()
		if shown := scanAll(c, chunks...); shown != "$ out"+foreign+"put\r\n$ " {
			t.Fatalf("the terminal got %q", shown)
		}
		if out := <-c.finished; out != (output{key: "1.1", text: "output\n"}) {
			t.Fatalf("captured %+v", out)
		}
	})
}

func TestOutputThatRanIntoAPromptIsDropped(t *testing.T) {
	c := testCapture()
	scanAll(c, mark("+1.1")+"out\r\n$  hidden line\r\n"+mark("-1.2"))
	if out := <-c.finished; out != (output{key: "1.1"}) {
		t.Errorf("captured %+v", out)
	}
}

type faultyScreen struct{ renderer }

func (faultyScreen) Write([]byte) { panic("a bug") }

func TestAPanicLeavesAPlainRelay(t *testing.T) {
	c := testCapture()
	c.screen = faultyScreen{c.screen}
	if shown := scanAll(c, mark("+1.1")+"one"+mark("-1.1"), mark("+1.2")+"two"); shown != "onetwo" || c.problem() == nil {
		t.Errorf("the terminal got %q; problem: %v", shown, c.problem())
	}
}

func FuzzScan(f *testing.F) {
	f.Add("a"+mark("+1.1"), "b"+mark("-1.1"))
	f.Add("\x1b]7717;tok", "en;"+strings.Repeat("x", 99))
	f.Fuzz(func(t *testing.T, first, second string) {
		c := testCapture()
		shown := scanAll(c, first, second)
		if len(c.held) > len(c.prefix)+maxMark {
			t.Errorf("holds %d bytes back", len(c.held))
		}
		if all := first + second; !strings.Contains(all, string(c.prefix)) && shown+string(c.held) != all {
			t.Errorf("%q became %q", all, shown)
		}
	})
}
