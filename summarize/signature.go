package summarize

import (
	"fmt"
	"hash/fnv"
	"net/netip"
	"path"
	"slices"
	"strings"
	"unicode"

	"shellmem/internal/cmdline"
)

// instanceNouns are followed by the name of one thing among many of its kind.
// The same trouble with another such thing is the same error.
const instanceNouns = "pod pods node nodes container containers deployment deployments deployment.apps deployments.apps " +
	"statefulset job jobs namespace namespaces release branch user role profile account project subscription " +
	"cluster context workspace bucket instance database repository volume network stack process name"

// connectives follow a noun without naming anything.
const connectives = "is are was has have had does did not no name named with without to for in on at of or and but " +
	"that already cannot can could may must failed error exists the a an by from"

// signature is equal for two errors that differ only in ids, times, ports,
// paths and whichever account or object they happened to meet. own holds the
// words that the command and its context supplied. A broad signature ignores
// those even where they name what is missing or cannot be reached.
func signature(c complaint, program string, own []string, broad bool) string {
	words := essence(c, own, broad)
	if len(words) == 0 {
		return ""
	}
	// So few words could come from any program, for any reason.
	if broad || len(words) < 4 || c.symptom == exhausted || c.score <= scoreWrapUp {
		words = append(words, program)
	}
	sum := fnv.New64a()
	sum.Write([]byte(strings.Join(words, " ")))
	return fmt.Sprintf("%016x", sum.Sum64())
}

// essence returns the words of an error that tell it from other errors.
func essence(c complaint, own []string, broad bool) []string {
	line := canonical(c.line)
	if i := strings.LastIndex(line, ": "); i >= 0 && c.symptom == exhausted && symptomOf(line[i:]) == exhausted {
		line = line[i:] // whichever step happened to need the last of it
	}
	tokens := Tokens(strings.ReplaceAll(line, " -> ", " → "))
	var words []string
	for i, token := range tokens {
		var before string
		if i > 0 {
			before = strings.ToLower(tokens[i-1])
		}
		word := strings.ToLower(token)
		switch {
		case isStatusCode(word, before):
		case cmdline.Among(word, "get head post put") && i+1 < len(tokens) && strings.Contains(tokens[i+1], "://"):
			continue // which request met the error
		case strings.HasPrefix(word, "gcloud."), c.symptom == denied && cmdline.Among(before, "table view sequence"):
			continue // the subcommand, or one of many that need the same grant
		case before == "→" || i+1 < len(tokens) && tokens[i+1] == "→":
			continue // git's "main -> main"
		case cmdline.Among(before, instanceNouns) && !cmdline.Among(word, connectives) && looksNamed(line, token, own):
			continue
		case cmdline.Among(word, "jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun utc gmt ms"):
			continue
		case cmdline.Among(before, "in from at under") && startsAny(word, "/", "~/"):
			continue // where it was looked for
		case (c.symptom == missing || c.symptom == misuse) && (!broad || !slices.Contains(own, token)):
			word = missingName(word, i == 0)
		case c.symptom == unreachable && !broad && isHostname(hostOf(word)) && !isGenerated(hostOf(word)):
			// Nothing else in such an error says which service is down.
			word = withoutIDs(hostOf(word))
		case IsValue(token), slices.Contains(own, token), isHostname(hostOf(word)), hostOf(word) == "localhost":
			continue
		}
		if word != "" {
			words = append(words, word)
		}
	}
	return words
}

// canonical rewrites the errors that have several spellings into one.
func canonical(line string) string {
	if name := missingProgram(line); name != "" {
		return "command not found: " + name
	}
	if rest := withoutShell(line); rest != line {
		// bash names the file first, zsh last.
		if what, file, ok := strings.Cut(rest, ": "); ok && strings.Contains(what, " ") && !strings.Contains(file, " ") {
			return file + ": " + what
		}
		return rest
	}
	if i := strings.Index(strings.ToLower(line), serverSays); i >= 0 && i < len(line) {
		return line[i:]
	}
	if _, state, ok := strings.Cut(line, ": Unit "); ok && strings.Contains(state, " is ") {
		return "the systemd unit is " + between(state, " is ", "\n")
	}
	if _, cause, ok := strings.Cut(line, "denied: "); ok && symptomOf(cause) == loggedOut {
		return cause // a registry's answer, which push and pull wrap differently
	}
	// Which AWS call met the error matters only if that call is what is denied.
	if code := between(line, "An error occurred (", ")"); code != "" && !strings.Contains(code, "Denied") {
		_, message, _ := strings.Cut(line, " operation")
		return code + message
	}
	if _, cause, ok := strings.Cut(line, "api error "); ok {
		return cause
	}
	// Ansible names the host, and compilers the file, before the error.
	if _, rest, ok := strings.Cut(line, "]: "); ok && strings.HasPrefix(line, "fatal: [") {
		return rest
	}
	if hasSourcePosition(line) {
		_, line, _ = strings.Cut(line, " ")
	}
	return line
}

