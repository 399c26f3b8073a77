package index

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/RoaringBitmap/roaring/v2"
)

// knowledge lists what a segment says, by references and not by rows.
func knowledge(t *testing.T, s *Segment) (facts []string) {
	src := s.Source.(*memory)
	refs := func(first, rows uint32) (list []uint32) {
		for n := first; n < first+rows; n++ {
			row, err := s.Row(int(n))
			if atEdge := n == first || n == first+rows-1; err != nil || row.Ref == vacant && atEdge {
				t.Fatalf("row %d is named, and is %+v: %v", n, row, err)
			} else if row.Ref != vacant {
				list = append(list, row.Ref)
			}
		}
		return list
	}
	say := func(parts ...any) { facts = append(facts, fmt.Sprintln(parts...)) }
	pages := func(kind byte, each func(name []byte, in *Decoder)) {
		if err := ScanPages(src, []byte{kind}, "", func(name, value []byte) bool { each(name, &Decoder{Data: value}); return true }); err != nil {
			t.Fatal(err)
		}
	}
	named := map[string]bool{}
	pages(keyTerms, func(name []byte, in *Decoder) {
		say("term", string(name), in.Uint())
		if named[string(name)] = true; len(in.Data) == 0 {
			in.Data = src.values[string(key(nil, keyPostings, string(name)))]
		}
		for row := uint32(0); len(in.Data) > 0; {
			p := readPosting(in)
			if row += p.gap; p.field == fieldBody {
				say("body", string(name), refs(row, 1), refs(row-p.span, 1), p.frequency, p.length)
			} else {
				say("head", string(name), refs(row, p.span+1), p.field, p.frequency, p.length)
			}
		}
	})
	pages(keyGroups, func(name []byte, in *Decoder) {
		named[string(name)] = true
		say("group", name, refs(uint32(in.Uint()), uint32(in.Uint())))
	})
	for _, name := range src.keys {
		if rows := roaring.New(); name[0] == keyFacet {
			_, err := rows.FromBuffer(src.values[name])
			say("facet", name, err)
			for row := range roaring.Values(rows) {
				say("facet", name, refs(row, 1))
			}
		} else if name[0] != keyRows && !named[name[1:]] {
			t.Fatalf("the key %q is named after nothing", name)
		}
	}
	err := s.Allowed(0, s.Rows, func(_ int, row Row) { say("row", row) })
	var runs Tallies
	say(err, runs.Count(s, "ls", nil), s.Groups, s.Rows-s.Vacant)
	for _, tally := range runs.List {
		say("runs", tally.Latest, tally.Runs, tally.Failures)
	}
	slices.Sort(facts)
	return facts
}

func remove(t *testing.T, s *Segment, gone func(uint32) bool) (changed int) {
	old := s.Source.(*memory)
	now := &memory{values: maps.Clone(old.values)}
	var mu sync.Mutex
	info, err := s.Remove(gone, Editor{
		Walk: func(prefix []byte, yield func(key, value []byte) bool) error {
			for _, key := range old.keys {
				if strings.HasPrefix(key, string(prefix)) && !yield([]byte(key), bytes.Clone(old.values[key])) {
					break
				}
			}
			return nil
		},
		Sink: func(key, value []byte) error {
			mu.Lock()
			defer mu.Unlock()
			if changed, now.values[string(key)] = changed+1, value; value == nil {
				delete(now.values, string(key))
			}
			return nil
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	now.keys = slices.Sorted(maps.Keys(now.values))
	s.Info, s.Source = info, now
	return changed
}

func randomDocs(random *rand.Rand, n int) (docs []Doc) {
	word := func() string { return fmt.Sprint("w", random.IntN(1+random.IntN(1+random.IntN(n)))) }
	for ref := range n {
		d := Doc{
			Ref: uint32(ref), Time: time.Unix(random.Int64N(1000), 0), Head: []string{"ls", "ls", "", word(), word() + " " + word()}[random.IntN(5)],
			Prose: random.IntN(10) == 0, Project: fmt.Sprint(random.IntN(3)), Failed: random.IntN(4) == 0, Facets: []string{word()},
		}
		for range random.IntN(4) {
			d.Body += []string{"ls", "common", word()}[random.IntN(3)] + " "
		}
		docs = append(docs, d)
	}
	return docs
}

func TestRemoveLeavesWhatABuildOfTheRestWouldKnow(t *testing.T) {
	for seed := range 24 {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		docs := randomDocs(random, 1+seed*seed*4)
		s := InMemory(docs)
		for _, oneIn := range []int{len(docs), 20, 2, 1} {
			gone := map[uint32]bool{}
			for _, d := range docs {
				gone[d.Ref] = random.IntN(oneIn) == 0
			}
			docs = slices.DeleteFunc(docs, func(d Doc) bool { return gone[d.Ref] })
			remove(t, s, func(ref uint32) bool { return gone[ref] })
			if got, want := knowledge(t, s), knowledge(t, InMemory(docs)); !slices.Equal(got, want) {
				t.Fatalf("seed %d, without one in %d: %d facts, want %d", seed, oneIn, len(got), len(want))
			}
			for _, ref := range top(t, []*Segment{s}, 1, "ls") {
				if ref == vacant {
					t.Fatalf("seed %d: a vacant row was found", seed)
				}
			}
		}
	}
}

func TestRemoveChangesOnlyTheKeysThatKnewOfTheDocument(t *testing.T) {
	docs := append(randomDocs(rand.New(rand.NewPCG(1, 1)), 5000), Doc{Ref: 5000, Time: time.Unix(500, 0), Head: "secret", Body: "common"})
	// Its row, its group, two pages of terms and the long list of "common".
	if changed := remove(t, InMemory(docs), func(ref uint32) bool { return ref == 5000 }); changed > 5 {
		t.Errorf("%d keys changed", changed)
	}
}
