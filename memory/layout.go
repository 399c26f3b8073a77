package memory

import (
	"fmt"
	"slices"
	"strings"

	"shellmem/internal/markdown"
	"shellmem/internal/project"
)

// newDocument is an empty hot file, with the headings that say what goes where.
func newDocument(owner project.Project, lang language) *document {
	text := fmt.Sprintf("# %s: %s\n", wordMemory[lang], markdown.Inline(owner.Name))
	if owner.ID != Global.ID && owner.ID != strayID(owner.Name) {
		text += strings.TrimSpace(mark("").with(fieldProject, string(owner.ID)).comment()) + "\n"
	}
	for _, s := range sections {
		if s.kind == KindProject && owner.ID != Global.ID {
			continue
		}
		text += "\n## " + s.title[lang] + "\n"
		for p := P1; p <= P3 && s.kind == KindTask; p++ {
			text += "### " + priorityTitle(p, lang) + "\n"
		}
	}
	return parse([]byte(text), owner, lang)
}

func priorityTitle(p Priority, lang language) string {
	return fmt.Sprintf("%s P%d — %s", p.Emoji(), p, priorityTitles[p-1][lang])
}

func (d *document) index(b *block) int { return slices.Index(d.blocks, b) }

// end is the index after the last block that is not blank, between the one at
// from and the next heading of the given level or above.
func (d *document) end(from, level int) int {
	end := from + 1
	for at := end; at < len(d.blocks) && (d.blocks[at].form != formHeading || d.blocks[at].level > level); at++ {
		if d.blocks[at].form != formBlank {
			end = at + 1
		}
	}
	return end
}

const anyLevel = 6

func (d *document) putHeading(at int, where place, level int, known bool, lines ...string) *block {
	b := &block{form: formHeading, place: where, level: level, known: known, entry: &nothing}
	b.heading, b.columns = b, nil
	d.blocks = slices.Insert(d.blocks, at, b)
	d.rewrite(b, lines...)
	return b
}

// pad makes sure of a blank line before the given index, and returns the index after it.
func (d *document) pad(at int) int {
	if at == 0 || isBlank(d.blocks[at-1].lines[len(d.blocks[at-1].lines)-1]) {
		return at
	}
	if at == len(d.blocks) || d.blocks[at].form != formBlank {
		d.put(at, formBlank, place{}, "")
	}
	return at + 1
}

// section returns the heading of a section, which it adds in its usual place if need be.
func (d *document) section(kind Kind) *block {
	at, level := len(d.blocks), 2
	for i, b := range slices.Backward(d.blocks) {
		if b.known && b.priority == 0 && (b.level <= level || at == len(d.blocks)) {
			if level = b.level; order(b.section) > order(kind) {
				at = i
			}
		}
	}
	if i := slices.IndexFunc(d.blocks, func(b *block) bool { return b.known && b.section == kind }); i >= 0 {
		return d.blocks[i]
	}
	if at == len(d.blocks) {
		level = min(level, 2) // any deeper, and it would fall inside the section above
	}
	at = d.pad(at)
	heading := d.putHeading(at, place{section: kind}, level, true, strings.Repeat("#", level)+" "+sections[order(kind)].title[d.lang])
	if at+1 < len(d.blocks) {
		d.pad(at + 1)
	}
	return heading
}

// priorityHeading is [document.section] for the pending tasks of one priority.
func (d *document) priorityHeading(p Priority) *block {
	top := d.section(KindTask)
	from := d.index(top)
	at := d.end(from, top.level)
	level := min(top.level+1, anyLevel)
	for i := at - 1; i > from; i-- {
		if b := d.blocks[i]; b.known && b.priority == p {
			return b
		} else if b.known && (b.priority > p || b.section == KindDone) {
			at, level = i, b.level
		}
	}
	return d.putHeading(at, place{section: KindTask, priority: p}, level, true, strings.Repeat("#", level)+" "+priorityTitle(p, d.lang))
}

// addItem puts a list item with the others of its section, under the same bullet.
func (d *document) addItem(kind Kind, p Priority, it item, under ...string) *block {
	heading := d.section(kind)
	level := heading.level
	if kind == KindTask {
		heading, level = d.priorityHeading(p), anyLevel
	}
	from := d.index(heading)
	at, where := d.end(from, anyLevel), heading.place
	body := d.blocks[from:d.end(from, level)]
	it.bullet = "- "
	if i := slices.IndexFunc(body, func(b *block) bool { return b.form == formItem && b.section == kind }); i >= 0 {
		at, where = from+i, body[i].place
		neighbour := body[i]
		if newestFirst := kind == KindNote && !d.archive; !newestFirst {
			for ; i < len(body) && (body[i].form == formItem || body[i].form == formBlank); i++ {
				if body[i].form == formItem {
					at, neighbour = from+i+1, body[i]
				}
			}
		}
		it.bullet = bulletOf(neighbour.lines[0]) // Markdown renumbers a list by itself
	} else if i := slices.IndexFunc(body, func(b *block) bool { return b.form == formSession }); i >= 0 {
		at = min(at, from+i)
	} else if d.blocks[at-1].form != formHeading {
		at = d.pad(at)
	}
	b := d.put(at, formItem, where, append([]string{it.String()}, under...)...)
	d.separate(at + 1)
	return b
}

// separate keeps what follows a new block from running into it.
func (d *document) separate(at int) {
	if at < len(d.blocks) && d.blocks[at].form != d.blocks[at-1].form && d.blocks[at].form != formBlank &&
		(d.blocks[at].form != formHeading || d.blocks[at].level < 3 || len(d.blocks[at].lines) > 1) {
		d.pad(at)
	}
}

// addRow puts a row in the section's table. Sessions stay in order of date.
func (d *document) addRow(kind Kind, row cells, m mark) *block {
	head := d.table(kind)
	date, _ := parseDate(row[columnDate], d.lang)
	at := d.index(head) + 1
	for ; at < len(d.blocks) && d.blocks[at].form == formRow; at++ {
		if kind == KindSession && !d.archive && !d.blocks[at].entry.Date.After(date) {
			break
		}
	}
	b := d.put(at, formRow, head.place, row.line(head.layout(), m))
	d.separate(at + 1)
	return b
}

func (d *document) table(kind Kind) *block {
	heading := d.section(kind)
	from := d.index(heading)
	at := d.end(from, anyLevel)
	for i, b := range d.blocks[from:d.end(from, heading.level)] {
		if b.form == formTableHead && len(b.columns) > 1 {
			return b
		} else if b.form == formSession {
			at = min(at, from+i)
		}
	}
	where := heading.place
	where.columns = usualColumns(kind)
	return d.put(d.pad(at), formTableHead, where, tableHead(kind, d.lang)...)
}

// adopt copies an entry of a known kind from another document into its section here.
func (d *document) adopt(b *block) *block {
	switch e := b.entry; {
	case b.form == formSession:
		return d.addSession(b.lines)
	case b.form == formRow && usualColumns(e.Kind) != nil:
		row, m := parseRow(b.lines[0], b.layout())
		return d.addRow(e.Kind, row, m)
	case b.form == formRow:
		return d.addItem(e.Kind, 0, item{body: markdown.Text(e.Text)})
	default:
		added := d.addItem(e.Kind, e.Priority, parseItem(b.lines[0], b.section), b.lines[1:]...)
		// The person's own spelling of the line goes with it.
		d.rewriteFirst(added, bulletOf(added.lines[0])+b.lines[0][len(bulletOf(b.lines[0])):])
		return added
	}
}
