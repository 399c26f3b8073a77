package index

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func exactly(terms ...string) (clauses []*Clause) {
	for i, term := range terms {
		clauses = append(clauses, &Clause{Exact: []string{term}, Weight: 1, Covers: 1 << i, Match: func(string) (float32, bool) { return 1, false }})
	}
	return clauses
}

func top(t interface{ Fatal(...any) }, segments []*Segment, required uint64, terms ...string) (refs []uint32) {
	ranking := Ranking{Required: required}
	for n := range ranking.Coverage {
		ranking.Coverage[n] = 1
	}
	searcher, err := Prepare(segments, exactly(terms...))
	if err != nil {
		t.Fatal(err)
	}
	candidates, _, err := searcher.Top(1000, &ranking)
	for _, c := range candidates {
		var row Row
		row, err = segments[c.Segment].Row(c.Row)
		refs = append(refs, row.Ref)
	}
	if err != nil {
		t.Fatal(err)
	}
	return refs
}

func TestBM25CountsRarityFrequencyAndLength(t *testing.T) {
	var docs []Doc
	for i, text := range []string{"x common y", "x common common", "x common y z z z z", "x rare y", "x y z"} {
		docs = append(docs, Doc{Ref: uint32(i), Head: text, Prose: true})
	}
	if got := top(t, []*Segment{InMemory(docs)}, 0, "common", "rare"); !slices.Equal(got, []uint32{3, 1, 0, 2}) {
		t.Errorf("ranked %v", got)
	}
}

func TestTheBestOfACommonWordIsFoundLast(t *testing.T) {
	docs := []Doc{{Ref: 0, Head: "common"}}
	for n := 1; n < 5000; n++ {
		docs = append(docs, Doc{Ref: uint32(n), Head: "common " + strconv.Itoa(n), Time: time.Unix(int64(n), 0)})
	}
	if got := top(t, []*Segment{InMemory(docs)}, 1, "common"); !slices.Equal(got[:3], []uint32{0, 4999, 4998}) {
		t.Errorf("ranked %v first", got[:3])
	}
}

// Each group that has an allowed run with both words is found, by such a run.
func TestMatchesAgreeWithAScan(t *testing.T) {
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", "d"}), 0, 3), func(words []string) string { return strings.Join(words, " ") })
	rapid.Check(t, func(t *rapid.T) {
		docs := make([]Doc, rapid.IntRange(1, 300).Draw(t, "docs"))
		for i := range docs {
			docs[i] = Doc{
				Ref: uint32(i), Head: text.Draw(t, "head") + " z", Body: text.Draw(t, "body"), Time: time.Unix(rapid.Int64Range(1, 9).Draw(t, "time"), 0),
				Facets: rapid.SliceOfN(rapid.Just("f"), 0, 1).Draw(t, "facets"),
			}
		}
		segments := []*Segment{InMemory(docs[:len(docs)/2]), InMemory(docs[len(docs)/2:])}
		for _, s := range segments {
			if s.Require("f") != nil || s.Between(time.Unix(3, 0), time.Unix(8, 0)) != nil {
				t.Fatal("a filter failed")
			}
		}
		matches := func(d Doc) bool {
			return strings.Contains(d.Head+d.Body, "a") && strings.Contains(d.Head+d.Body, "b") && len(d.Facets) > 0 && d.Time.Unix() >= 3 && d.Time.Unix() < 8
		}
		heads := map[string]bool{}
		for _, ref := range top(t, segments, 0b11, "a", "b") {
			if heads[docs[ref].Head] = true; !matches(docs[ref]) {
				t.Fatalf("found %+v", docs[ref])
			}
		}
		for _, d := range docs {
			if matches(d) && !heads[d.Head] {
				t.Fatalf("missed %+v", d)
			}
		}
	})
}
