//go:build eval

package search

import (
	"encoding/json"
	"fmt"
	"go/parser"
	"go/token"
	"html"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"shellmem/internal/kb"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/store"
	"shellmem/internal/testhome"
	"shellmem/internal/words"
)

// A collection is passages, and questions that each have one of them as the answer.
type collection struct {
	name      string
	as        Kind // how the passages are loaded
	passages  []string
	questions []question
	askAll    bool // and not a sample
}

type question struct {
	text   string
	answer int
}

const evalQuestions, evalDepth = 500, 5

// TestEvalRanking compares recall@5 with that of SQLite's FTS5. No question is
// part of any passage, and none was written or labelled for this test.
func TestEvalRanking(t *testing.T) {
	fmt.Print("| questions → passages | passages | shellmem | FTS5 | FTS5 without stop words |\n|---|---|---|---|---|\n")
	// Each collection must beat FTS5 on its own. These do not, by so many questions, and must not get worse.
	losses := map[string]int{
		"example → rest of its tldr page, pt_BR":                 4,
		"sentence → rest of its paragraph, Debian Reference, es": 2,
	}
	all := slices.Concat(describedCommands(t), goComments(t), []collection{tldr(t, "es"), tldr(t, "pt_BR"), tldr(t, "zh")}, manuals(t), handbooks(t))
	for _, c := range all {
		t.Run(c.name, func(t *testing.T) {
			rand.New(rand.NewPCG(1, 2)).Shuffle(len(c.questions), func(i, j int) { c.questions[i], c.questions[j] = c.questions[j], c.questions[i] })
			if !c.askAll {
				c.questions = c.questions[:min(len(c.questions), evalQuestions)]
			}
			ours, plain, pruned := c.recall(t), c.recallOfFTS5(t, false), c.recallOfFTS5(t, true)
			fmt.Printf("| %s | %d | %.3f | %.3f | %.3f |\n", c.name, len(c.passages), ours, plain, pruned)
			lead := int(math.Round((ours - plain) * float64(len(c.questions))))
			if known, ok := losses[c.name]; ok && lead > 0 {
				t.Error("this is no longer a loss: say so here and in docs/search.md")
			} else if lead <= 0 && (!ok || -lead > known) {
				t.Errorf("FTS5 answers %d questions more", -lead)
			}
		})
	}
}

func (c *collection) recall(t *testing.T) float64 {
	user := testhome.New(t)
	h := user.Home()
	if c.as == KB {
		for i, text := range c.passages {
			user.Write(fmt.Sprintf("docs/p%d.txt", i), text)
		}
		_, err := kb.Add(h, "docs", user.Path("docs"))
		check(t, err)
	} else {
		var all []session.Record
		for i, text := range c.passages {
			id := session.ID(fmt.Sprint("p", i))
			r := session.Record{ID: id, Session: id, Kind: session.KindCommand, Command: text, Started: time.Unix(1e9, 0)}
			if c.as == Conversation {
				r.Kind = session.KindReply
			}
			all = append(all, r)
		}
		check(t, store.Update(h, func(w *store.Writer) error { _, err := w.Put(all...); return err }))
	}
	projects, err := project.Open(h)
	check(t, err)
	found := 0
	for _, q := range c.questions {
		result, err := Find(t.Context(), h, projects, Query{Text: q.text, Limit: evalDepth})
		check(t, err)
		if slices.ContainsFunc(result.Hits, func(hit Hit) bool {
			return strings.TrimSuffix(filepath.Base(hit.Source), ".txt") == fmt.Sprint("p", q.answer)
		}) {
			found++
		}
	}
	return float64(found) / float64(len(c.questions))
}

