package index

import (
	"cmp"
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"shellmem/internal/words"
)

type term struct {
	text      string
	postings  []byte
	lastRow   int32
	lastGroup int32 // plus one
	groups    int32
	lead      int32 // the least of its tokens'
	frequency int32 // in the text being added
}

type builder struct {
	info    Info
	numbers map[string]int32
	terms   []term
	inText  []int32
	scanner words.Scanner
}

// Build writes the segment of docs under prefix.
func Build(docs []Doc, prefix []byte, sink Sink) (Info, error) {
	b := builder{numbers: map[string]int32{}, info: Info{Rows: len(docs), First: math.MaxInt64, Last: math.MinInt64}}
	facets := map[string]*roaring.Bitmap{}
	rows := make([]byte, 0, len(docs)*rowSize)
	var groups []namedGroup
	for _, group := range groupDocs(docs) {
		first, head := len(rows)/rowSize, group[0]
		name := groupName(head.Head)
		if b.info.Groups++; head.Prose {
			b.add(head.Head, fieldProse, first, 0)
		} else {
			b.add(head.Head, fieldHead, first, len(group)-1)
			groups = append(groups, namedGroup{name, first, len(group)})
		}
		for i, d := range group {
			b.add(d.Body, fieldBody, first+i, i)
			b.info.First, b.info.Last = min(b.info.First, d.Time.Unix()), max(b.info.Last, d.Time.Unix())
			rows = Row{d.Ref, seconds(d.Time), binary.BigEndian.Uint32([]byte(name)), ProjectHash(d.Project), d.Failed}.append(rows)
			for _, f := range d.Facets {
				if facets[f] == nil {
					facets[f] = roaring.New()
				}
				facets[f].AddInt(first + i)
			}
		}
	}
	return b.info, errors.Join(b.writeTerms(prefix, sink), writeFacets(facets, prefix, sink), writeGroups(groups, rows, prefix, sink), writeRows(rows, prefix, sink))
}

// groupDocs puts the latest group first, and in each group the latest document.
func groupDocs(docs []Doc) [][]*Doc {
	latest := make([]*Doc, len(docs))
	for i := range docs {
		latest[len(docs)-1-i] = &docs[i]
	}
	slices.SortStableFunc(latest, func(a, b *Doc) int { return b.Time.Compare(a.Time) })
	var groups [][]*Doc
	numbers := map[string]int{}
	for i, d := range latest {
		if n, ok := numbers[d.Head]; ok && !d.Prose {
			groups[n] = append(groups[n], d)
			continue
		}
		if !d.Prose {
			numbers[d.Head] = len(groups)
		}
		groups = append(groups, latest[i:i+1:i+1])
	}
	return groups
}

func (b *builder) add(text string, f field, row, span int) {
	length := 0
	b.inText = b.inText[:0]
	b.scanner.Scan(text, func(token words.Token) {
		n, ok := b.numbers[string(token.Term)]
		if !ok {
			n = int32(len(b.terms))
			b.terms = append(b.terms, term{text: string(token.Term), lead: math.MaxInt32})
			b.numbers[b.terms[n].text] = n
		}
		t := &b.terms[n]
		t.lead = min(t.lead, int32(token.Lead))
		if t.frequency++; t.frequency == 1 {
			b.inText = append(b.inText, n)
		}
		if token.Shape == words.Whole {
			length++
		}
	})
	if length == 0 {
		return
	}
	b.info.Texts[f]++
	b.info.Words[f] += int64(length)
	packed := packLength(length)
	for _, n := range b.inText {
		t := &b.terms[n]
		t.postings = posting{gap: uint32(int32(row) - t.lastRow), span: uint32(span), field: f, frequency: uint8(min(t.frequency, math.MaxInt8)), length: packed}.append(t.postings)
		if group := int32(b.info.Groups); t.lastGroup != group {
			t.lastGroup, t.groups = group, t.groups+1
		}
		t.lastRow, t.frequency = int32(row), 0
	}
}

func (b *builder) writeTerms(prefix []byte, sink Sink) error {
	sorted := make([]*term, len(b.terms))
	for i := range b.terms {
		t := &b.terms[i]
		sorted[i], t.text = t, termName(t.text, int(t.lead))
	}
	slices.SortFunc(sorted, func(a, b *term) int { return strings.Compare(a.text, b.text) })
	pages := Pages{Prefix: key(prefix, keyTerms, ""), Sink: sink}
	var entry []byte
	for _, t := range sorted {
		if entry = binary.AppendUvarint(entry[:0], uint64(t.groups)); len(t.postings) <= inlinePostings {
			entry = append(entry, t.postings...)
		} else if err := sink(key(prefix, keyPostings, t.text), t.postings); err != nil {
			return err
		}
		if err := pages.Add(t.text, entry); err != nil {
			return err
		}
	}
	return pages.Flush()
}

func writeFacets(facets map[string]*roaring.Bitmap, prefix []byte, sink Sink) error {
	for _, facet := range slices.Sorted(maps.Keys(facets)) {
		facets[facet].RunOptimize()
		data, err := facets[facet].ToBytes()
		if err == nil {
			err = sink(facetKey(prefix, facet), data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type namedGroup struct {
	name        string
	first, rows int
}

func writeGroups(groups []namedGroup, rows, prefix []byte, sink Sink) error {
	slices.SortFunc(groups, func(a, b namedGroup) int { return cmp.Compare(a.name, b.name) })
	pages := Pages{Prefix: key(prefix, keyGroups, ""), Sink: sink}
	var entry []byte
	for _, g := range groups {
		entry = binary.AppendUvarint(binary.AppendUvarint(entry[:0], uint64(g.first)), uint64(g.rows))
		var all Tallies
		for n := g.first; g.rows > 4*rowsPerChunk && n < g.first+g.rows; n++ {
			all.add(nil, decodeRow(rows[n*rowSize:]))
		}
		for _, t := range all.List {
			entry = binary.AppendUvarint(binary.AppendUvarint(t.Latest.append(entry), uint64(t.Runs)), uint64(t.Failures))
		}
		if err := pages.Add(g.name, entry); err != nil {
			return err
		}
	}
	return pages.Flush()
}

func writeRows(rows, prefix []byte, sink Sink) error {
	n := 0
	for chunk := range slices.Chunk(rows, rowsPerChunk*rowSize) {
		if err := sink(chunkKey(prefix, n), chunk); err != nil {
			return err
		}
		n++
	}
	return nil
}
