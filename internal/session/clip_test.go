package session

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestClipKeepsBothEndsAndCountsTheRest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var whole strings.Builder
		for range rapid.IntRange(1, 4).Draw(t, "runs") {
			unit := rapid.SampledFrom([]string{"x", "é", "日本語", "a line\n", "\n"}).Draw(t, "unit")
			whole.WriteString(strings.Repeat(unit, rapid.SampledFrom([]int{1, 5_000, OutputHead, OutputTail + 1, 70_000}).Draw(t, "times")))
		}
		r := Record{Output: whole.String(), Command: whole.String()}
		r.Clip()
		if len(r.Command) > MaxCommand || !utf8.ValidString(r.Command) || !utf8.ValidString(r.Output) {
			t.Fatalf("a command of %d bytes, or half a character", len(r.Command))
		}
		head, tail, cut := strings.Cut(r.Output, Gap(r.OmittedBytes))
		if !strings.HasPrefix(whole.String(), head) || !strings.HasSuffix(whole.String(), tail) ||
			len(head)+len(tail)+int(r.OmittedBytes) != whole.Len() || cut && (len(head) > OutputHead || len(tail) > OutputTail) {
			t.Fatalf("head %d + omitted %d + tail %d, of %d bytes", len(head), r.OmittedBytes, len(tail), whole.Len())
		}
		again := r
		if again.Clip(); again.Output != r.Output || again.OmittedBytes != r.OmittedBytes {
			t.Fatal("clipping twice changed the record")
		}
	})
}

func TestClipCutsAtLineEnds(t *testing.T) {
	r := Record{Output: strings.Repeat("0123456789\n", 10_000)}
	r.Clip()
	if rest := strings.ReplaceAll(r.Output, "0123456789\n", ""); rest != Gap(r.OmittedBytes) {
		t.Errorf("besides whole lines: %q", rest)
	}
}

func TestShortKeepsAnIDThatMeansSomething(t *testing.T) {
	for id, want := range map[ID]string{"3f2a1c9e77b0d4aa": "3f2a1c9e", "incident-42": "incident-42", "ab": "ab"} {
		if got := id.Short(); got != want {
			t.Errorf("Short(%q) = %q, want %q", id, got, want)
		}
	}
}
