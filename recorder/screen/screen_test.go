package screen

import (
	"fmt"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"shellmem/internal/session"
)

func render(width, height int, chunks ...string) string {
	s := New(width, height)
	for _, chunk := range chunks {
		s.Write([]byte(chunk))
	}
	text, _ := s.Text()
	return text
}

var renderings = []struct{ name, raw, want string }{
	{"lines", "a\r\n\r\nb\r\n", "a\n\nb\n"},
	{"no final newline", "a\r\nb", "a\nb"},
	{"colour", "\x1b[1;31merror\x1b[0m: x\r\n", "error: x\n"},
	{"progress", "10%\r20%\r\x1b[Kok\r\n", "ok\n"},
	{"progress on several lines", "a 1\r\nb 1\r\n\x1b[2Aa 2\r\nb 2\r\n", "a 2\nb 2\n"},
	{"spinner", "x |\b/\b-\b \r\n", "x\n"},
	{"wrapped lines are joined", "0123456789 123456789abc\r\n", "0123456789 123456789abc\n"},
	{"a full row does not wrap", "0123456789\r\nx\r\n", "0123456789\nx\n"},
	{"wide characters wrap whole", "012345678日本\r\n", "012345678日本\n"},
	{"half a wide character", "日本\rx\r\n", "x 本\n"},
	{"accents", "e\u0301x\r\n", "e\u0301x\n"},
	{"tabs", "a\tb\r\n", "a       b\n"},
	{"full screen", "a\r\n\x1b[?1049h\x1b[2Jvim\r\n\x1b[?1049lb\r\n", "a\nb\n"},
	{"a title with 0x9C inside a letter", "\x1b]0;Über ✓ all\ax\r\n", "x\n"},
	{"a link", "\x1b]8;;https://x.test\x1b\\label\x1b]8;;\x1b\\\r\n", "label\n"},
	{"tmux's title", "\x1bkvim\x1b\\x\r\n", "x\n"},
	{"delete and insert", "abcdef\r\x1b[2P\x1b[1@X\r\n", "Xcdef\n"},
	{"a status line below a region", "\x1b[1;3r\x1b[4;1Hbar\x1b[H1\r\n2\r\n3\r\n4\r\n\x1b[4;1H\x1b[K\x1b[r\x1b[3;1H", "1\n2\n3\n4\n"},
	{"clear", "gone\r\n\x1b[H\x1b[2J\x1b[3Jkept\r\n", "kept\n"},
	{"bytes that are no text", "a\x9b\x90\xffb\r\n", "ab\n"},
}

func TestRendersWhatWasFinallyShown(t *testing.T) {
	for _, c := range renderings {
		if got := render(10, 4, c.raw); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestWhereReadsAreSplitDoesNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var raw string
		for _, c := range rapid.SliceOfN(rapid.SampledFrom(renderings), 1, 6).Draw(t, "parts") {
			raw += c.raw
		}
		cut := rapid.IntRange(0, len(raw)).Draw(t, "cut")
		if whole, split := render(10, 4, raw), render(10, 4, raw[:cut], raw[cut:]); whole != split {
			t.Fatalf("%q whole, %q split", whole, split)
		}
	})
}

func TestTheShortcutForFloodsChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		quick, slow := New(10, 4), New(10, 4)
		for range rapid.IntRange(1, 5).Draw(t, "parts") {
			lines := rapid.SliceOfN(rapid.StringMatching(`[a ~]{0,25}(\r\n|\r\n|\r\n|\r\n|\r\n|\r\n|[\r\n\t\x7fé])`), 0, 40).Draw(t, "lines")
			for _, raw := range []string{strings.Join(lines, ""), rapid.SampledFrom(renderings).Draw(t, "then").raw, "\x1b[3A!"} {
				quick.Write([]byte(raw))
				slow.render([]byte(raw))
			}
		}
		got, _ := quick.Text()
		if want, _ := slow.Text(); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestPlainLinesSurviveAnySizeAndResize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(0, 30)
		s, want := New(size.Draw(t, "width"), size.Draw(t, "height")), ""
		for _, line := range rapid.SliceOf(rapid.StringMatching(`[a-z日é ]{0,60}[a-z]`)).Draw(t, "lines") {
			s.Write([]byte(line + "\r\n"))
			s.Resize(size.Draw(t, "width"), size.Draw(t, "height"))
			want += line + "\n"
		}
		if got, _ := s.Text(); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestLongOutputIsCountedNotKept(t *testing.T) {
	s, total := New(80, 24), 0
	for i := range 200_000 {
		line := fmt.Sprint("line ", i)
		s.Write([]byte(line + "\r\n"))
		total += len(line) + 1
	}
	text, omitted := s.Text()
	if kept := len(text) - len(session.Gap(omitted)); kept != keptHead+keptTail || kept+int(omitted) != total {
		t.Errorf("kept %d and omitted %d of %d", kept, omitted, total)
	}
	if !strings.HasPrefix(text, "line 0\n") || !strings.HasSuffix(text, "line 199999\n") || cap(s.history.kept) > 4*keptTail {
		t.Errorf("wrong ends, or a buffer of %d bytes", cap(s.history.kept))
	}
}

func FuzzWrite(f *testing.F) {
	for _, c := range renderings {
		f.Add(c.raw, uint8(10), uint8(4))
	}
	f.Fuzz(func(t *testing.T, raw string, width, height uint8) {
		text := render(int(width), int(height), raw)
		if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
			t.Errorf("rendered %q", text)
		}
	})
}

func BenchmarkWrite(b *testing.B) {
	for name, line := range map[string]string{
		"plain": strings.Repeat("word ", 15), "short": "123456", "colour": strings.Repeat("\x1b[32mok\x1b[0m pod é ", 6),
	} {
		b.Run(name, func(b *testing.B) {
			s, chunk := New(100, 30), []byte(strings.Repeat(line+"\r\n", 500))
			b.SetBytes(int64(len(chunk)))
			for b.Loop() {
				s.Write(chunk)
			}
		})
	}
}
