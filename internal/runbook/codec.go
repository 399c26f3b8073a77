package runbook

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"shellmem/internal/session"
	"shellmem/memory"
	"shellmem/summarize"
)

// A key is what is compared before an entry is read.
type key struct {
	signature uint64 // zero if a person wrote the entry
	problem   uint64 // a hash of its text
	bare      uint64 // the signature of its error without the command
	words     []byte // two bytes of hash for each word of its problem
	at, end   int64  // in the segment's text
}

const keyPrefix = 3*8 + 4 + 1

func newKey(signature uint64, problem string) key {
	k := key{signature: signature, problem: xxhash.Sum64String(problem)}
	words := problemWords(problem)
	if signature != 0 {
		_, line, _ := strings.Cut(problem, ": ")
		k.bare = signatureNumber(summarize.DiagnoseText(line).Signature)
		// The command may have crowded out some words of the error.
		words = append(words, problemWords(line)...)
		slices.Sort(words)
	}
	for _, word := range slices.Compact(words) {
		k.words = binary.LittleEndian.AppendUint16(k.words, wordHash(word))
	}
	return k
}

// signatureNumber is zero for what is no signature.
func signatureNumber(signature string) uint64 {
	n, err := strconv.ParseUint(signature, 16, 64)
	if err != nil {
		return 0
	}
	return n
}

// fill adds the rows of a file. Keys are slow to work out, so those of its old version are used again.
func (s *segment) fill(rows []memory.Entry, old segment) {
	known := map[[2]uint64]key{}
	for k := range old.eachKey() {
		known[[2]uint64{k.signature, k.problem}] = k
	}
	for _, row := range rows {
		s.project, s.text = row.Project, appendEntry(s.text, &row)
		signature := signatureNumber(row.Signature)
		k, ok := known[[2]uint64{signature, xxhash.Sum64String(row.Text)}]
		if !ok {
			k = newKey(signature, row.Text)
		}
		for _, n := range [...]uint64{k.signature, k.problem, k.bare} {
			s.keys = binary.LittleEndian.AppendUint64(s.keys, n)
		}
		s.keys = binary.LittleEndian.AppendUint32(s.keys, uint32(len(s.text)))
		s.keys = append(append(s.keys, byte(len(k.words)/2)), k.words...)
	}
	s.length = int64(len(s.text))
}

func (s *segment) eachKey() iter.Seq[key] {
	return func(yield func(key) bool) {
		var k key
		order := binary.LittleEndian
		for rest := s.keys; len(rest) >= keyPrefix; {
			end := keyPrefix + 2*int(rest[keyPrefix-1])
			k = key{order.Uint64(rest), order.Uint64(rest[8:]), order.Uint64(rest[16:]), rest[keyPrefix:end], k.end, int64(order.Uint32(rest[24:]))}
			if rest = rest[end:]; !yield(k) {
				return
			}
		}
	}
}

// appendEntry adds a row to the text of the index: its counted fields, whether
// it is archived, and a checksum. A common error has hundreds of entries, which
// JSON is too slow for.
func appendEntry(text []byte, row *memory.Entry) []byte {
	var date string
	if !row.Date.IsZero() {
		date = row.Date.Format(time.DateOnly)
	}
	start := len(text)
	for _, field := range [...]string{row.ID, row.Text, row.Solution, date, string(row.Session), string(row.Record), row.Signature, row.Where} {
		text = append(binary.AppendUvarint(text, uint64(len(field))), field...)
	}
	if row.Archived {
		text = append(text, 1)
	}
	return binary.LittleEndian.AppendUint32(text, crc32.ChecksumIEEE(text[start:]))
}

// decodeEntry reads one entry of a segment, unless it is damaged.
func decodeEntry(data []byte, s *segment) (*Entry, bool) {
	end := len(data) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, false
	}
	text, at := string(data[:end]), 0
	field := func() string {
		n, width := binary.Uvarint(data[at:])
		at += width + int(n)
		return text[at-int(n) : at]
	}
	e := &Entry{
		ID: field(), Problem: field(), Solution: field(), Date: field(), Session: session.ID(field()), Failure: session.ID(field()),
		Signature: field(), Where: field(), Project: s.project, File: s.path,
	}
	e.Source, e.Archived = cmp.Or(string(e.Session), e.File), at < end
	return e, true
}
