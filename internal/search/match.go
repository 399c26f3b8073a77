package search

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"shellmem/internal/index"
	"shellmem/internal/session"
	"shellmem/internal/words"
)

// matcher is a parsed query. It judges what the index cannot: where in a text
// the words stand.
type matcher struct {
	text     string // without filters and quotes
	clauses  []*index.Clause
	words    []*index.Clause // those that have a bit of their own
	families map[*index.Clause]*words.Family
	phrases  []string // see spaced
	ranking  index.Ranking

	languages  []words.Language
	sure       bool
	keywords   bool
	strict     bool // the phrases must be found
	hasMeaning bool

	typed  string // text, folded
	byTerm map[string][]*index.Clause
}

// learnTerms takes in the terms that the index has found for the clauses. From
// then on the matcher is safe for concurrent use.
func (m *matcher) learnTerms() {
	m.byTerm = map[string][]*index.Clause{}
	for _, c := range m.clauses {
		if c.Minor && !m.keywords {
			continue // nobody wants each "the" of a question highlighted
		}
		for term := range c.Terms {
			m.byTerm[term] = append(m.byTerm[term], c)
		}
	}
}

// occurrence is a term of the query in a text.
type occurrence struct {
	start, end, pos int
	clause          *index.Clause
	closeness       float32
}

func (m *matcher) occurrences(text string) (found []occurrence) {
	new(words.Scanner).Scan(text, func(t words.Token) {
		for _, c := range m.byTerm[string(t.Term)] {
			found = append(found, occurrence{t.Start, t.End, t.Pos, c, c.Terms[string(t.Term)]})
		}
	})
	return found
}

// value is what some of the query's words are worth together.
func (m *matcher) value(covers uint64) (sum float32) {
	for _, word := range m.words {
		if word.Covers&covers != 0 {
			sum += word.Value
		}
	}
	return sum
}

// reading is what a text shows of a query.
type reading struct {
	covers    uint64
	nearness  float64 // to add to its score
	line      int     // the best, from 0
	snippet   string
	lineValue float32
}

func (m *matcher) read(text string) reading { return m.readFrom(text, 0, m.occurrences(text)) }

// readFrom reads a text from the start of a line on, given the occurrences in all of it.
func (m *matcher) readFrom(text string, start int, found []occurrence) reading {
	for len(found) > 0 && found[0].start < start {
		found = found[1:]
	}
	r := reading{nearness: m.nearness(found)}
	at := len(text) - len(strings.TrimLeft(text[start:], "\n"))
	// The best stretch has the most of the query within the length of a snippet, on one line.
	for i, first := range found {
		r.covers |= first.clause.Covers
		var value float32
		var seen []*index.Clause
		for _, o := range found[i:min(len(found), i+24)] {
			if o.end-first.start > snippetBytes*3/4 || strings.Contains(text[min(first.start, o.start):o.start], "\n") {
				break
			} else if !slices.Contains(seen, o.clause) {
				seen, value = append(seen, o.clause), value+o.clause.Value*o.closeness
			}
		}
		if value > r.lineValue {
			r.lineValue, at = value, first.start
		}
	}
	r.line, r.snippet = strings.Count(text[:at], "\n"), excerpt(text, at)
	return r
}

// nearness rewards different words of the query for standing close, the more
// so the rarer they are.
func (m *matcher) nearness(found []occurrence) (score float64) {
	const reach = 8
	var pull [maxWords]float64
	var last *occurrence
	for i := range found {
		o := &found[i]
		if bits.OnesCount64(o.clause.Covers) != 1 {
			continue
		}
		if last != nil && last.clause.Covers != o.clause.Covers && o.pos-last.pos <= reach {
			distance := float64(max(o.pos-last.pos, 1))
			if last.clause.Covers > o.clause.Covers {
				distance++ // not in the query's order
			}
			pull[bits.TrailingZeros64(o.clause.Covers)] += float64(last.closeness) / distance
			pull[bits.TrailingZeros64(last.clause.Covers)] += float64(o.closeness) / distance
		}
		last = o
	}
	for i, c := range m.words {
		score += float64(c.Value) * pull[i] / (pull[i] + 1)
	}
	return nearnessWeight * score
}

// literal returns what to multiply a score by for having the query as it was
// typed, or zero if the text lacks a phrase that it must have. Covers are the
// words that it has.
func (m *matcher) literal(head, body string, covers uint64) float64 {
	factor := 1.0
	if len(m.phrases) > 0 {
		all := spaced(head) + "\n " + spaced(body)
		if !slices.ContainsFunc(m.phrases, func(phrase string) bool { return !strings.Contains(all, phrase) }) {
			factor = literalFactor
		} else if m.strict {
			return 0
		}
	}
	typed := m.typed
	if typed == "" || bits.OnesCount64(covers) < len(m.words)-1 { // the first may be the end of a longer word
		return factor
	}
	if head = words.Fold(head); head == typed {
		return factor * literalFactor * literalFactor
	} else if len(m.clauses) > 1 && (hasWhole(head, typed) || hasWhole(words.Fold(body), typed)) {
		return factor * literalFactor
	}
	return factor
}

// hasWhole reports whether part is in text other than as the beginning of a longer word.
func hasWhole(text, part string) bool {
	for {
		var found bool
		if _, text, found = strings.Cut(text, part); !found {
			return false
		} else if next, _ := utf8.DecodeRuneInString(text); words.Unspaced(next) || !unicode.In(next, unicode.L, unicode.N) {
			return true
		}
	}
}

const snippetBytes = 240

// excerpt returns the line around a position, shortened if it is long.
func excerpt(text string, at int) string {
	start := strings.LastIndexByte(text[:at], '\n') + 1
	line, _, _ := strings.Cut(text[start:], "\n")
	if len(line) <= snippetBytes {
		return strings.TrimSpace(line)
	}
	line = from(line, min(at-start-snippetBytes/4, len(line)-snippetBytes), at-start)
	if short := session.Prefix(line, snippetBytes); len(short) < len(line) {
		line = short + "…"
	}
	return strings.TrimSpace(line)
}

// from drops the start of a line up to a word near cut, but not past keep.
func from(line string, cut, keep int) string {
	if cut <= 0 {
		return line
	}
	if space := strings.IndexByte(line[cut:keep], ' '); space >= 0 {
		cut += space + 1
	}
	for cut < keep && !utf8.RuneStart(line[cut]) {
		cut++
	}
	return "…" + line[cut:]
}
