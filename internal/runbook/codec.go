package runbook

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"

	"shellmem/internal/digest"
	"shellmem/memory"
	"shellmem/summarize"
	"shellmem/summarize/remedy"
	"shellmem/summarize/tool"
)

// A key is what is compared before an entry is read.
type key struct {
	signature uint64 // zero if a person wrote the entry
	problem   uint64 // a hash of its text
	bare      uint64 // the signature of its error without the command
	sketch    uint64 // see [sketchOf]
	words     []byte // two bytes of hash for each word of its problem
	id, where uint32 // hashes
	age       uint32 // lower for a later date and, within a day, for a hot file
	at, end   uint32 // in the segment's text
}

const keyPrefix = 4*8 + 4*4 + 1

func newKey(signature uint64, problem string) key {
	k := key{signature: signature, problem: xxhash.Sum64String(problem)}
	words := problemWords(problem)
	if signature != 0 {
		line := remedy.ReadProblem(problem).Line
		k.bare = signatureNumber(summarize.DiagnoseText(line).Signature)
		// The command may have crowded out some words of the error.
		words = append(words, problemWords(line)...)
		slices.Sort(words)
	}
	words = slices.Compact(words)
	for _, word := range words {
		k.words = binary.LittleEndian.AppendUint16(k.words, wordHash(word))
	}
	k.sketch = sketchOf(words)
	return k
}

// sketchOf has a bit for each word, which rules most keys out at a glance.
func sketchOf(words []string) (sketch uint64) {
	for _, word := range words {
		sketch |= 1 << (wordHash(word) % 64)
	}
	return sketch
}

// signatureNumber is zero for what is no signature.
func signatureNumber(signature string) uint64 {
	n, err := strconv.ParseUint(signature, 16, 64)
	if err != nil {
		return 0
	}
	return n
}

// A segment holds the entries of one Markdown file. A look-up goes through all
// the keys, and reads of the text only the entries that match.
type segment struct {
	path, project string
	keys, text    []byte
	written       bool // a person wrote some of them
}

func (s *segment) fields(c *digest.Codec) {
	digest.Text(c, &s.project)
	digest.Flag(c, &s.written)
	digest.Bytes(c, &s.keys)
	digest.Bytes(c, &s.text)
}

func decodeSegment(path string, data []byte) segment {
	s := segment{path: path}
	if data != nil {
		digest.Peek(data, &s, (*segment).fields)
	}
	return s
}

// encodeSegment takes what is slow to work out from the file's old segment, where it can.
func encodeSegment(rows []memory.Entry, old segment) []byte {
	known := map[[2]uint64]key{}
	for k := range old.eachKey() {
		known[[2]uint64{k.signature, k.problem}] = *k
	}
	var s segment
	for _, row := range rows {
		e := Entry{
			ID: row.ID, Problem: row.Text, Solution: row.Solution, Session: row.Session, Failure: row.Record,
			Signature: row.Signature, Where: row.Where, Archived: row.Archived,
		}
		if !row.Date.IsZero() {
			e.Date = row.Date.Format(time.DateOnly)
		}
		signature := signatureNumber(row.Signature)
		var was *Entry
		k, ok := known[[2]uint64{signature, xxhash.Sum64String(row.Text)}]
		if ok {
			was = old.entry(k.at, k.end)
		} else {
			k = newKey(signature, row.Text)
		}
		if ok && was.Solution == e.Solution {
			e.Destructive, e.pattern = was.Destructive, was.pattern
		} else {
			e.Destructive, e.pattern = tool.Destructive(e.Solution), remedy.Generalize(e.Solution, e.ownValues(), nil)
		}
		s.project, s.text = row.Project, digest.Append(s.text, &e, (*Entry).fields)
		k.id, k.where, k.age, k.end = shortHash(e.ID), shortHash(e.Where), ageOf(&row), uint32(len(s.text))
		s.keys, s.written = k.appendTo(s.keys), s.written || signature == 0
	}
	return digest.Append(nil, &s, (*segment).fields)
}

func shortHash(text string) uint32 { return uint32(xxhash.Sum64String(text)) }

const ageBits = 24

func ageOf(row *memory.Entry) uint32 {
	year, month, day := row.Date.Date()
	age := 1<<ageBits - 2 - uint32(year<<10|int(month)<<6|day<<1)
	if row.Archived {
		age++
	}
	return age
}

func (k *key) appendTo(keys []byte) []byte {
	for _, n := range [...]uint64{k.signature, k.problem, k.bare, k.sketch} {
		keys = binary.LittleEndian.AppendUint64(keys, n)
	}
	for _, n := range [...]uint32{k.id, k.where, k.age, k.end} {
		keys = binary.LittleEndian.AppendUint32(keys, n)
	}
	return append(append(keys, byte(len(k.words)/2)), k.words...)
}

// eachKey yields one value, which it changes each time.
func (s *segment) eachKey() iter.Seq[*key] {
	return func(yield func(*key) bool) {
		var k key
		order := binary.LittleEndian
		for rest := s.keys; len(rest) >= keyPrefix; {
			end := keyPrefix + 2*int(rest[keyPrefix-1])
			k.signature, k.problem, k.bare, k.sketch = order.Uint64(rest), order.Uint64(rest[8:]), order.Uint64(rest[16:]), order.Uint64(rest[24:])
			k.id, k.where, k.age = order.Uint32(rest[32:]), order.Uint32(rest[36:]), order.Uint32(rest[40:])
			k.at, k.end, k.words = k.end, order.Uint32(rest[44:]), rest[keyPrefix:end]
			if rest = rest[end:]; !yield(&k) {
				return
			}
		}
	}
}

func (e *Entry) fields(c *digest.Codec) {
	digest.Text(c, &e.ID, &e.Problem, &e.Solution, &e.Date, &e.Signature, &e.Where, &e.pattern)
	digest.Text(c, &e.Session, &e.Failure)
	digest.Flag(c, &e.Archived)
	digest.Flag(c, &e.Destructive)
}

func (s *segment) entry(at, end uint32) *Entry {
	e := &Entry{Project: s.project, File: s.path}
	digest.Decode(s.text[at:end], e, (*Entry).fields)
	e.Source = cmp.Or(string(e.Session), e.File)
	return e
}
