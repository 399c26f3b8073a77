package page

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"shellmem/internal/session"
	"shellmem/memory/wording"
)

// A key stands for an entry in a ledger, without its text. Its first letter says what it is of.
const (
	KeyStated  = "e" // an entry that someone stated
	KeyVersion = "v" // one wording of an entry
	KeyDerived = "d" // a fix, host or project that any later session could derive again
	KeySession = "s"
	KeyFact    = "f" // then its session's id
)

// Key stands for the block's entry, however it is worded.
func (b *Block) Key() string {
	switch e := b.Entry; {
	case !e.Derived:
		return KeyStated + e.ID
	case e.Kind == KindSession:
		return KeySession + e.ID
	}
	return KeyDerived + b.Entry.ID
}

// Keys is [Block.Key], then those of a session's facts or of a wording that is not ours. Structure has none.
func (b *Block) Keys() []string {
	if b.Entry.ID == "" || b.Known || b.keyed != nil {
		return b.keyed
	}
	keys := append(make([]string, 0, max(2, len(b.Lines))), b.Key())
	if b.Form == FormSession {
		for line := range b.factLines() {
			if f := ParseFact(line); f.Kind != "" {
				keys = append(keys, FactKey(b.Entry.ID, f.Fact))
			}
		}
	} else if !b.Ours() {
		keys = append(keys, b.Version())
	}
	b.keyed = keys
	return keys
}

// Keys returns those of every block as the document is now, whatever becomes of
// it. They are worked out only when they are asked for.
func (d *Document) Keys() iter.Seq[string] {
	blocks, former := slices.Clone(d.Blocks), map[*Block][]string{}
	d.formerKeys = append(d.formerKeys, former)
	return func(yield func(string) bool) {
		for _, b := range blocks {
			keys, changed := former[b]
			if !changed {
				keys = b.Keys()
			}
			for _, key := range keys {
				if !yield(key) {
					return
				}
			}
		}
	}
}

// Version changes whenever what the block says changes.
func (b *Block) Version() string {
	if b.sum == "" {
		parts := append(make([]string, 0, 48), string(b.Entry.Kind), b.Entry.Priority.Emoji())
		for _, line := range b.Lines {
			parts = slices.AppendSeq(parts, strings.FieldsSeq(line))
		}
		b.sum = KeyVersion + Hash(parts...)
	}
	return b.sum
}

// Fingerprint is the same for documents whose sections have the same lines, in any order.
func (d *Document) Fingerprint() string {
	var sum uint64
	var block xxhash.Digest
	for _, b := range d.Blocks {
		if b.Form == FormOwner || b.Form == FormBlank {
			continue
		}
		block.Reset()
		_, _ = block.WriteString(string(b.Section) + b.Priority.Emoji()) // a hash takes all that it is given
		for _, line := range b.Lines {
			_, _ = block.WriteString(Chomp(line))
		}
		sum += block.Sum64()
	}
	return fmt.Sprintf("%012x", sum>>16)
}

// FactKey stays the same while a session that is still open adds to a fact's detail.
func FactKey(entryID string, f session.Fact) string {
	var words [32]string
	return KeyFact + entryID + Hash(slices.AppendSeq(append(words[:0], string(f.Kind)), strings.FieldsSeq(cmp.Or(f.Command, f.Detail)))...)
}

// IDLength is that of a [Hash].
const IDLength = 8

// Hash makes ids and checksums, from which no text can be read back.
func Hash(parts ...string) string {
	var buffer [256]byte
	data := buffer[:0]
	for _, part := range parts {
		data = append(append(data, part...), 0)
	}
	sum := sha256.Sum256(data)
	return string(hex.AppendEncode(buffer[:0], sum[:IDLength/2]))
}

// IsID reports whether text could be a [Hash].
func IsID(text string) bool {
	return len(text) == IDLength && strings.Trim(text, wording.Digits+"abcdef") == ""
}
