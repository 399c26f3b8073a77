package runbook

import (
	"cmp"
	"encoding/binary"
	"iter"
	"maps"
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/summarize"
	"shellmem/summarize/lex"
)

// A query is a failure in the forms that entries are compared with.
type query struct {
	summarize.Diagnosis
	record  *session.Record
	only    *project.Project // nil for every project
	asked   bool             // it is a text that someone gave, not a command's output
	most    int              // entries that are wanted
	output  string           // its two ends, in lower case
	line    []string         // the words of the error line
	command []string
	words   map[string]bool // of the command and output
}

func queryFor(r *session.Record) *query { return newQuery(r, summarize.Diagnose(r)) }

func newQuery(r *session.Record, d summarize.Diagnosis) *query {
	const end = 1024
	q := &query{Diagnosis: d, record: r, most: 8, output: r.Output, words: map[string]bool{}}
	if len(r.Output) > 2*end {
		q.output = r.Output[:end] + "\n" + d.Line + "\n" + r.Output[len(r.Output)-end:]
	}
	q.output = strings.ToLower(q.output)
	q.line, q.command = problemWords(d.Line), problemWords(r.Effective())
	for _, word := range slices.Concat(contentWords(q.output), q.line, q.command) {
		q.words[word] = true
	}
	return q
}

// fillers say nothing about which problem is meant, in English, Portuguese or Spanish.
const fillers = "a an the of to in on at for with from by and or is are was be it its this that when while after before " +
	"if i my we get gets got says keeps again always sometimes fail fails failed failing failure error errors problem issue fatal " +
	"o os as um uma de do da dos das no na em com por para ao e que quando depois erro falha falhou problema dá " +
	"el la los las un una del en con al y cuando después falla fallo"

// contentWords returns the stems of the words that carry meaning, without ids and numbers.
func contentWords(text string) []string {
	words := lex.Alphanumerics(strings.ToLower(text))
	words = slices.DeleteFunc(words, func(word string) bool {
		status := len(word) == 3 && (word[0] == '4' || word[0] == '5')
		return lex.IsID(word) && !status || len(word) < 10 && cmdline.Among(word, fillers)
	})
	for i, word := range words {
		words[i] = lex.Stem(word)
	}
	return words
}

// problemWords is contentWords without repeats, and without the paths that differ each time.
func problemWords(problem string) []string {
	const most = 40
	tokens := slices.DeleteFunc(lex.Tokens(session.Prefix(problem, 1024)), func(token string) bool {
		return strings.Count(token, "/") > 1
	})
	words := contentWords(strings.Join(tokens, " "))
	slices.Sort(words)
	words = slices.Compact(words)
	return words[:min(len(words), most)]
}

func wordHash(word string) uint16 {
	hash := uint32(2166136261) // FNV-1a
	for i := range len(word) {
		hash = (hash ^ uint32(word[i])) * 16777619
	}
	return uint16(hash ^ hash>>16)
}

// A wordSet has a bit for the hash of each of its words.
type wordSet [1 << 16 / 64]uint64

func newWordSet(words iter.Seq[string]) *wordSet {
	var set wordSet
	for word := range words {
		h := wordHash(word)
		set[h/64] |= 1 << (h % 64)
	}
	return &set
}

// count says how many words of a key may be in the set.
func (set *wordSet) count(k *key) (hits int) {
	for rest := k.words; len(rest) > 0; rest = rest[2:] {
		h := binary.LittleEndian.Uint16(rest)
		hits += int(set[h/64] >> (h % 64) & 1)
	}
	return hits
}

// matching returns the entries for the failure: those learnt from the same
// error, and those in which a person describes it.
func (x *index) matching(q *query) []*Entry {
	if q.Signature == "" {
		return x.recalled(q)
	}
	signature, broad := signatureNumber(q.Signature), signatureNumber(cmp.Or(q.Broad, q.Signature))
	var aliases []uint64
	for _, alias := range q.Aliases() {
		aliases = append(aliases, signatureNumber(alias))
	}
	present := newWordSet(maps.Keys(q.words))
	// Reading an entry costs far more than its key, so only the closest are read.
	const mostRead = 24
	shares := func(k *key) int {
		if k.signature != 0 {
			return 0
		}
		hits := present.count(k)
		if words := len(k.words) / 2; hits > 0 && (hits > 1 || words == 1) {
			return 1 + hits*(shareGrades-2)/words
		}
		return 0
	}
	var graded [shareGrades]int
	for _, k := range x.part(func(s *segment) bool { return s.written }).keys(nil) {
		graded[shares(k)]++
	}
	least, count := shareGrades-1, graded[shareGrades-1]
	for least > 1 && count+graded[least-1] <= mostRead {
		least--
		count += graded[least]
	}
	found := x.foremost(q, func(k *key) bool {
		return k.signature == signature || k.signature == broad || slices.Contains(aliases, k.signature) || slices.Contains(aliases, k.bare) ||
			k.bare == signature && q.record.Command == "" || shares(k) >= least
	}, func(e *Entry) bool { return e.Signature != "" || q.describedBy(e.Problem) })
	if len(found) == 0 {
		found = x.recalled(q)
	}
	if len(found) == 0 {
		found = x.alike(q)
	}
	return found
}

