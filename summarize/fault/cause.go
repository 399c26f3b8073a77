package fault

import (
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/summarize/lex"
)

// connectives join the words of an error without naming anything.
const connectives = "is are was be been has have had does did not no name named with without to for in on at of or and but " +
	"that this it your already cannot can could may must failed error exists the a an by from when while because"

// commonplaces are the words of the errors that any program may meet for any
// reason, such as those of the system calls.
const commonplaces = "fatal err errno failure unable t couldn such file files directory found exist permission denied operation " +
	"permitted access forbidden unauthorized connection connect refused reset peer dial tcp timed out timeout context deadline " +
	"exceeded i/o waiting condition invalid argument unknown internal server status code exit unexpected eof request requested url returned " +
	"rpc desc occurred space left device too many open memory allocate disk full resource temporarily unavailable busy port after encoded message"

// telling is how many uncommon words make a cause, whatever is wrapped around it.
const telling = 4

// A cause is the words that tell an error from other errors.
type cause struct {
	words    []string
	uncommon int
	named    bool // it holds the name of a file, module or object
}

// causes returns the ends of an error's chain, each longer than the one before,
// up to the first that is telling. Programs wrap one cause in many ways, but
// "permission denied" alone says nothing, so it takes what stands before it.
//
// own holds the words that the command and its context supplied. With broad,
// those are ignored even where they name what is missing or cannot be reached.
func (c Complaint) causes(own []string, broad bool) []cause {
	line := withoutAdvice(Canonical(c.Line))
	if !c.released {
		line = withoutEchoes(line, own)
	}
	links := chain(withoutDumps(line))
	var found []cause
	var sum cause
	if c.Symptom == Unreachable && !broad {
		sum.words = hostsIn(line) // nothing else in such an error says which service is down
	}
	for i, link := range slices.Backward(links) {
		words, named := c.essence(link, own, broad)
		sum = cause{append(words, sum.words...), sum.uncommon + uncommon(words), sum.named || named}
		found = append(found, sum)
		needed := telling
		if c.Symptom == Bug || c.Symptom == Denied && SymptomOf(link) == Denied {
			needed *= 2 // what was refused, and where, tends to come before
		}
		if sum.uncommon >= needed && (sum.named || !c.AboutAName() || sum.uncommon >= 2*telling) ||
			c.Symptom == Exhausted && i == len(links)-1 && SymptomOf(link) == Exhausted { // whichever step needed the last of it
			break
		}
	}
	return found
}

// chain splits an error at its colons, without the labels that it opens with.
func chain(line string) []string {
	links := strings.Split(strings.ReplaceAll(line, " -> ", " → "), ": ")
	if i := slices.Index(links, "ERROR"); i >= 0 && i+1 < len(links) {
		links = links[i+1:] // a database server's own words, which its clients introduce in many ways
	}
	last := len(links) - 1
	if before, aside, ok := strings.Cut(links[last], " ("); ok && strings.Count(aside, " ") > telling && SymptomOf(aside) > Vague && !strings.ContainsAny(aside, "(=") {
		links = append(links[:last], before, aside) // a cause in brackets
	} else if last > 0 && lex.StartsAny(links[last], "(", "[") && !Suspect(links[last]) && uncommon(lex.Tokens(strings.ToLower(links[last-1]))) > telling {
		links = links[:last] // a list of the things concerned
	}
	if len(links) > 2 && strings.Contains(links[0], "/") && !strings.Contains(links[0], " ") {
		links = links[1:] // a script, whose name is a path like any other
	}
	for len(links) > 1 && isLabel(strings.ToLower(links[0])) {
		links = links[1:]
	}
	return links
}

func isLabel(link string) bool {
	words := lex.Alphanumerics(link)
	return len(words) == 0 || lex.StartsAny(link, "error from server", "error response from", "error when ", "command output") ||
		!strings.Contains(link, " ") && strings.Contains(link, ".") && lex.EndsAny(link, "error", "exception") || // a library's class for it
		len(words) <= 2 && cmdline.Among(words[len(words)-1], "error fatal failed e err")
}

func uncommon(words []string) (n int) {
	for _, word := range words {
		if !cmdline.Among(word, connectives) && !cmdline.Among(word, commonplaces) && !strings.HasSuffix(word, "n't") {
			n++
		}
	}
	return n
}

// essence returns the words of one link that are the same at each occurrence.
func (c Complaint) essence(link string, own []string, broad bool) (words []string, named bool) {
	if !c.AboutAName() && c.Symptom != Bug {
		link = withoutQuotedNames(link)
	}
	tokens := lex.Tokens(link)
	for i, token := range tokens {
		var before, after string
		if i > 0 {
			before = strings.ToLower(tokens[i-1])
		}
		if i+1 < len(tokens) {
			after = tokens[i+1]
		}
		word := strings.ToLower(token)
		switch {
		case isStatusCode(word, before):
		case c.isIncidental(before, word, after):
			continue
		case cmdline.Among(before, InstanceNouns) && !cmdline.Among(word, connectives) && (looksNamed(link, token, own) || c.isProse(tokens) || before == "name" && !c.AboutAName()):
			continue
		case named && lex.StartsAny(word, "/", "~/"):
			continue // what is missing has been named, and this is where
		case c.AboutAName() && (!broad || !slices.Contains(own, token)):
			word = missingName(word)
			named = named || word != "" && (len(tokens) == 1 || looksNamed(link, token, own))
		case lex.IsValue(token), slices.Contains(own, token), lex.IsHostname(lex.HostOf(word)), lex.HostOf(word) == "localhost":
			continue
		case (cmdline.Among(before, "on by as") || strings.Contains(link, "("+word+") ")) && !cmdline.Among(word, connectives) && token == word && c.isProse(tokens):
			continue // a machine or a person
		}
		if word != "" && !cmdline.Among(word, "… error fatal sqlstate") {
			words = append(words, word)
		}
	}
	return words, named
}

// isProse reports whether a link says so much that one word may go unheeded, in
// a place where names stand.
func (c Complaint) isProse(tokens []string) bool {
	return len(tokens) >= 2*telling && !c.AboutAName() && c.Symptom != Bug
}

// isIncidental reports whether a word tells of the occasion, and not of the error.
func (c Complaint) isIncidental(before, word, after string) bool {
	return cmdline.Among(word, "get head post put") && (after == "" || strings.Contains(after, "://")) || // which request met it
		cmdline.Among(before, "on by") && after == "s" || // whose
		strings.HasPrefix(word, "gcloud.") || // which subcommand did
		c.Symptom == Denied && cmdline.Among(before, "table view sequence") || // one of many that need the same grant
		before == "" && strings.Contains(word, ".errors.") || // the class that a driver gave it
		before == "to" && c.Symptom == Missing && after == "" || // the value that something should have
		before == "at" && after == "line" && !c.released || // which script did
		before == "→" || after == "→" || // git's "main -> main"
		cmdline.Among(word, "jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun utc gmt ms") || cmdline.Among(word, "am pm") && !c.released ||
		cmdline.Among(before, "in from at under on") && lex.StartsAny(word, "/", "~/") // where it was looked for
}

func isStatusCode(word, before string) bool {
	return len(word) == 3 && lex.IsNumber(word) && (word[0] == '4' || word[0] == '5') &&
		(before == "" || cmdline.Among(before, "error status statuscode code http response") || strings.HasPrefix(before, "http/"))
}
