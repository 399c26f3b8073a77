// Package page is the Markdown format of hot files and archive notes.
//
// [Parse] never fails, and cuts a file into blocks that add up to its exact
// bytes, so a change to a [Document] touches only the lines that it means to.
// Nothing here reads or writes a file.
package page

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/text/encoding/unicode"

	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/textfile"
	"shellmem/memory/wording"
)

// Form is the shape of a block in Markdown.
type Form int

// The forms.
const (
	FormBlank Form = iota
	FormFront      // YAML properties
	FormOwner      // the mark that names the file's project
	FormHeading
	FormTableHead // with its rule
	FormRow
	FormItem    // with the lines under it
	FormSession // a heading, a line about the session, and its facts
	FormText    // a line, or a whole code block or comment
)

// Place is where a block stands.
type Place struct {
	heading  *Block
	Section  Kind // empty outside the sections that we know
	Priority Priority
	columns  []Column
}

// Block is a run of lines that is added, replaced or removed as one.
type Block struct {
	Lines []string // each with the line end that it came with
	Form  Form
	Place      // of a heading, the place that it opens
	Level int  // of a heading
	Known bool // a heading that names a section or a priority

	Entry   *Entry // structure has at most an ID
	Mark    Mark
	Project session.ProjectID // that a line under "Active projects" is about
	edited  bool              // derived, and since changed by hand
	Twin    *Block

	// Worked out on first need.
	sum    string
	parsed []Fact
	said   string
	keyed  []string
}

// Document is a Markdown file, cut into blocks that add up to its exact bytes.
type Document struct {
	Blocks  []*Block
	ByID    map[string]*Block
	repeats map[string]string // by id, the one given to the latest line that says the same
	tasks   *taskIndex        // built on first need
	Owner   project.Project
	Lang    Language
	eol     string
	bom     string
	size    int  // as it was read
	Archive bool // sessions and notes run oldest first

	formerKeys []map[*Block][]string // for each call of [Document.Keys], those of the blocks changed since
}

const bomUTF8, bomLittle, bomBig = "\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"

// Decode returns a file's text as UTF-8, and the byte order mark that it had. The text may share raw's memory.
func Decode(raw []byte) (text, bom string) {
	for _, bom := range []string{bomLittle, bomBig} {
		if bytes.HasPrefix(raw, []byte(bom)) {
			data, _ := io.ReadAll(textfile.NewReader(bytes.NewReader(raw))) // what is not UTF-16 becomes U+FFFD
			return string(data), bom
		}
	}
	// Nothing writes to a file's bytes once they are read, and a copy of every file is dear.
	text = unsafe.String(unsafe.SliceData(raw), len(raw))
	if text, ok := strings.CutPrefix(text, bomUTF8); ok {
		return text, bomUTF8
	}
	return text, ""
}

// encode takes UTF-8 that has no byte order mark.
func encode(text []byte, bom string) []byte {
	if bom != bomLittle && bom != bomBig {
		return slices.Insert(text, 0, []byte(bom)...)
	}
	data, _ := unicode.UTF16(bom == bomLittle, unicode.UseBOM).NewEncoder().Bytes(text)
	return data
}

// Bytes is the file: exactly as it was read, but for the blocks that were changed.
func (d *Document) Bytes() []byte {
	text := make([]byte, 0, d.size+1024)
	open := false // the file's last line had no end, and now something follows it
	for _, b := range d.Blocks {
		for _, line := range b.Lines {
			if open {
				text = append(text, d.eol...)
			}
			text, open = append(text, line...), Chomp(line) == line
		}
	}
	return encode(text, d.bom)
}

// LineCount counts blank lines too.
func (d *Document) LineCount() int {
	n := 0
	for _, b := range d.Blocks {
		n += len(b.Lines)
	}
	return n
}

