package page

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"shellmem/internal/markdown"
	"shellmem/internal/session"
	"shellmem/memory/wording"
)

var factLabels = [...]struct {
	kind  session.FactKind
	label Phrase
}{
	{session.FactContext, Phrase{"Context", "Contexto", "Contexto"}},
	{session.FactLeftOff, Phrase{"Left off", "Interrompido", "Interrumpido"}},
	{session.FactFailing, Phrase{"Failing", "Falhando", "Fallando"}},
	{session.FactFixed, Phrase{"Fixed", "Corrigido", "Corregido"}},
	{session.FactChecked, Phrase{"Checked", "Verificado", "Comprobado"}},
	{session.FactDid, Phrase{"Did", "Feito", "Hecho"}},
	{session.FactAsked, Phrase{"Asked", "Perguntado", "Preguntado"}},
	{session.FactStory, Phrase{"Story", "Relato", "Relato"}},
	{session.FactNext, Phrase{"Next", "Próximo passo", "Siguiente paso"}},
}

const detailRule, stepRule = " — ", " → "

// Fact is a line under a session. One that the person added has no kind.
type Fact struct {
	session.Fact
	line string
}

// Edited reports whether the line is the person's, or was changed by them.
func (f Fact) Edited() bool {
	text, m := CutMark(f.line)
	_, rest, _ := strings.Cut(text, ":")
	return f.Kind == "" || m.Get(FieldSum) != Checksum(rest)
}

// Facts returns the lines under a session.
func (b *Block) Facts() []Fact {
	if b.parsed == nil {
		b.parsed = make([]Fact, 0, len(b.Lines)-2)
		for line := range b.factLines() {
			b.parsed = append(b.parsed, ParseFact(line))
		}
	}
	return b.parsed
}

func (b *Block) factLines() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, line := range b.Lines[slices.IndexFunc(b.Lines, IsAbout)+1:] {
			if !IsBlank(line) && !yield(Chomp(line)) {
				return
			}
		}
	}
}

// factHead reads only as far as the kind.
func factHead(line string) (f Fact, rest string, m Mark) {
	f.line = line
	text, m := CutMark(line[len(BulletOf(line)):])
	label, rest, _ := strings.Cut(text, ":")
	if m != "" {
		f.Kind, f.Model = factNamed(label)
	}
	return f, rest, m
}

// ParseFact reads a line under a session, without its line end.
func ParseFact(line string) Fact {
	f, rest, m := factHead(line)
	if f.Kind == "" {
		return f
	}
	f.Record = session.ID(m.Get(FieldRecord))
	spans := markdown.AppendSpans(make([]markdown.Span, 0, 8), strings.TrimSpace(rest))
	for steps, _ := strconv.Atoi(cmp.Or(m.Get(fieldSteps), "0")); steps > 0 && len(spans) > 1 && spans[len(spans)-1].Code; steps-- {
		f.Fix, spans = slices.Insert(f.Fix, 0, spans[len(spans)-1].Text), spans[:len(spans)-1]
		last := &spans[len(spans)-1]
		if last.Text = strings.TrimSuffix(strings.TrimSuffix(last.Text, "→ "), " "); last.Text == "" {
			spans = spans[:len(spans)-1]
		}
	}
	if len(spans) > 0 && spans[0].Code {
		f.Command, spans = spans[0].Text, spans[1:]
	}
	for _, s := range spans {
		f.Detail += s.Text
	}
	f.Detail = strings.TrimPrefix(strings.TrimSpace(f.Detail), "— ")
	return f
}

func factNamed(label string) (kind session.FactKind, byModel bool) {
	for i := range factLabels {
		for lang, name := range &factLabels[i].label {
			if suffix, ok := strings.CutPrefix(label, name); ok && (suffix == "" || suffix == wordModel[lang]) {
				return factLabels[i].kind, suffix != ""
			}
		}
	}
	return "", false
}

func factLine(f session.Fact, lang Language) string {
	label := factLabels[0].label[lang]
	for _, l := range factLabels {
		if l.kind == f.Kind {
			label = l.label[lang]
		}
	}
	if f.Model {
		label += wordModel[lang]
	}
	text, detail := markdown.Code(f.Command), markdown.Inline(f.Detail)
	// Without the dash, a detail that opens with an address would read as the command.
	if text != "" || strings.HasPrefix(detail, "`") || strings.HasPrefix(detail, "— ") {
		detail = wording.Wrap(detailRule, detail, "")
	}
	text += detail
	m := Mark("").With(FieldRecord, string(f.Record))
	steps := 0
	for _, step := range f.Fix {
		if code := markdown.Code(step); code != "" {
			text, steps = text+stepRule+code, steps+1
			m = m.With(fieldSteps, strconv.Itoa(steps))
		}
	}
	return "- " + label + ": " + strings.TrimSpace(text) + m.With(FieldSum, Checksum(text)).Comment()
}
