package memory

import (
	"bytes"
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"shellmem/internal/parallel"
	"shellmem/internal/session"
	"shellmem/internal/textfile"
	"shellmem/memory/page"
	"shellmem/memory/wording"
)

// A sieve spares [Book.Forget] from parsing the files that cannot hold what is
// to go, which are nearly all. When in doubt, it lets a file through.
type sieve struct {
	ids     map[session.ID]bool // of sessions and records
	written *needles            // the ids, as marks spell them
	stubs   [][]byte            // see [stubOf]
}

func (f *forgetter) newSieve() sieve {
	var written []string
	for id := range f.named {
		written = append(written, strings.TrimPrefix(string(page.Mark("").With(page.FieldID, string(id))), string(page.FieldID)+"="))
	}
	s := sieve{ids: f.named, written: newNeedles(written)}
	texts := slices.Clone(f.aliases.Names)
	for _, id := range f.aliases.IDs {
		texts = append(texts, string(id))
	}
	if f.Text != "" {
		texts = append(texts, f.Text)
	}
	for _, text := range texts {
		s.stubs = append(s.stubs, stubOf(text))
	}
	return s
}

// stubOf returns the longest run of ASCII letters and digits, which is written
// the same in Markdown and in a mark however the rest is escaped.
func stubOf(text string) (stub []byte) {
	for run := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return r >= utf8.RuneSelf || !wording.IsLetter(byte(r)) && !unicode.IsDigit(r) }) {
		if len(run) > len(stub) {
			stub = []byte(run)
		}
	}
	return stub
}

// sift says for each file whether it needs a closer look. So does one that cannot be read.
func (s sieve) sift(paths []string) []bool {
	suspects := make([]bool, len(paths))
	buffers := make([]bytes.Buffer, runtime.GOMAXPROCS(0))
	_ = parallel.Each(len(paths), func(worker, i int) error {
		content := &buffers[worker]
		content.Reset()
		f, err := textfile.Open(paths[i])
		if err == nil {
			_, err = content.ReadFrom(f)
			f.Close()
		}
		suspects[i] = !errors.Is(err, fs.ErrNotExist) && (err != nil || s.passes(content.Bytes()))
		return nil
	})
	return suspects
}

// passes spoils raw.
func (s sieve) passes(raw []byte) bool {
	text, bom := page.Decode(raw)
	if isUTF16 := len(bom) == 2; isUTF16 || len(s.ids) > 0 && s.written.mayBeIn(raw) && s.names(text) {
		return true
	} else if len(s.stubs) == 0 {
		return false
	}
	// Two letters outside ASCII have a lower case in it.
	for _, letter := range [...]string{"\u212a", "%E2%84%AA", "\u0130", "%C4%B0"} {
		if strings.Contains(text, letter) {
			return true
		}
	}
	return holdsAny(squeeze(raw[:0], text), s.stubs)
}

// squeeze appends text in lower case, and without what escapes it or sets it
// as code: a code span, with the spaces that pad it, may begin inside a word.
func squeeze(to []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; 'A' <= c && c <= 'Z' {
			to = append(to, c+'a'-'A')
		} else if c != '`' && c != '\\' && c != ' ' {
			to = append(to, c)
		}
	}
	return to
}

func holdsAny(text []byte, parts [][]byte) bool {
	return slices.ContainsFunc(parts, func(part []byte) bool { return bytes.Contains(text, part) })
}

// names reports whether a mark in the text has one of the ids.
func (s sieve) names(text string) bool {
	for {
		_, rest, found := strings.Cut(text, page.MarkOpen)
		if !found {
			return false
		}
		fields, _, _ := strings.Cut(rest, page.MarkClose)
		text = rest
		m := page.Mark(strings.TrimSpace(fields))
		_, ofSession := s.ids[session.ID(m.Get(page.FieldSession))]
		if _, ofRecord := s.ids[session.ID(m.Get(page.FieldRecord))]; ofSession || ofRecord {
			return true
		}
	}
}
