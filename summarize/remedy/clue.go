package remedy

import (
	"path"
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/summarize/fault"
	"shellmem/summarize/lex"
	"shellmem/summarize/step"
	"shellmem/summarize/tool"
)

// clues are what a failure says about its own cause.
type clues struct {
	names  []string        // the telling words of the error line and the command
	output string          // in lower case
	words  map[string]bool // the telling words of the output
	typed  []string        // and of the whole command
	tokens []string        // of the error line and the command
	hosts  []string        // that the command was after
}

// wordsRead is how much of the end of an output, in bytes, can speak for a deed.
const wordsRead = 1024

func cluesOf(f *step.Step) clues {
	text := f.Complaint.Line + " " + strings.Join(f.Main.Targets, " ")
	// The project's own folder is in half of all paths.
	for _, folder := range [...]string{f.Cwd, f.Project} {
		if len(folder) > 1 {
			text = strings.ReplaceAll(text, folder, "")
		}
	}
	k := clues{names: tellingWords(text), tokens: lex.Tokens(text), output: strings.ToLower(strings.Join(lex.Edges(f.Output, 20, 40), "\n"))}
	k.words = setOf(append(tellingWords(f.Complaint.Line+"\n"+k.output[max(len(k.output)-wordsRead, 0):]), compounds(f.Complaint.Line)...))
	k.typed = tellingWords(f.Main.Name + " " + strings.Join(f.Main.Argv(), " "))
	for _, address := range append(slices.Clip(k.tokens), f.Main.Named[tool.Machine], f.Main.Named[tool.Server]) {
		if host := lex.HostOf(address); host != "" {
			k.hosts = append(k.hosts, lex.ShortHost(host))
		}
	}
	if name := fault.MissingProgram(f.Complaint.Line); name != "" {
		k.names = append(tellingWords(name), strings.ToLower(name))
		return k
	}
	if f.Complaint.Symptom == fault.Missing {
		k.names = append(k.names, strings.ToLower(lex.Between(f.Complaint.Line, "named '", "'")))
	}
	if !f.Main.Known() {
		k.names = append(k.names, tellingWords(f.Main.Name)...)
	} else if f.Main.Tool.Tag == "python" {
		k.names = lex.Without(k.names, []string{f.Main.Name}) // its own modules are in its tracebacks
	}
	return k
}

// name reports whether the call names something that the error names.
func (k clues) name(c *tool.Call, subjects []string) bool {
	// An id, a path or a setting is telling wherever in the output it stands.
	if slices.ContainsFunc(c.Targets, func(word string) bool {
		word, _, setting := strings.Cut(word, "=")
		isPath := strings.Count(word, "/") > 1 && !strings.HasPrefix(word, ".")
		return (setting && len(word) > 7 || isPath || lex.IsNumber(word) && len(word) > 3 || lex.IsGenerated(word)) && strings.Contains(k.output, strings.ToLower(word))
	}) {
		return true
	}
	// Packages and services wrap the name that they provide: pyyaml, libssl-dev, postgresql.
	wraps := c.Effect == tool.Install || c.Effect == tool.Start
	return slices.ContainsFunc(subjects, func(word string) bool {
		return (c.Tool.Tag == "" || !cmdline.Among(word, kindWords)) && slices.ContainsFunc(k.names, func(name string) bool {
			return word == name || wraps && min(len(name), len(word)) > 3 && !cmdline.Among(name, kindWords) && (strings.Contains(word, name) || strings.Contains(name, word))
		})
	})
}

// echoes returns the words of the call that are in the output too, without those
// that the failed command put there: what the call has to do with the complaint itself.
func (k clues) echoes(d deed) []string {
	var found []string
	for _, word := range d.words().all {
		if len(word) > 2 && (k.words[word] || k.undone(word)) && !slices.Contains(k.typed, word) {
			found = append(found, word)
		}
	}
	return found
}

// undone reports whether the output tells of a state that the verb ends.
func (k clues) undone(verb string) bool {
	return slices.ContainsFunc(undoneBy(verb), func(state string) bool { return k.words[state] })
}

// callFor reports whether the error is of a subject that the call's tool is there to mend.
func (k clues) callFor(c *tool.Call) bool {
	if lex.StartsAny(c.Variable(), "lc_", "lang") {
		return lex.ContainsAny(k.output, "locale", "codec", "encoding")
	}
	if c.Effect == tool.Login && slices.Contains(k.typed, lex.Stem(c.Name)) && strings.Contains(k.output, "authenticat") {
		return true
	}
	for subject := range lex.Items(c.Tool.Mends) {
		if strings.Contains(k.output, subject) {
			return true
		}
	}
	return false
}

// isAbout reports whether the failed command was after that machine, under any of its names.
func (k clues) isAbout(target string) bool {
	return slices.Contains(k.hosts, lex.ShortHost(lex.HostOf(target)))
}

// quote reports whether the error or the command has the very name that the call acts on.
func (k clues) quote(c *tool.Call) bool {
	return slices.ContainsFunc(c.Targets, func(target string) bool {
		return !cmdline.Among(target, fault.InstanceNouns) && (slices.Contains(k.tokens, target) || slices.Contains(k.tokens, path.Base(target)))
	})
}

// tellOfKind reports whether the error speaks of the sort of thing in the call's
// verb, as "network" is in "docker network prune".
func (k clues) tellOfKind(c *tool.Call) bool {
	return slices.ContainsFunc(tellingWords(c.Verb), func(word string) bool { return cmdline.Among(word, kindWords) && k.words[word] })
}

// showsPath reports whether the output has the file, or one below it.
func (k clues) showsPath(file string) bool {
	file = strings.ToLower(path.Clean(file))
	return slices.ContainsFunc(lex.Tokens(k.output), func(token string) bool { return token == file || strings.HasPrefix(token, file+"/") })
}
