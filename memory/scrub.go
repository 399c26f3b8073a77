package memory

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shellmem/internal/markdown"
	"shellmem/internal/textfile"
	"shellmem/memory/page"
)

// isSummary reports whether a block retells a session as a whole.
func isSummary(b *page.Block) bool {
	return b.Entry.Derived && (b.Entry.Kind == KindSession || b.Entry.Kind == KindProject)
}

// matches looks at text as it is written, and as it reads.
func (f *forgetter) matches(text string) bool {
	if f.Text == "" {
		return false
	}
	holds := func(text string) bool { return strings.Contains(strings.ToLower(text), f.Text) }
	for line := range strings.Lines(text) {
		_, m := page.CutMark(line)
		hidden, _ := url.QueryUnescape(string(m))
		if holds(line) || holds(markdown.Plain(strings.ReplaceAll(line, `\|`, "|"))) || hidden != "" && holds(hidden) {
			return true
		}
	}
	return holds(text)
}

func (f *forgetter) scrub(path string, whole bool) (changed bool, err error) {
	file, err := readSource(path)
	if err != nil || file.raw == nil {
		return false, err
	}
	doc := page.Parse(file.raw, Global, f.lang)
	var gone []string
	for _, b := range slices.Clone(doc.Blocks) {
		before := b.Lines
		if whole {
			doc.Remove(b)
		} else {
			f.scrubBlock(doc, b)
		}
		for _, line := range before {
			if !page.IsBlank(line) && !slices.Contains(b.Lines, line) {
				gone = append(gone, page.PlainLine(line))
			}
		}
	}
	if len(gone) == 0 && !whole {
		return false, nil
	}
	f.result.Files = append(f.result.Files, Scrubbed{path, gone})
	// With its ancestor known, a summary that is to be saved again would look deleted.
	if m := doc.OwnerMark(); m.Get(page.FieldVersion) != "" {
		doc.SetOwnerMark(m.With(page.FieldVersion, ""))
	}
	switch {
	case f.dryRun:
		return true, nil
	case whole:
		err = os.Remove(path)
		_ = os.Remove(filepath.Dir(path)) // only if that leaves it empty
		return true, err
	}
	return true, textfile.Write(path, doc.Bytes())
}

func (f *forgetter) scrubBlock(doc *page.Document, b *page.Block) {
	e := b.Entry
	whole, touched := f.named[e.Session]
	ofProject := e.Kind != "" && f.owns(b.Mark.Get(page.FieldProject)) || e.Kind == KindProject && b.Mark == "" && slices.Contains(f.aliases.Names, e.Name)
	quoted := func(text string) bool { return strings.Contains(e.Text, text) || strings.Contains(e.Solution, text) }
	switch {
	case b.Form == page.FormOwner || b.Known || b.Form == page.FormTableHead && e.Kind == "":
	case whole || f.named[e.Record] || touched && isSummary(b) || ofProject:
		if b.Pinned() && !ofProject {
			f.blankStatus(doc, b)
		} else {
			doc.Remove(b)
		}
	case touched && e.Derived && (e.Kind == KindReference || e.Kind == KindFix) && slices.ContainsFunc(f.Derived, quoted):
		doc.Remove(b)
	case b.Form == page.FormSession:
		f.scrubSession(doc, b)
	case !f.matches(strings.Join(b.Lines, "")):
	case len(b.Lines) > 1 && !f.matches(b.Lines[0]) && slices.ContainsFunc(b.Lines, f.matches):
		doc.Rewrite(b, slices.DeleteFunc(slices.Clone(b.Lines), f.matches)...)
	default:
		doc.Remove(b)
	}
}

// blankStatus keeps the state that the person gave a project, without the session's title.
func (f *forgetter) blankStatus(doc *page.Document, b *page.Block) {
	it := page.ParseItem(b.Lines[0], KindProject)
	it.Body, it.Credit = markdown.Inline(b.Entry.Name), ""
	it.Mark = it.Mark.With(page.FieldSession, "").With(page.FieldDate, "").With(page.FieldSum, page.Checksum(b.Entry.Name))
	doc.RewriteFirst(b, it.String())
}

func (f *forgetter) scrubSession(doc *page.Document, b *page.Block) {
	about := slices.IndexFunc(b.Lines, page.IsAbout)
	if f.matches(b.Lines[about]) {
		doc.Remove(b)
		return
	}
	lines := slices.Clone(b.Lines[:about+1])
	untitled := f.matches(lines[0])
	if untitled {
		if lines[0], _, _ = strings.Cut(page.Chomp(lines[0]), page.TitleRule); f.matches(lines[0]) {
			doc.Remove(b)
			return
		}
	}
	for _, line := range b.Lines[about+1:] {
		if !f.matches(line) && !f.named[page.ParseFact(page.Chomp(line)).Record] {
			lines = append(lines, line)
		}
	}
	if !slices.Equal(lines, b.Lines) {
		doc.Rewrite(b, lines...)
	}
	if untitled {
		doc.Remark(b, b.Mark.With(page.FieldSum, page.Checksum("")))
	}
}