func (c *collection) recallOfFTS5(t *testing.T, dropStops bool) float64 {
	var script strings.Builder
	script.WriteString("CREATE VIRTUAL TABLE p USING fts5(text, tokenize='porter unicode61 remove_diacritics 2'); BEGIN;\n")
	for i, text := range c.passages {
		fmt.Fprintf(&script, "INSERT INTO p(rowid, text) VALUES (%d, CAST(x'%x' AS TEXT));\n", i, text)
	}
	script.WriteString("COMMIT;\n")
	for _, q := range c.questions {
		terms := strings.FieldsFunc(words.Fold(q.text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		if languages, _ := words.Guess(terms); dropStops {
			terms = slices.DeleteFunc(terms, languages[0].IsStop)
		}
		fmt.Fprintf(&script, "SELECT %d IN (SELECT rowid FROM p WHERE p MATCH '\"%s\"' ORDER BY bm25(p) LIMIT %d);\n", q.answer, strings.Join(terms, `" OR "`), evalDepth)
	}
	cmd := exec.Command("sqlite3", "-bail", "-init", os.DevNull, ":memory:")
	cmd.Stdin = strings.NewReader(script.String())
	out, err := cmd.Output()
	check(t, err)
	return float64(strings.Count(string(out), "1\n")) / float64(len(c.questions))
}

func publicData(t *testing.T, name string) []string {
	data, err := os.ReadFile(filepath.Join(testhome.Checkout(), "..", "shared", "data", "commands", name))
	if err != nil {
		t.Skip("the public data is not here: ", err)
	}
	return strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
}

// describedCommands uses NL2Bash, where some commands were described by several people.
func describedCommands(t *testing.T) []collection {
	commands := collection{name: "description → command", as: Command}
	prose := collection{name: "description → another description", as: Conversation}
	descriptions, numbers := publicData(t, "nl2bash/all.nl"), map[string]int{}
	for i, command := range publicData(t, "nl2bash/all.cm") {
		n, seen := numbers[command]
		if !seen {
			n, numbers[command] = len(commands.passages), len(commands.passages)
			commands.passages, prose.passages = append(commands.passages, command), append(prose.passages, descriptions[i])
		} else if descriptions[i] != prose.passages[n] {
			prose.questions = append(prose.questions, question{descriptions[i], n})
		}
		commands.questions = append(commands.questions, question{descriptions[i], n})
	}
	return []collection{commands, prose}
}

// tldr takes one example out of each page, and asks its description.
func tldr(t *testing.T, language string) collection {
	c := collection{name: "example → rest of its tldr page, " + language, as: KB}
	type example struct{ Page, Desc, Cmd string }
	var page []example
	for _, line := range append(publicData(t, "tldr."+language+".jsonl"), "{}") {
		var e example
		check(t, json.Unmarshal([]byte(line), &e))
		if len(page) > 0 && e.Page != page[0].Page {
			if n := len(page) / 2; n > 1 {
				c.questions, page = append(c.questions, question{page[n].Desc, len(c.passages)}), slices.Delete(page, n, n+1)
			}
			var text strings.Builder
			for _, e := range page {
				text.WriteString(e.Desc + ":\n" + e.Cmd + "\n\n")
			}
			c.passages, page = append(c.passages, text.String()), nil
		}
		page = append(page, e)
	}
	return c
}

// goComments takes one sentence out of the long comments of Go's standard
// library, and asks for the rest of the comment, or of all in its file.
func goComments(t *testing.T) []collection {
	short := collection{name: "sentence → rest of its paragraph", as: Conversation}
	long := collection{name: "sentence → rest of its long document", as: KB}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	check(t, err)
	seen := map[string]bool{}
	check(t, filepath.WalkDir(filepath.Join(strings.TrimSpace(string(root)), "src")+"/", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && slices.Contains([]string{"cmd", "vendor", "testdata", "syscall", "internal"}, entry.Name()) {
			return fs.SkipDir
		} else if !strings.HasSuffix(path, ".go") || strings.Contains(entry.Name(), "_") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return err
		}
		var paragraphs []string
		var asked []question
		for _, comment := range file.Comments {
			sentences := strings.SplitAfter(strings.Join(strings.Fields(comment.Text()), " "), ". ")
			n := len(sentences) / 2
			if length := len(strings.Fields(sentences[n])); len(sentences) < 4 || length < 6 || length > 25 || seen[sentences[n]] || seen[sentences[0]] {
				continue
			}
			seen[sentences[n]], seen[sentences[0]] = true, true
			short.questions = append(short.questions, question{sentences[n], len(short.passages)})
			asked = append(asked, question{sentences[n], len(long.passages)})
			paragraph := strings.Join(slices.Delete(sentences, n, n+1), "")
			short.passages, paragraphs = append(short.passages, paragraph), append(paragraphs, paragraph)
		}
		if len(paragraphs) > 2 {
			long.passages, long.questions = append(long.passages, strings.Join(paragraphs, "\n\n")), append(long.questions, asked...)
		}
		return nil
	}))
	return []collection{short, long}
}

