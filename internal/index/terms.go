package index

import (
	"bytes"
	"math"
)

// Clause is one thing that a query looks for, in any of its forms.
type Clause struct {
	// Its forms are among the terms that begin with Prefix, if that is not
	// empty, and those listed in Exact, which must not begin with it.
	Prefix string
	Exact  []string
	// Match says how close a term is, from 0 to 1, and whether it is only a
	// longer word that begins the same.
	Match func(term string) (closeness float32, completion bool)
	// Complete lets completions count even when the word itself occurs.
	Complete bool
	Weight   float32
	// Covers has a bit for each word of the query that this clause stands for.
	Covers uint64

	// Set by [Prepare].
	Terms map[string]float32 // closeness of those found
	Value float32            // Weight times inverse document frequency
	lists [][]postingList    // by segment
}

type postingList struct {
	term       string
	groups     int
	completion bool
	postings   []byte // nil if they have a key of their own
}

// maxScan bounds the terms of one segment that are tried for one clause.
const maxScan = 4096

// Searcher ranks the documents of some segments.
type Searcher struct {
	segments []*Segment
	clauses  []*Clause
	// scale turns a packed length into what one occurrence is worth, by field.
	scale [fields][math.MaxInt8 + 1]float32
}

// The parameters of BM25, and what an occurrence is worth in each field.
const (
	saturation = 1.2
	lengthBias = 0.8
	headWorth  = 1.6
)

// Prepare finds the clauses' terms. Of equal documents, those in earlier segments rank higher.
func Prepare(segments []*Segment, clauses []*Clause) (*Searcher, error) {
	s := &Searcher{segments: segments, clauses: clauses}
	var all Info
	for _, seg := range segments {
		all.Groups += seg.Groups
		for f := range fields {
			all.Texts[f], all.Words[f] = all.Texts[f]+seg.Texts[f], all.Words[f]+seg.Words[f]
		}
	}
	for f := range fields {
		average, worth := float64(all.Words[f]+1)/float64(all.Texts[f]+1), 1.0
		if f == fieldHead && average < exactLength { // a short line says what it is about in few words
			worth = headWorth
		}
		length := 0.0
		for packed := range s.scale[f] {
			s.scale[f][packed] = float32(worth / (1 - lengthBias + lengthBias*length/average))
			if packed < exactLength {
				length++
			} else {
				length *= lengthStep
			}
		}
	}
	for _, c := range clauses {
		if err := c.find(segments, all.Groups); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (c *Clause) find(segments []*Segment, groups int) error {
	type verdict struct {
		closeness  float32
		completion bool
	}
	verdicts := map[string]verdict{}
	c.lists, c.Terms = make([][]postingList, len(segments)), map[string]float32{}
	var forms, completions float32 // groups that have one
	for i, seg := range segments {
		for n, start := range append([]string{c.Prefix}, c.Exact...) {
			if start == "" {
				continue
			}
			open, tried := n == 0, 0
			err := ScanPages(seg.Source, key(seg.Prefix, keyTerms, ""), start, func(term, entry []byte) bool {
				if !open && len(term) != len(start) {
					return false
				}
				v, ok := verdicts[string(term)]
				if !ok {
					v.closeness, v.completion = c.Match(string(term))
					verdicts[string(term)] = v
				}
				if v.closeness > 0 {
					in := Decoder{Data: entry}
					list := postingList{term: string(term), groups: int(in.Uint()), completion: v.completion}
					if len(in.Data) > 0 {
						list.postings = bytes.Clone(in.Data)
					}
					if c.lists[i] = append(c.lists[i], list); v.completion {
						completions += float32(list.groups)
					} else {
						forms += float32(list.groups) * v.closeness
					}
				}
				tried++
				return open && tried < maxScan
			})
			if err != nil {
				return err
			}
		}
	}
	rarity := func(n float32) float32 {
		n = min(n, float32(groups))
		return float32(math.Log(1 + float64((float32(groups)-n+0.5)/(n+0.5))))
	}
	// A common longer word must not borrow the rarity of the word itself.
	c.Value = c.Weight * rarity(forms)
	discount := rarity(forms+completions) / rarity(forms)
	if forms == 0 {
		c.Value, discount = c.Weight*rarity(completions), 2
	} else if !c.Complete {
		discount = 0
	}
	for _, lists := range c.lists {
		for _, list := range lists {
			if closeness := verdicts[list.term].closeness; !list.completion {
				c.Terms[list.term] = closeness
			} else if discount > 0 {
				c.Terms[list.term] = closeness * discount
			}
		}
	}
	return nil
}
