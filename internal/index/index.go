// Package index is an inverted index with BM25 ranking, kept in any sorted
// key-value store as immutable segments.
//
// Documents with the same head, such as the runs of one command, form a group
// whose head is indexed once. Each has a row, the rows of a group are
// adjacent, and the latest come first. Postings carry term frequency and
// length, so ranking reads nothing but the lists of the terms asked for.
package index

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Doc is what is indexed of a record or a passage.
type Doc struct {
	Ref     uint32 // how the caller finds it again
	Time    time.Time
	Head    string
	Prose   bool // Head is sentences, and never grouped
	Body    string
	Project string
	Failed  bool
	Facets  []string // exact values to filter by
}

// A field has its own average length.
type field uint8

const (
	fieldHead field = iota
	fieldBody
	fieldProse
	fields
)

// Info describes a segment. It is kept by whoever lists the segments.
type Info struct {
	Rows   int           `json:"rows"`
	Groups int           `json:"groups"`
	First  int64         `json:"first"` // Unix seconds
	Last   int64         `json:"last"`
	Texts  [fields]int64 `json:"texts"`
	Words  [fields]int64 `json:"words"`
}

// The keys of a segment, after its prefix.
const (
	keyTerms    = 'd' // pages: term (see termName) → count, and postings if they are short
	keyFacet    = 'f' // facet → bitmap of rows
	keyGroups   = 'g' // pages: hash of a head → first row, rows, and tallies if they are many
	keyPostings = 'p' // term → long postings
	keyRows     = 'r' // number → rowsPerChunk rows
)

const (
	inlinePostings = 512
	rowsPerChunk   = 128
	rowSize        = 16
	maxFacet       = 512
)

func key(prefix []byte, kind byte, rest string) []byte {
	return append(append(append(make([]byte, 0, len(prefix)+1+len(rest)), prefix...), kind), rest...)
}

// termName is how a term is spelled in the keys. One that only ever occurs as a
// compound ends in its [words.Token.Lead], a byte that sorts before any letter.
func termName(term string, lead int) string {
	if lead == 0 || lead >= ' ' {
		return term
	}
	return term + string(rune(lead))
}

func splitTermName(name []byte) (term []byte, lead int) {
	if last := len(name) - 1; last > 0 && name[last] < ' ' {
		return name[:last], int(name[last])
	}
	return name, 0
}

func facetKey(prefix []byte, facet string) []byte {
	return key(prefix, keyFacet, facet[:min(len(facet), maxFacet)])
}

func chunkKey(prefix []byte, chunk int) []byte {
	return binary.BigEndian.AppendUint32(key(prefix, keyRows, ""), uint32(chunk))
}

func groupName(head string) string {
	return string(binary.BigEndian.AppendUint64(nil, xxhash.Sum64String(head)))
}

// Row is what the index knows of one document.
type Row struct {
	Ref     uint32
	Time    uint32 // Unix seconds
	Head    uint32 // a hash
	Project uint32 // see [ProjectHash]
	Failed  bool
}

// ProjectHash is the form that a project takes in a [Row].
func ProjectHash(project string) uint32 { return uint32(xxhash.Sum64String(project)) &^ 1 }

func seconds(t time.Time) uint32 { return uint32(min(max(t.Unix(), 0), math.MaxUint32)) }

func (r Row) append(buf []byte) []byte {
	if r.Failed {
		r.Project |= 1
	}
	for _, n := range [...]uint32{r.Ref, r.Time, r.Head, r.Project} {
		buf = binary.LittleEndian.AppendUint32(buf, n)
	}
	return buf
}

func decodeRow(b []byte) Row {
	le := binary.LittleEndian
	last := le.Uint32(b[12:])
	return Row{Ref: le.Uint32(b), Time: le.Uint32(b[4:]), Head: le.Uint32(b[8:]), Project: last &^ 1, Failed: last&1 != 0}
}
