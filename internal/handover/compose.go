package handover

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"shellmem/internal/brief"
	"shellmem/internal/markdown"
	"shellmem/internal/records"
	"shellmem/internal/session"
	"shellmem/internal/ui"
	"shellmem/summarize"
)

// HandOver is one session, written for whoever carries it on.
type HandOver struct {
	Session    session.ID
	Summarized int // records
	Verbatim   int
	pieces     []piece
}

type piece struct {
	name, text string
	record     bool
}

// Markdown is the hand-over itself.
func (o *HandOver) Markdown() string {
	var out strings.Builder
	for _, p := range o.pieces {
		out.WriteString(p.text)
	}
	return out.String()
}

// Parts says what fills the hand-over. Only the largest records are named.
func (o *HandOver) Parts() []brief.Part {
	const named = 8
	var parts, each []brief.Part
	for _, p := range o.pieces {
		if part := (brief.Part{Name: p.name, Tokens: session.Tokens(p.text)}); p.record {
			each = append(each, part)
		} else if i := slices.IndexFunc(parts, func(q brief.Part) bool { return q.Name == p.name }); i >= 0 {
			parts[i].Tokens += part.Tokens
		} else {
			parts = append(parts, part)
		}
	}
	slices.SortStableFunc(each, func(a, b brief.Part) int { return cmp.Compare(b.Tokens, a.Tokens) })
	if len(each) > named+1 {
		rest := brief.Part{Name: ui.Count(len(each)-named, "smaller record")}
		for _, part := range each[named:] {
			rest.Tokens += part.Tokens
		}
		each = append(each[:named], rest)
	}
	return append(parts, each...)
}

func (s *source) compose(req Request) *HandOver {
	limit := cmp.Or(req.Window, DefaultWindow) / 2
	if req.MaxBytes > 0 {
		limit = min(limit, req.MaxBytes*2/7) // no token is more than 3.5 bytes
	}
	if o := s.split(s.compacted, limit, math.MaxInt); session.Tokens(o.Markdown()) <= limit {
		return o
	}
	// The recent part gets half, and one long output must not take all of that.
	share := limit / 4
	cut, used := len(s.records), 0
	for ; cut > s.compacted; cut-- {
		if used += session.Tokens(records.Markdown(abridged(s.records[cut-1], share), s.before(cut-1))); used > limit/2 {
			break
		}
	}
	for ; ; cut++ {
		if o := s.split(cut, limit, share); cut == len(s.records) || session.Tokens(o.Markdown()) <= limit {
			return o
		}
	}
}

func (s *source) before(i int) *session.Record {
	if i == 0 {
		return nil
	}
	return &s.records[i-1]
}

// split summarizes the records before cut, in the room that the rest leave.
func (s *source) split(cut, limit, share int) *HandOver {
	o := &HandOver{Session: s.id, Summarized: cut, Verbatim: len(s.records) - cut}
	head := "# Hand-over: " + markdown.Inline(s.project.Name) + " · session " + markdown.Code(s.id.Short())
	if s.title != "" && session.Tokens(s.title) < limit/8 {
		head += " · " + markdown.Code(s.title)
	}
	o.pieces = []piece{{name: "Headings", text: head + "\n\n" + brief.QuotedNotice}}
	if o.Verbatim > 0 {
		o.pieces = append(o.pieces, piece{name: "Headings", text: "\n## Recent part, verbatim\n"})
	}
	recent := make([]session.Record, o.Verbatim)
	for i := range recent {
		recent[i] = *abridged(s.records[cut+i], share)
	}
	for i, text := range records.Transcribe(recent) {
		o.pieces = append(o.pieces, piece{name: recent[i].ID.Short() + " " + ui.Line(session.Prefix(recent[i].Command, 400), 60), text: text, record: true})
	}
	// Even with no room left a summary is made, so that the caller sees it not fit.
	room := max(limit-session.Tokens(o.Markdown()), limit/4)
	for _, older := range summarize.Session(s.records[:cut]) {
		older.Facts = append(older.Facts, s.modelled...)
		text := brief.OfSession("Older part, summarized:", &older, s.host, brief.Budget{Tokens: room}).Markdown()
		o.pieces = slices.Insert(o.pieces, 1, piece{name: "Summary of " + ui.Count(cut, "older record"), text: text})
	}
	return o
}

// abridged cuts the middle from text that alone would cost more than share tokens.
func abridged(r session.Record, share int) *session.Record {
	if session.Tokens(r.Command)+session.Tokens(r.Output) <= share {
		return &r
	}
	r.Command = ends(r.Command, share, "")
	r.Output = ends(r.Output, share, fmt.Sprintf("[the whole output: shellmem output %s]\n", r.ID.Short()))
	return &r
}

// ends keeps about size bytes at each end of text, in whole lines where it has any.
func ends(text string, size int, pointer string) string {
	if len(text) <= 2*size+len(pointer) {
		return text
	}
	head, tail := session.Prefix(text, size), text[len(session.Prefix(text, len(text)-size)):]
	if i := strings.LastIndexByte(head, '\n'); i >= 0 {
		head = head[:i]
	}
	if _, rest, _ := strings.Cut(tail, "\n"); rest != "" {
		tail = rest
	}
	return head + "\n" + session.Gap(int64(len(text)-len(head)-len(tail))) + pointer + tail
}
