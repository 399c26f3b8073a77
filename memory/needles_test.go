package memory

import (
	"testing"

	"pgregory.net/rapid"
)

func TestNeedlesAreFoundWhereverTheyLie(t *testing.T) {
	text := func(least, most int) *rapid.Generator[string] {
		return rapid.StringOfN(rapid.RuneFrom([]rune("id= hé")), least, most, -1)
	}
	rapid.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfN(text(6, 40), 1, 3).Draw(t, "needles")
		hay := text(0, 40).Draw(t, "before") + rapid.SampledFrom(all).Draw(t, "needle") + text(0, 20).Draw(t, "after")
		if !newNeedles(all).mayBeIn([]byte(hay)) || newNeedles([]string{"0123456789abcdef"}).mayBeIn([]byte(hay)) {
			t.Fatalf("%q in %q was missed, or another was found", all, hay)
		}
	})
}