// alike returns the entries learnt from a variant of the error. It compares their
// text, and so also finds those whose signatures were made by other rules.
func (x *index) alike(q *query) []*Entry {
	const leastWords, mostRead = 2, 12
	present := newWordSet(slices.Values(q.line))
	// Many entries have one error, and the latest of each will do.
	type candidate struct {
		bare   uint64
		shared int
		age    uint32
		in     *segment
	}
	var closest []candidate
	for s, k := range x.keys(q.only) {
		c := candidate{k.bare, present.count(k), k.age, s}
		if k.signature == 0 || c.shared < max(leastWords, len(q.line)/3) {
			continue
		}
		if i := slices.IndexFunc(closest, func(known candidate) bool { return known.bare == c.bare }); i >= 0 {
			if c.shared == closest[i].shared && c.age < closest[i].age {
				closest[i] = c
			}
		} else if len(closest) < mostRead || c.shared > closest[mostRead-1].shared {
			at, _ := slices.BinarySearchFunc(closest, c, func(a, b candidate) int { return b.shared - a.shared })
			closest = slices.Insert(closest, at, c)[:min(len(closest)+1, mostRead)]
		}
	}
	holders := x.part(func(s *segment) bool {
		return slices.ContainsFunc(closest, func(c candidate) bool { return c.in == s })
	})
	return holders.foremost(q, func(k *key) bool {
		i := slices.IndexFunc(closest, func(c candidate) bool {
			return c.bare == k.bare && c.age == k.age && k.signature != 0 && c.shared == present.count(k)
		})
		if i >= 0 {
			closest = slices.Delete(closest, i, i+1)
		}
		return i >= 0
	}, func(e *Entry) bool { return q.Repeats(e.Problem, e.Solution) })
}

// shareGrades is how finely entries are ranked by the share of their words that a failure has.
const shareGrades = 34

// describedBy reports whether a person's description is of this failure. A
// wrong hint is worse than none, so nearly all of its words must be there.
func (q *query) describedBy(problem string) bool {
	words := problemWords(problem)
	quotes := quotations(strings.ToLower(problem))
	if slices.ContainsFunc(quotes, func(quote string) bool {
		return !strings.Contains(q.output, quote) && len(contentWords(quote)) > 0 && q.Named
	}) {
		return false
	}
	if slices.ContainsFunc(quotes, func(quote string) bool {
		return len(strings.Fields(quote)) > 1 && len(quote) > 11 && strings.Contains(q.output, quote)
	}) {
		return true
	}
	var present, inLine, telling int
	for _, word := range words {
		if q.words[word] {
			present++
		}
		if slices.Contains(q.line, word) {
			inLine++
			if !slices.Contains(q.command, word) {
				telling++
			}
		}
	}
	switch {
	case telling == 0:
		return false // it describes the command, not its error
	case len(words) == 1:
		return len(words[0]) > 9 || strings.Contains(q.Line, strings.TrimSpace(problem)) && strings.ToUpper(problem) == problem
	case present == len(words), inLine == len(q.line) && inLine > 2:
		return true
	}
	// Where a name is the point of the error, the word that is absent may be that name.
	return !q.Named && inLine > 1 && present > 2 && 3*present >= 2*len(words)+1
}

// quotations returns what stands between double quotes or backticks.
func quotations(text string) []string {
	var quotes []string
	parts := strings.Split(strings.NewReplacer("“", `"`, "”", `"`, "`", `"`).Replace(text), `"`)
	for i := 1; i < len(parts)-1; i += 2 {
		quotes = append(quotes, parts[i])
	}
	return quotes
}
