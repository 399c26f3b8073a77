package page

import (
	"slices"
	"strings"
	"unicode"

	"shellmem/internal/markdown"
	"shellmem/internal/project"
	"shellmem/memory/wording"
)

// Parse never fails: what it does not understand becomes text. The language is
// that of the headings, and the given one if they do not tell.
//
// If some kinds are given, only their sections are read: such a document can
// be looked at, but not changed or merged.
func Parse(raw []byte, owner project.Project, lang Language, only ...Kind) *Document {
	text, bom := Decode(raw)
	lines := splitLines(text)
	d := &Document{Owner: owner, Lang: lang, bom: bom, eol: "\n", size: len(text)}
	if len(lines) > 0 && Chomp(lines[0]) != lines[0] {
		d.eol = lines[0][len(Chomp(lines[0])):]
	}
	if slices.Contains(only, KindTimed) && strings.Contains(text, string(FieldTTL)+"=") {
		only = slices.Concat(only, StatedKinds())
	}
	d.cut(lines, only)
	d.ByID = make(map[string]*Block, len(d.Blocks)/2)
	for _, b := range d.Blocks {
		if wanted(only, b.Form, b.Section) {
			d.read(b)
		}
	}
	return d
}

// cut divides the lines into blocks, and finds the file's language.
func (d *Document) cut(lines []string, only []Kind) {
	var where outline
	var spare []Block // allocated a few at a time
	above, unread := FormBlank, 0
	for end := 0; end < len(lines); {
		at := end
		f, n := Measure(lines[at:], at == 0)
		if f == FormText && (above == FormTableHead || above == FormRow) && strings.Contains(lines[at], "|") {
			f, n = FormRow, 1
		}
		above, end = f, at+n
		if !wanted(only, f, where.here.Section) {
			// One block stands for a run that is not read, to keep the count of lines.
			if unread += n; unread > n {
				b := d.Blocks[len(d.Blocks)-1]
				if b.Lines = lines[end-unread : end : end]; f != FormBlank {
					b.Form = FormText
				}
				continue
			}
		} else {
			unread = 0
		}
		if len(spare) == 0 {
			spare = make([]Block, min(8, len(lines)-at))
		}
		b := &spare[0]
		*b, spare = Block{Form: f, Lines: lines[at:end:end], Entry: &nothing}, spare[1:]
		if d.Blocks = append(d.Blocks, b); unread == 0 {
			where.locate(b)
		} else {
			b.Place = where.here
		}
	}
	if best := slices.Max(where.votes[:]); where.votes[d.Lang] < best {
		d.Lang = Language(slices.Index(where.votes[:], best))
	}
}

// KindTimed narrows a reading to the stated entries, in a file where a mark gives one a lifetime.
const KindTimed Kind = "timed"

// nothing is the entry of a block that holds none. It is never written to.
var nothing Entry

// wanted reports whether a block is needed to find the entries of the given kinds, or of all.
func wanted(kinds []Kind, f Form, section Kind) bool {
	if kinds == nil || f == FormHeading || f == FormOwner {
		return true
	}
	return slices.ContainsFunc(kinds, func(kind Kind) bool {
		switch kind {
		case KindSession:
			return section == KindSession || f == FormSession // their heading may have been deleted
		case KindTask, KindDone:
			return section == KindTask || section == KindDone // one may be ticked, or unticked, where it stands
		}
		return kind == section || kind == KindOther
	})
}

func splitLines(text string) []string {
	if !strings.Contains(text, "\n") && strings.Contains(text, "\r") {
		return slices.DeleteFunc(strings.SplitAfter(text, "\r"), func(line string) bool { return line == "" })
	}
	return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
}

// Measure returns the form and length of the block that opens lines.
func Measure(lines []string, top bool) (Form, int) {
	f, n := measurePlain(lines, top)
	if f == FormHeading && n == 1 {
		if whole := sessionLength(lines); whole > 0 {
			return FormSession, whole
		}
	}
	return f, n
}

// measurePlain takes a session for a heading like any other.
func measurePlain(lines []string, top bool) (Form, int) {
	first, second := strings.TrimSpace(lines[0]), ""
	if len(lines) > 1 {
		second = strings.TrimSpace(lines[1])
	}
	switch {
	case first == "":
		return FormBlank, 1
	case top && first == "---" && strings.Contains(second, ":") && !strings.HasPrefix(second, "#"):
		if n := through(lines, func(line string) bool { return line == "---" }); n > 1 {
			return FormFront, n
		}
	case strings.HasPrefix(first, MarkOpen) && strings.HasSuffix(first, MarkClose):
		return FormOwner, 1
	case strings.HasPrefix(first, "<!--") && !strings.Contains(first, "-->"):
		// One left open must not swallow the file up to the end of a mark.
		if n := through(lines, func(line string) bool { return strings.Contains(line, "-->") }); !strings.Contains(lines[n-1], MarkOpen) {
			return FormText, n
		}
	case first == "%%":
		return FormText, through(lines, func(line string) bool { return line == "%%" })
	case FenceOf(first) != "":
		return FormText, through(lines, closes(FenceOf(first)))
	case headingLevel(lines[0]) > 0:
		return FormHeading, 1
	case isRule(first):
	case BulletOf(lines[0]) != "":
		return FormItem, itemLength(lines)
	case strings.Contains(first, "|") && strings.Contains(second, "|") && strings.Contains(second, "-") && strings.Trim(second, "|-: \t\u00a0") == "":
		return FormTableHead, 2
	case first[0] == '|':
		return FormRow, 1
	case len(second) > 2 && (strings.Trim(second, "=") == "" || strings.Trim(second, "-") == ""):
		return FormHeading, 2
	}
	return FormText, 1
}

