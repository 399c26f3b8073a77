package memory

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"shellmem/internal/markdown"
	"shellmem/internal/project"
	"shellmem/internal/textfile"
	"shellmem/memory/merge"
	"shellmem/memory/page"
	"shellmem/memory/wording"
)

// Every archive note has one writer, the host in its name. Runbook rows have a
// folder of their own, so that a hint can find them without reading the rest.
const (
	runbookFolder = "_runbook"
	globalFolder  = "_global"
	monthLayout   = "2006-01"
)

func archiveName(p project.Project) string {
	if p.ID == Global.ID {
		return globalFolder
	}
	return p.Name
}

// archiveLeaving writes what the draft gave up to the archive, or to the spool if that cannot be reached.
func (d *Draft) archiveLeaving() error {
	name, host := archiveName(d.project), project.SafeName(d.home.Host)
	notes := map[string][]*page.Block{}
	for _, b := range d.leaving {
		month := page.Day(cmp.Or(b.Started(), b.Entry.Date, d.now))[:len(monthLayout)]
		path := filepath.Join(name, name+"-"+month+"-"+host+".md")
		if b.Entry.Kind == KindFix {
			path = filepath.Join(runbookFolder, name+"-runbook-"+host+".md")
		}
		notes[path] = append(notes[path], b)
	}
	for _, path := range slices.Sorted(maps.Keys(notes)) {
		top := d.noteTop(path)
		err := ErrUnreachable
		if d.reach() {
			err = d.addToNote(d.home.ArchiveDir, path, top, d.doc.Lang, notes[path])
		}
		if err != nil {
			if err := d.addToNote(d.spool(), path, top, d.doc.Lang, notes[path]); err != nil {
				return err
			}
		}
	}
	return d.keepLast()
}

// noteTop is the start of a new note: its properties, title and link.
func (d *Draft) noteTop(path string) []byte {
	name, host := archiveName(d.project), project.SafeName(d.home.Host)
	period := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(path), name+"-"), "-"+host+".md")
	top := fmt.Appendf(nil, "---\nproject: %s\nhost: %s\n", strconv.Quote("[["+name+"]]"), strconv.Quote(d.home.Host))
	if period != "runbook" {
		top = fmt.Appendf(top, "month: %q\n", period)
	}
	tags := ""
	for _, tag := range d.home.Config.Archive.Tags {
		if tag = obsidianTag(tag); tag != "" {
			tags += "  - " + strconv.Quote(tag) + "\n"
		}
	}
	top = fmt.Appendf(top, "%s---\n# %s\n", wording.Wrap("tags:\n", tags, ""), markdown.Inline(d.project.Name+" · "+period+" · "+d.home.Host))
	return fmt.Appendf(top, "%s\n\n[[%s]]\n", strings.TrimSpace(page.Mark("").With(page.FieldProject, string(d.project.ID)).Comment()), name)
}

func obsidianTag(tag string) string {
	tag = strings.Trim(strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '/' || unicode.IsSpace(r) {
			return '-'
		}
		return r
	}, tag), "-/")
	if tag != "" && strings.Trim(tag, wording.Digits) == "" {
		return "_" + tag // a number alone is no tag
	}
	return tag
}

// addToNote adds the blocks that a note lacks. A new note starts with top.
func (v *visit) addToNote(root, path string, top []byte, lang page.Language, blocks []*page.Block) error {
	note, err := readSource(filepath.Join(root, path))
	if err != nil {
		return err
	}
	if _, _, found := merge.ConflictSides(note.raw); found {
		return fmt.Errorf("%s is in an unfinished Git merge", note.path)
	}
	if len(note.raw) > 0 {
		top = note.raw
	}
	doc := page.Parse(top, blocks[0].Entry.Owner, lang)
	doc.Archive = true
	have := map[string]bool{}
	for _, b := range doc.Of() {
		have[essence(b)] = true
	}
	for _, b := range blocks {
		if b.Form == page.FormSession || !have[essence(b)] {
			if old := doc.ByID[b.Entry.ID]; old != nil && old.Ours() && old.Form == page.FormRow {
				doc.Remove(old)
			}
			doc.Adopt(b)
		}
	}
	if data := doc.Bytes(); !bytes.Equal(data, note.raw) {
		if err := textfile.WriteIf(note.path, data, note.unchanged); err != nil {
			return err
		}
		v.saved.Changed = append(v.saved.Changed, note.path)
	}
	if root == v.spool() {
		return nil
	}
	name, _, _ := strings.Cut(path, "/")
	if name == runbookFolder {
		name, _, _ = strings.CutLast(filepath.Base(path), "-runbook-")
	}
	return errors.Join(v.markUsed(), writeProjectNote(root, name))
}

// essence is the same for an entry wherever it is filed.
func essence(b *page.Block) string {
	return page.Hash(append([]string{string(b.Entry.Kind), b.Entry.String(), page.Day(b.Entry.Date)}, b.Entry.More...)...)
}

// writeProjectNote makes the note that a project's others link to. It is
// written once and is the same on every machine, so it cannot conflict.
func writeProjectNote(root, name string) error {
	path := filepath.Join(root, name, name+".md")
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	return textfile.Write(path, projectNote(name))
}

func projectNote(name string) []byte {
	return fmt.Appendf(nil, "# %s\n\nThis project's archived sessions, tasks and notes link here: see the backlinks. The rest of this note is yours.\n", markdown.Inline(name))
}
