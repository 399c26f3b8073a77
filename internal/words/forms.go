package words

import (
	"slices"
	"strings"
	"sync"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/spanish"
)

// Language is one whose word forms and stop words are known.
type Language uint8

// The languages, in the order that they are assumed.
const (
	English Language = iota
	Portuguese
	Spanish
)

// Languages lists them all.
func Languages() []Language { return []Language{English, Portuguese, Spanish} }

// Stem returns what the forms of a term have in common.
func (l Language) Stem(term string) string {
	env := snowballstem.NewEnv(l.accentEnding(term))
	switch l {
	case English:
		english.Stem(env)
	case Portuguese:
		portuguese.Stem(env)
	case Spanish:
		spanish.Stem(env)
	}
	return Fold(env.Current())
}

// accentEnding puts back the accents by which the stemmers know an ending.
// Those of Portuguese nouns are also made singular, which its stemmer does not do.
func (l Language) accentEnding(term string) string {
	var endings []string
	switch l {
	case Portuguese:
		endings = []string{"acao", "ação", "acoes", "ação", "oes", "ão", "ao", "ão", "encia", "ência", "encias", "ências", "avel", "ável", "aveis", "ável", "ivel", "ível", "iveis", "ível", "ns", "m", "ais", "al"}
	case Spanish:
		endings = []string{"acion", "ación", "ucion", "ución", "logia", "logía", "logias", "logías"}
	}
	for i := 0; i < len(endings); i += 2 {
		if root, ok := strings.CutSuffix(term, endings[i]); ok && len(root) > 1 {
			return root + endings[i+1]
		}
	}
	return term
}

// Family is the forms of one word in some languages.
type Family struct {
	// Prefix begins every regular form.
	Prefix string
	// Irregular holds the English forms that stemming cannot find.
	Irregular []string

	term      string
	languages []Language
	stems     []string
	known     sync.Map // term → what regularIn said
}

// NewFamily returns the family of a term. An id or a number is alone in its own.
func NewFamily(term string, languages []Language) *Family {
	const shortest = 3
	f := &Family{Prefix: term, term: term}
	if len(term) < 2 || !isPlainWord(term) {
		return f
	}
	for _, l := range languages {
		if l == English {
			f.Irregular = irregularForms(term)
		}
		stem := l.Stem(term)
		if len(term) < shortest || len(stem) < shortest && l != English {
			continue
		}
		f.languages, f.stems = append(f.languages, l), append(f.stems, stem)
		// The last letter of a stem may differ in its forms: tri, try; stage, staging; conexa, conexoes.
		if last := len(stem) - 1; last > 1 && strings.IndexByte("aeimy", stem[last]) >= 0 {
			stem = stem[:last]
		}
		for !strings.HasPrefix(stem, f.Prefix) {
			f.Prefix = f.Prefix[:len(f.Prefix)-1]
		}
	}
	return f
}

// Has reports whether term is a form, and in which language. It is safe for concurrent use.
func (f *Family) Has(term []byte) (Language, bool) {
	if slices.Contains(f.Irregular, string(term)) {
		return English, true
	} else if !isPlainWord(string(term)) {
		return 0, false
	}
	// Stemming is slow, and a search meets the same terms in each part of the index.
	known, ok := f.known.Load(string(term))
	if !ok {
		known = f.regularIn(string(term))
		f.known.Store(string(term), known)
	}
	if i := known.(int); i >= 0 {
		return f.languages[i], true
	}
	return 0, false
}

// Distant reports whether a regular form differs from the word by more than a
// short ending, such as that of a plural or a tense.
func (f *Family) Distant(form string) bool {
	const shortEnding = 3
	return len(form)+len(f.term)-2*CommonStart(form, f.term) > shortEnding && !slices.Contains(f.Irregular, form)
}

// CommonStart counts the bytes that two terms begin with alike.
func CommonStart[A, B string | []byte](a A, b B) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// regularIn returns the first of f.languages in which term has the family's stem, or -1.
func (f *Family) regularIn(term string) int {
	const longestEnding = 9
	for i, l := range f.languages {
		stem := f.stems[i]
		if len(term) <= len(stem)+longestEnding && strings.HasPrefix(term, stem[:max(len(stem)-2, 1)]) && l.Stem(term) == stem {
			return i
		}
	}
	return -1
}

func isPlainWord(term string) bool {
	return !strings.ContainsFunc(term, func(r rune) bool { return r < 'a' || r > 'z' })
}

func irregularForms(term string) []string {
	const families = "begin began begun,break broke broken,bring brought,build built,buy bought,catch caught,child children," +
		"choose chose chosen,come came,draw drew drawn,drink drank,drive drove driven,eat ate eaten,fall fell fallen,feel felt," +
		"fight fought,find found,fly flew flown,forget forgot forgotten,freeze froze frozen,get got gotten,give gave given," +
		"go goes going went gone,grow grew grown,hang hung,hear heard,hide hid hidden,hold held,index indices,keep kept," +
		"know knew known,lead led,leave left,lose lost,make made,man men,mean meant,meet met,pay paid,person people," +
		"ride rode,run ran,say said,see saw seen,sell sold,send sent,show shown,sing sang sung,sit sat,sleep slept,speak spoke spoken," +
		"spend spent,stand stood,steal stole stolen,stick stuck,swim swam,take took taken,teach taught,tell told,think thought," +
		"throw threw thrown,understand understood,wake woke,wear wore worn,win won,woman women,write wrote written"
	for family := range strings.SplitSeq(families, ",") {
		if among(term, family) {
			return slices.DeleteFunc(strings.Fields(family), func(form string) bool { return form == term })
		}
	}
	return nil
}

func among(term, list string) bool {
	for word := range strings.SplitSeq(list, " ") {
		if word == term {
			return true
		}
	}
	return false
}
