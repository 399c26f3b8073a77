package index

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// The runs of a command are at one moment here, so that removing the latest of
// them does not move its group, and the two segments can be compared key by key.
func TestWithoutEqualsABuildOfTheRest(t *testing.T) {
	words := rapid.SliceOfN(rapid.SampledFrom([]string{"alpha", "beta", "api-gateway", "10.0.0.1", "rare", "x"}), 0, 4)
	heads := []string{"ls alpha", "make beta", "curl api-gateway", "", "git push"}
	for seed := range 30 {
		var docs, rest []Doc
		gone := map[uint32]bool{}
		for i, d := range rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Doc {
			head := rapid.IntRange(0, len(heads)-1).Draw(t, "head")
			d := Doc{Head: heads[head], Time: time.Unix(int64(head), 0), Body: strings.Join(words.Draw(t, "body"), " "), Facets: slices.Compact(words.Draw(t, "facets"))}
			if d.Prose = rapid.IntRange(0, 9).Draw(t, "prose") == 9; d.Prose {
				d.Time = time.Unix(99, 0)
			}
			d.Failed = rapid.Bool().Draw(t, "gone")
			return d
		}), 1+seed*seed*3, 1+seed*seed*3).Example(seed) {
			d.Ref = uint32(i)
			if docs, gone[d.Ref] = append(docs, d), d.Failed && seed%2 == 0 || d.Head == heads[seed%len(heads)]; !gone[d.Ref] {
				rest = append(rest, d)
			}
		}
		got, want, whole := map[string]string{}, map[string]string{}, InMemory(docs)
		into := func(values map[string]string) Sink {
			var mu sync.Mutex
			return func(key, value []byte) error {
				mu.Lock()
				defer mu.Unlock()
				if key[0] != keyTerms {
					values[string(key)] = string(value)
					return nil
				}
				// The same terms may be cut into other pages.
				page := &memory{keys: []string{string(key)}, values: map[string][]byte{string(key): value}}
				return ScanPages(page, key[:1], "", func(name, entry []byte) bool { values[string(key[:1])+string(name)] = string(entry); return true })
			}
		}
		walk := func(prefix []byte, yield func(key, value []byte) bool) error {
			source := whole.Source.(*memory)
			for _, key := range source.keys {
				if strings.HasPrefix(key, string(prefix)) && !yield([]byte(key), source.values[key]) {
					break
				}
			}
			return nil
		}
		info, err := whole.Without(func(ref uint32) bool { return gone[ref] }, walk, nil, into(got))
		built, _ := Build(rest, nil, into(want))
		if err != nil || info.Rows != built.Rows || info.Groups != built.Groups || !maps.Equal(got, want) {
			t.Fatalf("seed %d: %v; %+v, want %+v; keys %q, want %q", seed, err, info, built, slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
		}
	}
}
