package runbook

import (
	"errors"
	"os"

	"shellmem/internal/digest"
	"shellmem/internal/home"
	"shellmem/internal/project"
	"shellmem/memory"
)

// indexVersion must change with the codec, and with how signatures, stems,
// placeholders and the label "destructive" are worked out: the index holds them all.
const indexVersion = "runbook 9"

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

// openIndex returns the entries as the Markdown has them now.
func openIndex(h *home.Home) *index {
	book := memory.Open(h, nil) // runbook rows are read by path, which needs no registry
	paths := book.FixFiles()
	x := &index{file: digest.Open(indexFile(h), indexVersion), segments: make([]segment, 0, len(paths))}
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

// selected reads the entries whose keys pass: those of a project and of the
// global memory, or with nil of every project.
func (x *index) selected(only *project.Project, pass func(key) bool) []*Entry {
	var entries []*Entry
	for i := range x.segments {
		s := &x.segments[i]
		if !within(only, s.project) {
			continue
		}
		for k := range s.eachKey() {
			if pass(k) {
				entries = append(entries, s.entry(k))
			}
		}
	}
	return entries
}