// through counts the lines up to the one that ends a block, or is 1 if none does.
func through(lines []string, ends func(string) bool) int {
	return 2 + slices.IndexFunc(lines[1:], func(line string) bool { return ends(strings.TrimSpace(line)) })
}

// FenceOf returns the fence with which a line opens a code block, or nothing.
func FenceOf(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return line[:len(line)-len(info)]
}

func closes(fence string) func(string) bool {
	return func(line string) bool { return strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == "" }
}

func isRule(line string) bool {
	return len(line) > 2 && strings.ContainsAny(line[:1], "-*_") && strings.Trim(line, line[:1]+" ") == "" && strings.Count(line, line[:1]) > 2
}

func indent(line string) int {
	width := 0
	for i := 0; i < len(line) && (line[i] == ' ' || line[i] == '\t'); i++ {
		if width++; line[i] == '\t' {
			width += 3
		}
	}
	return width
}

func headingLevel(line string) int {
	if indent(line) > 3 {
		return 0
	}
	line = strings.TrimLeft(line, " ")
	title := strings.TrimLeft(line, "#")
	level := len(line) - len(title)
	// "#word" is a tag, but "##Word" can only be a heading with its space forgotten.
	if level > 6 || IsBlank(title) || level == 1 && strings.TrimLeftFunc(title, unicode.IsSpace) == title {
		return 0
	}
	return level
}

// BulletOf returns a list item's marker with the space around it, or nothing.
func BulletOf(line string) string {
	if len(line) > 2 && line[:2] == "- " && line[2] > ' ' && line[2] != "\u00a0"[0] {
		return line[:2]
	}
	rest := strings.TrimLeft(line, " \t")
	markers := []string{"-", "*", "+", "•", "–"}
	if number := strings.TrimLeft(rest, wording.Digits); number != rest {
		rest, markers = number, []string{".", ")"}
	}
	for _, marker := range markers {
		if after, ok := strings.CutPrefix(rest, marker); ok {
			if text := strings.TrimLeft(after, " \t\u00a0"); text != after {
				return line[:len(line)-len(text)]
			}
		}
	}
	return ""
}

// itemLength takes in what is indented under a list item.
func itemLength(lines []string) int {
	n, depth := 1, indent(lines[0])
	for at := 1; at < len(lines); at++ {
		if IsBlank(lines[at]) {
			continue
		} else if indent(lines[at]) < depth+2 {
			break
		}
		n = at + 1
	}
	return n
}

// outline follows the headings down a file.
type outline struct {
	open  []*Block
	here  Place
	votes [3]int // for the file's language
}

// locate tells the next block which section it is in.
func (o *outline) locate(b *Block) {
	switch b.Form {
	case FormHeading:
		b.Level = levelOf(b.Lines)
		o.open = slices.DeleteFunc(o.open, func(h *Block) bool { return h.Level >= b.Level })
		var parent *Block
		if len(o.open) > 0 {
			parent = o.open[len(o.open)-1]
		}
		for lang, yes := range b.openUnder(parent) {
			if yes {
				o.votes[lang]++
			}
		}
		o.open, o.here = append(o.open, b), b.Place
	case FormTableHead:
		o.here.columns = columnsOf(markdown.Cells(b.Lines[0]), o.here.Section)
	}
	b.Place = o.here
}

func levelOf(lines []string) int {
	if len(lines) == 1 {
		return headingLevel(lines[0])
	} else if strings.Contains(lines[1], "=") {
		return 1
	}
	return 2
}

func (b *Block) title() string { return strings.Trim(b.Lines[0], "# \u00a0\t\r\n") }

// openUnder works out the place that a heading opens.
func (b *Block) openUnder(parent *Block) (speaks [3]bool) {
	b.Place = Place{}
	// "### Tasks" under the person's own "## Release plan" is theirs.
	theirs := parent != nil && parent.Level > 1 && parent.Section == ""
	if parent != nil {
		b.Place = parent.Place
	}
	b.heading = b
	var kind Kind
	if _, light := cutLight(b.title()); light == "" || b.Section != KindTask {
		kind, speaks = sectionNamed(b.title())
	}
	if kind != "" && !theirs && (b.Section == "" || parent.Level == 1 || kind == KindDone) {
		b.Section, b.Priority, b.Known = kind, 0, true
		return speaks
	}
	if b.Section == KindTask {
		if p := priorityNamed(b.title()); p != 0 {
			b.Priority, b.Known = p, true
		}
	}
	if !b.Known && parent != nil && parent.Level == 1 {
		b.Section = "" // a title such as "# Notes" does not claim every section
	}
	return [3]bool{}
}

// WithLines returns another document of the same project and encoding.
func (d *Document) WithLines(lines []string) *Document {
	other := Document{Blocks: []*Block{{Lines: lines}}, eol: d.eol, bom: d.bom}
	return Parse(other.Bytes(), d.Owner, d.Lang)
}

// AsIfAt reads lines as they would read in another place of the document.
func (d *Document) AsIfAt(where Place, f Form, lines []string) *Block {
	b := &Block{Form: f, Lines: lines, Place: where}
	(&Document{Owner: d.Owner, Lang: d.Lang, ByID: map[string]*Block{}}).read(b)
	return b
}