// manuals takes one sentence out of each longer paragraph of two of Debian's
// manuals, in three languages. No choice was made on the Installation Guide.
func manuals(t *testing.T) (all []collection) {
	const reference, guide = "/usr/share/debian-reference/debian-reference.", "/usr/share/doc/installation-guide-amd64/"
	for _, m := range []struct {
		name, path string
		language   words.Language
	}{
		{"Debian Reference, en", reference + "en.txt.gz", words.English},
		{"Debian Reference, es", reference + "es.txt.gz", words.Spanish},
		{"Debian Reference, pt_BR", reference + "pt-br.txt.gz", words.Portuguese},
		{"Installation Guide, en", guide + "en/install.en.txt.gz", words.English},
		{"Installation Guide, es", guide + "es/install.es.txt.gz", words.Spanish},
		{"Installation Guide, pt", guide + "pt/install.pt.txt.gz", words.Portuguese},
	} {
		if text, err := exec.Command("gzip", "-dc", m.path).Output(); err != nil {
			t.Log("left out, because it is not installed: ", m.path)
		} else {
			all = append(all, paragraphs("sentence → rest of its paragraph, "+m.name, string(text), m.language))
		}
	}
	return all
}

// handbooks does the same with the Debian Administrator's Handbook, on which no choice was made either.
func handbooks(t *testing.T) (all []collection) {
	paragraph, tag := regexp.MustCompile(`(?s)<div class="para">(.*?)</div>`), regexp.MustCompile(`<[^>]*>`)
	for language, locale := range []string{words.English: "en-US", words.Portuguese: "pt-BR", words.Spanish: "es-ES"} {
		dir := "/usr/share/doc/debian-handbook/html/" + locale
		var texts []string
		for _, page := range testhome.Must(filepath.Glob(dir + "/*.html")) {
			for _, found := range paragraph.FindAllStringSubmatch(string(testhome.Must(os.ReadFile(page))), -1) {
				texts = append(texts, strings.Join(strings.Fields(html.UnescapeString(tag.ReplaceAllString(found[1], ""))), " "))
			}
		}
		if texts == nil {
			t.Log("left out, because it is not installed: ", dir)
			continue
		}
		c := paragraphs("sentence → rest of its paragraph, Handbook, "+locale[:2], strings.Join(texts, "\n\n"), words.Language(language))
		c.askAll = true
		all = append(all, c)
	}
	return all
}

func paragraphs(name, text string, language words.Language) collection {
	c := collection{name: name, as: KB}
	length := func(text string) int { return len(strings.Fields(text)) }
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		guess, sure := words.Guess(strings.Fields(words.Fold(paragraph)))
		if !sure || guess[0] != language || strings.Contains(paragraph, "|") {
			continue // not translated, or a table
		}
		sentences := strings.SplitAfter(strings.Join(strings.Fields(paragraph), " "), ". ")
		if n := len(sentences) / 2; length(paragraph) >= 25 && n > 0 && length(sentences[n]) >= 6 && length(sentences[0]) >= 6 {
			c.questions, sentences = append(c.questions, question{sentences[n], len(c.passages)}), slices.Delete(sentences, n, n+1)
		}
		c.passages = append(c.passages, strings.Join(sentences, ""))
	}
	return c
}
