package remedy

import (
	"path"
	"slices"
	"strings"
	"sync"

	"shellmem/internal/cmdline"
	"shellmem/summarize/lex"
	"shellmem/summarize/tool"
)

// commonWords appear in errors and commands without tying one to the other.
const commonWords = "the not for and with from error failed fatal could cannot unable found such file directory command " +
	"usr bin lib etc var tmp home local com org net http https www sudo run get set new all dev src app main test tests " +
	"name named module package line use user default true false yes please does exist are was has been while when " +
	"out too can you your will must may this that but any only into over after before there then than more some other " +
	"yaml yml json txt log conf config install add origin master no to in is of on by or at as be it if an up ok id io ns py sh go js ts tf md rf"

// kindWords say what sort of thing is meant, and not which.
const kindWords = "pod pods node container deploy deployment job jobs namespac releas branch role cluster bucket instanc databas " +
	"repository volum network stack servic server imag tabl group resourc"

// tellingWords returns the stems of the words that could tie a command to an error.
func tellingWords(text string) []string {
	words := slices.DeleteFunc(lex.Alphanumerics(strings.ToLower(text)), func(word string) bool {
		return len(word) < 2 || isCommon()[word] || lex.IsNumber(word) && len(word) < 4
	})
	for i, word := range words {
		words[i] = lex.Stem(word)
	}
	return words
}

// subjectsOf returns the words for what a call acts on, without its verb and its account or host.
func subjectsOf(c *tool.Call) []string {
	parts := slices.Clone(c.Files)
	for _, arg := range c.Argv() {
		if _, value, assigns := strings.Cut(arg, "="); assigns && c.Variable() != "" {
			parts = append(parts, value)
		} else if cmdline.Among(c.Name, fileShufflers) && !lex.StartsAny(arg, "/", "~") || !c.Known() && path.IsAbs(arg) || lex.StartsAny(arg, "s3://", "gs://") {
			parts = append(parts, path.Base(arg)) // the folders are in all of a project's or a tool's errors
		} else if !slices.Contains(c.Named[:], arg) || slices.Contains(c.Targets, arg) {
			parts = append(parts, arg)
		}
	}
	for _, a := range c.Assigns {
		// That a variable belongs to the tool does not say what it is for.
		if owner, rest, _ := strings.Cut(strings.ToLower(a.Name), "_"); tool.Named(owner) != nil {
			parts = append(parts, rest)
		} else {
			parts = append(parts, a.Name)
		}
	}
	for i, part := range parts {
		if host := lex.HostOf(part); lex.IsHostname(host) && c.Effect != tool.Install {
			parts[i] = strings.Replace(part, host, lex.ShortHost(host), 1) // a company's domain is in everything
		}
	}
	words := tellingWords(strings.Join(parts, " "))
	if c.Family != "make" {
		words = lex.Without(words, tellingWords(c.Verb))
	}
	if c.Effect == tool.Install {
		words = append(words, c.Targets...) // "jq" is short, but it is the whole point
	}
	return words
}

var isCommon = sync.OnceValue(func() map[string]bool { return setOf(strings.Fields(commonWords)) })

func setOf(words []string) map[string]bool {
	set := make(map[string]bool, len(words))
	for _, word := range words {
		set[word] = true
	}
	return set
}

// undoneBy returns the stems of the states that a verb ends: "lock" for "unlock".
func undoneBy(verb string) []string {
	switch verb {
	case "detach":
		return []string{"attach"}
	case "enabl", "activat":
		return []string{"disabl", "inactiv"}
	case "resum", "thaw", "unfreez":
		return []string{"suspend", "paus", "frozen"}
	}
	if state, ok := strings.CutPrefix(verb, "un"); ok {
		return []string{state}
	}
	return nil
}

// compounds returns each two words of a line as one, as commands spell them: "safemode".
func compounds(line string) []string {
	words := lex.Alphanumerics(strings.ToLower(line))
	for i := 1; i < len(words); i++ {
		words[i-1] = lex.Stem(words[i-1] + words[i])
	}
	return words
}

// A vocabulary is the telling words of a deed, which is weighed for many failures.
type vocabulary struct {
	subjects []string
	all      []string // with those of its program and verb
}

// words works them out when they are first needed.
func (d deed) words() *vocabulary {
	if c := d.Acting(); d.vocabulary.all == nil {
		d.vocabulary.subjects = slices.Clip(subjectsOf(c))
		d.vocabulary.all = append(append([]string{}, tellingWords(c.Name+" "+c.Verb)...), d.vocabulary.subjects...)
	}
	return d.vocabulary
}
