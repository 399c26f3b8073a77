package index

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func exactly(terms ...string) (clauses []*Clause) {
	for i, term := range terms {
		clauses = append(clauses, &Clause{Exact: []string{term}, Weight: 1, Covers: 1 << i, Match: func([]byte, int) (float32, bool) { return 1, false }})
	}
	return clauses
}

func everywhere(int) ([]string, bool) { return nil, true }

func top(t interface{ Fatal(...any) }, segments []*Segment, required uint64, terms ...string) (refs []uint32) {
	ranking := Ranking{Required: required}
	for n := range ranking.Coverage {
		ranking.Coverage[n] = 1
	}
	searcher, err := Prepare(segments, exactly(terms...))
	if err != nil {
		t.Fatal(err)
	}
	candidates, _, err := searcher.Top(1000, &ranking, everywhere)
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

// score works out, with no index, the best score in each group of a segment.
func score(s *Searcher, ranking *Ranking, docs []Doc) (scores []float64) {
	for _, group := range groupDocs(docs) {
		var best float32
		for _, d := range group {
			var sum float32
			var covers uint64
			for _, c := range s.clauses {
				var frequency float32
				for f, text := range []string{fieldHead: d.Head, fieldBody: d.Body} {
					if d.Prose {
						f = int(fieldProse)
					}
					all := strings.Fields(text)
					frequency += float32(strings.Count(text, c.Exact[0])) * s.scale[f][packLength(len(all))]
				}
				if sum += c.Value * saturate(frequency); frequency > 0 {
					covers |= c.Covers
				}
			}
			if slices.Contains(d.Facets, "favoured") {
				sum *= ranking.Favour
			}
			if covers&ranking.Required == ranking.Required && slices.Contains(d.Facets, "allowed") {
				best = max(best, sum*ranking.Coverage[bits.OnesCount64(covers)])
			}
		}
		if best > 0 {
			scores = append(scores, float64(best))
		}
	}
	return scores
}

// What is passed over could not have won, also where a group spans windows.
func TestTheBestAgreeWithScoringEverything(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		text := func(size int) (text string) {
			for range random.IntN(size) {
				text += []string{"a ", "b ", "c ", "d ", "x ", "x ", "x "}[min(random.IntN(7), 6-random.IntN(1+int(seed%7)))]
			}
			return text
		}
		var segments []*Segment
		var all [][]Doc
		for range 3 {
			docs := make([]Doc, random.IntN(5*windowRows))
			for i := range docs {
				docs[i] = Doc{Head: "a x", Body: text(1 + 9*random.IntN(2)), Time: time.Unix(random.Int64N(99), 0)}
				if seed%4 != 1 || random.IntN(9) == 0 {
					docs[i].Facets = []string{"allowed", "favoured"}[:1+seed%2]
				}
				if seed%5 == 0 {
					docs[i].Body, docs[i].Prose = "", seed%10 == 0
				}
				if random.IntN(3) > 0 {
					docs[i].Head = text(4) + strconv.Itoa(random.IntN(1<<(seed%10)))
				}
			}
			segments, all = append(segments, InMemory(docs)), append(all, docs)
			if last := segments[len(segments)-1]; seed%4 == 1 && last.Require("allowed") != nil {
				t.Fatal("the filter failed")
			} else {
				last.Favoured = "favoured"
			}
		}
		ranking := Ranking{Required: seed % 3, Coverage: [65]float32{0, 0.1, 0.3, 0.6, 1}, Favour: 1.08}
		searcher, err := Prepare(segments, exactly("a", "b", "c", "d")[:2+seed%3])
		if err != nil {
			t.Fatal(err)
		}
		var want []float64
		for _, docs := range all {
			want = append(want, score(searcher, &ranking, docs)...)
		}
		slices.SortFunc(want, func(a, b float64) int { return cmp.Compare(b, a) })
		limit := 1 + random.IntN(60)
		top, more, err := searcher.Top(limit, &ranking, everywhere)
		var got []float64
		seen := map[[2]uint32]bool{}
		for _, c := range top {
			row, _ := segments[c.Segment].Row(c.Row)
			if group := [2]uint32{uint32(c.Segment), row.Head}; !seen[group] || seed%10 == 0 { // prose is never grouped
				got, seen[group] = append(got, c.Score), true
			}
		}
		near := func(a, b float64) bool { return math.Abs(a-b) < 1e-4*b }
		if err != nil || more != (len(want) > limit) || !slices.EqualFunc(got, want[:min(limit, len(want))], near) {
			t.Fatalf("seed %d: %v, more %v of %d, %v; want %v", seed, got, more, len(want), err, want[:min(limit, len(want))])
		}
	}
}

func TestPouringAgreesWithReading(t *testing.T) {
	wide := rapid.OneOf(rapid.Uint32Range(0, 9), rapid.Uint32Range(0, 1<<15))
	var scale lengthScale
	for f := range scale {
		for length := range scale[f] {
			scale[f][length] = float32(1 + f + 4*length)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		p := posting{
			gap: wide.Draw(t, "gap"), span: wide.Draw(t, "span"), field: rapid.SampledFrom([]field{fieldHead, fieldBody, fieldProse}).Draw(t, "field"),
			frequency: rapid.Uint8Range(1, 127).Draw(t, "frequency"), length: rapid.Uint8Range(1, 127).Draw(t, "length"),
		}
		last := posting{gap: 1 << 22, span: 1 << 22, frequency: 1}
		c := cursor{in: Decoder{Data: last.append(p.append(nil))}, closeness: 1}
		w, into := &window{start: p.gap}, new(column)
		c.pour(w, into, new(bar), &scale)
		place := p.field & 1
		if into[place] != float32(p.frequency)*scale[p.field][p.length] || w.spans[place] != p.span || c.next != p.gap+last.gap || readPosting(&c.in) != last {
			t.Fatalf("poured %v with span %d, and stopped at row %d", into[:2], w.spans[place], c.next)
		}
	})
}
