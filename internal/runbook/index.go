package runbook

import (
	"errors"
	"iter"
	"os"
	"slices"

	"shellmem/internal/digest"
	"shellmem/internal/home"
	"shellmem/internal/project"
	"shellmem/memory"
)

// indexVersion must change with the codec, and with how signatures, stems,
// placeholders and the label "destructive" are worked out: the index holds them all.
const indexVersion = "runbook 13"

// The index spares a hint from parsing Markdown. It is a digest with a segment
// for each file that can hold runbook rows.
type index struct {
	file     *digest.File
	segments []segment
}

func indexFile(h *home.Home) string { return h.Data("runbook/index") }

// Refresh brings the index up to date, so that the next hint need not.
func Refresh(h *home.Home) error {
	x := openIndex(h)
	defer x.close()
	return x.save()
}

// Watch has the home's watcher check the index now, so that the first look-up need not.
func Watch(h *home.Home) { digest.Open(indexFile(h), indexVersion, h.Watcher).Close() }

// openIndex returns the entries as the Markdown has them now.
func openIndex(h *home.Home) *index {
	book := memory.Open(h, nil) // runbook rows are read by path, which needs no registry
	paths := book.FixFiles()
	x := &index{file: digest.Open(indexFile(h), indexVersion, h.Watcher), segments: make([]segment, 0, len(paths))}
	for i, path := range paths {
		data, err := x.file.Get(path, paths[i:i+1], func(outdated []byte) ([]byte, error) {
			rows, err := book.ReadFixes(path)
			return encodeSegment(rows, decodeSegment(path, outdated)), err
		})
		// One unreadable file must not hide the others; doctor reports it.
		if err == nil {
			x.segments = append(x.segments, decodeSegment(path, data))
		}
	}
	return x
}

func (x *index) save() error {
	if err := x.file.Save(); !errors.Is(err, digest.ErrOvertaken) {
		return err
	}
	return nil // the next look-up reads the file that changed
}

func (x *index) close() { x.file.Close() }

// purgeIndex leaves nothing in the index that has left the Markdown.
func purgeIndex(h *home.Home) error {
	x := openIndex(h)
	defer x.close()
	err := digest.RemoveLeftovers(indexFile(h))
	if x.file.Save() != nil {
		err = errors.Join(err, os.RemoveAll(indexFile(h)))
	}
	return err
}

// keys yields those of a project and of the global memory, or with nil of every project.
func (x *index) keys(only *project.Project) iter.Seq2[*segment, *key] {
	return func(yield func(*segment, *key) bool) {
		for i := range x.segments {
			if s := &x.segments[i]; within(only, s.project) {
				for k := range s.eachKey() {
					if !yield(s, k) {
						return
					}
				}
			}
		}
	}
}

// part is the index with only some of its segments.
func (x *index) part(wanted func(*segment) bool) *index {
	part := new(index)
	for i := range x.segments {
		if wanted(&x.segments[i]) {
			part.segments = append(part.segments, x.segments[i])
		}
	}
	return part
}

// foremost returns as many entries as the query wants, of those whose keys pass and
// that are then kept: those of its very error first, then those of its account, then
// the latest. A common error has a thousand rows, so only those that come up are read.
func (x *index) foremost(q *query, pass func(*key) bool, keep func(*Entry) bool) (entries []*Entry) {
	type row struct {
		*segment
		identity uint64
		at, end  uint32
	}
	var rows []row
	var order []uint64 // a rank, above a place in rows
	signature, where := signatureNumber(q.Signature), shortHash(q.Where)
	for s, k := range x.keys(q.only) {
		if !pass(k) {
			continue
		}
		rank := k.age
		if k.where != where {
			rank |= 1 << ageBits
		}
		if k.signature != signature {
			rank |= 2 << ageBits
		}
		rows, order = append(rows, row{s, k.signature + uint64(k.id), k.at, k.end}), append(order, uint64(rank)<<32|uint64(len(rows)))
	}
	slices.Sort(order)
	// Two projects, or a hot file and the archive, may hold one entry.
	taken := map[uint64]bool{}
	for i := 0; i < len(order) && len(entries) < q.most; i++ {
		if r := rows[uint32(order[i])]; !taken[r.identity] {
			if e := r.entry(r.at, r.end); keep(e) {
				entries, taken[r.identity] = append(entries, e), true
			}
		}
	}
	return entries
}
