package runbook

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"slices"

	"shellmem/internal/home"
	"shellmem/internal/project"
	"shellmem/internal/textfile"
	"shellmem/memory"
)

// The index spares a hint from parsing Markdown. Its file is
//
//	magic, length of the head, checksum of the head
//	head: for each Markdown file, its path, project, size, time, keys and length of text
//	text: the entries, file after file
//
// A look-up reads the head, and of the text only the entries that match.
// Keys hold signatures and stems, so a change in how those are made needs a new magic.
const (
	indexMagic  = "shellmem runbook index 3\n"
	indexPrefix = len(indexMagic) + 8
)

// worthKeeping is how many bytes of changed Markdown make a look-up rewrite the
// index. Less is quicker to parse again until the next save.
const worthKeeping = 48 << 10

type index struct {
	file     *os.File // nil if there is none
	segments []segment
}

// A segment holds the entries of one Markdown file.
type segment struct {
	path, project  string
	size, modified int64
	keys           []byte
	text           []byte // if it was just parsed
	at, length     int64  // of its text in the index file otherwise
}

func indexFile(h *home.Home) string { return h.Data("runbook/index") }

// Refresh brings the index up to date, so that the next hint need not.
func Refresh(h *home.Home) error {
	x, err := openIndex(h, true)
	if err == nil {
		x.close()
	}
	return err
}

// openIndex returns the entries as the Markdown has them now.
func openIndex(h *home.Home, keep bool) (*index, error) {
	book := memory.Open(h, nil) // runbook rows are read by path, which needs no registry
	paths, err := book.FixFiles()
	if err != nil {
		return nil, err
	}
	x := &index{segments: make([]segment, 0, len(paths))}
	stored := x.read(indexFile(h))
	var parsed int64
	reused := 0
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		s, ok := stored[path]
		if ok && s.size == info.Size() && s.modified == info.ModTime().UnixNano() {
			reused++
		} else {
			rows, err := book.ReadFixes(path)
			if err != nil {
				continue // one unreadable file must not hide the others; doctor reports it
			}
			s = segment{path: path, size: info.Size(), modified: info.ModTime().UnixNano()}
			s.fill(rows, stored[path])
			parsed += s.size
		}
		x.segments = append(x.segments, s)
	}
	if changed := reused < len(stored) || reused < len(x.segments); keep && changed {
		if err := x.write(indexFile(h)); err != nil {
			x.close()
			return nil, err
		}
	} else if parsed > worthKeeping {
		_ = x.write(indexFile(h)) // the look-up can go on without it
	}
	return x, nil
}

func (x *index) close() {
	if x.file != nil {
		x.file.Close()
	}
}

func (x *index) textOf(s *segment, at, end int64) ([]byte, error) {
	if s.text != nil || at == end {
		return s.text[at:end], nil
	}
	text := make([]byte, end-at)
	_, err := x.file.ReadAt(text, s.at+at)
	return text, err
}

// selected reads the entries whose keys pass: those of a project and of the
// global memory, or with nil of every project.
func (x *index) selected(only *project.Project, pass func(key) bool) []*Entry {
	var entries []*Entry
	var keys []key
	for i := range x.segments {
		s := &x.segments[i]
		if !within(only, s.project) {
			continue
		}
		keys = keys[:0]
		for k := range s.eachKey() {
			if pass(k) {
				keys = append(keys, k)
			}
		}
		if len(keys) == 0 {
			continue
		}
		from := keys[0].at
		data, err := x.textOf(s, from, keys[len(keys)-1].end)
		if err != nil {
			continue
		}
		for _, k := range keys {
			if e, ok := decodeEntry(data[k.at-from:k.end-from], s); ok {
				entries = append(entries, e)
			}
		}
	}
	return entries
}

// read returns the segments of the file by path. A missing or damaged file has none.
func (x *index) read(path string) map[string]segment {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	x.file = file
	var prefix [indexPrefix]byte
	info, statErr := file.Stat()
	if _, err := io.ReadFull(file, prefix[:]); errors.Join(err, statErr) != nil || string(prefix[:len(indexMagic)]) != indexMagic {
		return nil
	}
	head := make([]byte, min(int64(binary.LittleEndian.Uint32(prefix[len(indexMagic):])), info.Size()))
	if _, err := io.ReadFull(file, head); err != nil || crc32.ChecksumIEEE(head) != binary.LittleEndian.Uint32(prefix[len(indexMagic)+4:]) {
		return nil
	}
	number := func() int64 {
		n, width := binary.Varint(head)
		head = head[width:]
		return n
	}
	field := func() []byte {
		n := number()
		defer func() { head = head[n:] }()
		return head[:n]
	}
	segments := map[string]segment{}
	at := int64(indexPrefix + len(head))
	for len(head) > 0 {
		s := segment{path: string(field()), project: string(field()), keys: field(), size: number(), modified: number(), length: number(), at: at}
		segments[s.path], at = s, at+s.length
	}
	if at != info.Size() {
		return nil
	}
	return segments
}

func (x *index) write(path string) error {
	var head []byte
	texts := make([][]byte, len(x.segments))
	for i := range x.segments {
		s := &x.segments[i]
		head = append(binary.AppendVarint(head, int64(len(s.path))), s.path...)
		head = append(binary.AppendVarint(head, int64(len(s.project))), s.project...)
		head = append(binary.AppendVarint(head, int64(len(s.keys))), s.keys...)
		for _, n := range [...]int64{s.size, s.modified, s.length} {
			head = binary.AppendVarint(head, n)
		}
		part, err := x.textOf(s, 0, s.length)
		if err != nil {
			return err
		}
		texts[i] = part
	}
	prefix := binary.LittleEndian.AppendUint32([]byte(indexMagic), uint32(len(head)))
	prefix = binary.LittleEndian.AppendUint32(prefix, crc32.ChecksumIEEE(head))
	return textfile.Write(path, slices.Concat(append([][]byte{prefix, head}, texts...)...))
}