// Of returns the blocks that hold entries of the given kinds, or of any kind.
func (d *Document) Of(kinds ...Kind) []*Block {
	var found []*Block
	for _, b := range d.Blocks {
		if b.Entry.Kind != "" && (len(kinds) == 0 || slices.Contains(kinds, b.Entry.Kind)) {
			found = append(found, b)
		}
	}
	return found
}

// First returns the first block of a form, or nil.
func (d *Document) First(f Form) *Block {
	if i := slices.IndexFunc(d.Blocks, func(b *Block) bool { return b.Form == f }); i >= 0 {
		return d.Blocks[i]
	}
	return nil
}

// OwnerMark is what the file says about its project.
func (d *Document) OwnerMark() Mark {
	if b := d.First(FormOwner); b != nil {
		return b.Mark
	}
	return ""
}

// SetOwnerMark replaces the file's mark, or adds one under its title. An empty one takes its line with it.
func (d *Document) SetOwnerMark(m Mark) {
	line := strings.TrimSpace(m.Comment())
	if b := d.First(FormOwner); b != nil && m == "" {
		d.Remove(b)
		return
	} else if b != nil {
		d.Rewrite(b, line)
		return
	}
	at := slices.IndexFunc(d.Blocks, func(b *Block) bool { return b.Form != FormFront && b.Level != 1 })
	if at < 0 {
		at = len(d.Blocks)
	}
	d.Put(at, FormOwner, Place{}, line)
}

// Put inserts a new block before the one at the given index.
func (d *Document) Put(at int, f Form, where Place, lines ...string) *Block {
	b := &Block{Form: f, Place: where, Entry: &nothing}
	d.Blocks = slices.Insert(d.Blocks, at, b)
	d.Rewrite(b, lines...)
	return b
}

// Rewrite gives a block new lines. Those that it had keep their line ends.
func (d *Document) Rewrite(b *Block, lines ...string) {
	d.unregister(b)
	ended := make([]string, len(lines))
	for i, line := range lines {
		if ended[i] = Chomp(line) + d.eol; i < len(b.Lines) && Chomp(b.Lines[i]) == Chomp(line) {
			ended[i] = b.Lines[i]
		}
	}
	b.Lines = ended
	d.read(b)
}

// RewriteFirst changes a block's own line and leaves those under it.
func (d *Document) RewriteFirst(b *Block, line string) {
	d.Rewrite(b, append([]string{line}, b.Lines[1:]...)...)
}

// Remove takes blocks out, and leaves them without lines.
func (d *Document) Remove(gone ...*Block) {
	for _, b := range gone {
		d.unregister(b)
		b.Lines = nil
	}
	d.Blocks = slices.DeleteFunc(d.Blocks, func(b *Block) bool { return b.Lines == nil })
}

func (d *Document) unregister(b *Block) {
	d.tasks = nil
	for _, former := range d.formerKeys {
		if _, changed := former[b]; !changed {
			former[b] = b.Keys()
		}
	}
	if d.ByID[b.Entry.ID] == b {
		delete(d.ByID, b.Entry.ID)
		d.repeats = nil
	}
}

// Gist is [wording.Gist] of the block's entry.
func (b *Block) Gist() string {
	if b.said == "" {
		b.said = wording.Gist(b.Entry.String())
	}
	return b.said
}

// Ours reports whether the block is derived and nobody has touched it since.
func (b *Block) Ours() bool { return b.Entry.Derived && !b.edited }

// Chomp takes off the line end, of whatever kind.
func Chomp(line string) string {
	for line != "" && (line[len(line)-1] == '\n' || line[len(line)-1] == '\r') {
		line = line[:len(line)-1]
	}
	return line
}

// IsBlank reports whether a line has only white space.
func IsBlank(line string) bool { return strings.TrimSpace(line) == "" }

// OwnerID is the project that the file's mark names, if any.
func (d *Document) OwnerID() session.ProjectID {
	return session.ProjectID(d.OwnerMark().Get(FieldProject))
}