// withoutShell drops the "bash: line 3: " before a shell's own error.
func withoutShell(line string) string {
	shell, rest, ok := strings.Cut(line, ": ")
	if !ok || !cmdline.Among(strings.TrimPrefix(path.Base(shell), "-"), "bash zsh sh dash") {
		return line
	}
	if position, after, ok := strings.Cut(rest, ": "); ok && isNumber(strings.TrimPrefix(position, "line ")) {
		return after
	}
	return rest
}

// missingProgram returns the name in any shell's "command not found".
func missingProgram(line string) string {
	if _, name, ok := strings.Cut(line, "command not found: "); ok {
		return name
	}
	if name := between(line, "exec: executable ", " not found"); name != "" {
		return name // a cluster's credential plugin
	}
	if strings.HasPrefix(line, "Command '") && strings.Contains(line, "' not found") {
		return between(line, "'", "'")
	}
	rest, ok := strings.CutSuffix(line, ": command not found")
	if !ok && containsAny(line, "sh: ", "make: ") {
		rest, ok = strings.CutSuffix(line, ": not found")
	}
	if !ok && startsAny(line, "make: ", "env: ", "/usr/bin/env: ") {
		rest, ok = strings.CutSuffix(line, ": No such file or directory")
	}
	if !ok || strings.Contains(rest, `\r`) { // there the line ends are at fault
		return ""
	}
	return strings.Trim(rest[strings.LastIndexByte(rest, ' ')+1:], "'‘’")
}

// Tokens splits text into words, leaving paths, addresses and ids whole.
func Tokens(text string) []string {
	tokens := strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("\"'`‘’“”«»()[]{}<>,;=|\\", r)
	})
	for i, token := range tokens {
		tokens[i] = strings.TrimLeft(strings.TrimRight(token, ".:!?*"), ":*#")
	}
	return slices.DeleteFunc(tokens, func(token string) bool { return strings.Trim(token, "-") == "" })
}

func isStatusCode(word, before string) bool {
	return len(word) == 3 && isNumber(word) && (word[0] == '4' || word[0] == '5') &&
		(cmdline.Among(before, "error status statuscode code http response") || strings.HasPrefix(before, "http/"))
}

// looksNamed tells "branch main" from "branch protection".
func looksNamed(line, token string, own []string) bool {
	return strings.ContainsAny(token, "-_/.:0123456789") || slices.Contains(own, token) ||
		containsAny(line, `"`+token+`"`, "'"+token+"'", "("+token+")", token+`\"`)
}

// missingName keeps what is missing, which is the whole point of such an
// error, and drops where it was looked for.
func missingName(word string, speaker bool) string {
	switch {
	case speaker && strings.Contains(word, "/"), IsID(word) && strings.Trim(word, "0123456789abcdef-") == "":
		return ""
	case strings.Contains(word, "://"), strings.HasPrefix(word, "arn:"):
		return ""
	case startsAny(word, "/", "./", "../", "~/"), strings.Contains(word, "/") && !isHostname(word[:strings.IndexByte(word, '/')]) && path.Ext(word) != "":
		word = path.Base(word)
	}
	return withoutIDs(word)
}

func withoutIDs(word string) string {
	return strings.Join(slices.DeleteFunc(alphanumerics(word), isIDPart), "-")
}

// IsValue reports whether a token is a path, address, number or id: something
// that belongs to one occurrence of an error.
func IsValue(token string) bool {
	return strings.ContainsAny(token, "/@") && token != "i/o" || IsID(token)
}

// IsID reports whether a token holds a number or a generated name.
func IsID(token string) bool {
	return strings.ContainsAny(token, "0123456789") && slices.ContainsFunc(alphanumerics(token), isIDPart)
}

// isIDPart tells "7d9f8b" and "30s" from "ec2", "psycopg2" and "E0432".
func isIDPart(part string) bool {
	if strings.HasSuffix(part, "25519") {
		return false // a kind of key
	}
	digits, changes := 0, 0
	for i := range len(part) {
		if isDigit(part[i]) {
			digits++
		}
		if i > 0 && isDigit(part[i]) != isDigit(part[i-1]) {
			changes++
		}
	}
	hex := strings.Trim(part, "0123456789abcdef") == ""
	return isDigit(part[0]) || digits > 0 && len(part) >= 5 && (changes >= 2 || digits > 4 || hex && len(part) > 5)
}

// hostOf returns the host in a URL, "user@host:path" or "host:port".
func hostOf(address string) string {
	if _, rest, ok := strings.Cut(address, "://"); ok {
		address = rest
	}
	address, _, _ = strings.Cut(address, "/")
	address = address[strings.LastIndexByte(address, '@')+1:]
	address, _, _ = strings.Cut(address, ":")
	return address
}

// isHostname tells "db.acme.internal" from "main.go", "nginx.service" and "10.0.0.5".
func isHostname(host string) bool {
	return strings.Contains(host, ".") && cmdline.Among(host[strings.LastIndexByte(host, '.')+1:],
		"com net org io dev app cloud co ai br es pt uk de eu us in gov edu test example invalid internal local lan corp svc")
}

func isAddress(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}
