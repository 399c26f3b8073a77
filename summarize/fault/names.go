package fault

import (
	"path"
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/summarize/lex"
)

// withoutQuotedNames drops the few words between quotes, unless they are the error's subject.
func withoutQuotedNames(link string) string {
	const longestName = 3 // words
	var kept strings.Builder
	for {
		from := strings.IndexAny(link, "\"'`")
		if from < 0 {
			return kept.String() + link
		}
		before, rest := link[:from], link[from+1:]
		quoted, after, closed := strings.Cut(rest, link[from:from+1])
		if !closed || from > 0 && lex.IsLetter(before[from-1]) { // an apostrophe
			kept.WriteString(link[:from+1])
			link = rest
			continue
		}
		kept.WriteString(before)
		words := lex.Alphanumerics(strings.ToLower(before))
		isSubject := kept.Len() == 0 && strings.HasPrefix(after, " is not ")
		if isSubject || len(words) > 0 && cmdline.Among(words[len(words)-1], definingWords) || strings.Count(quoted, " ") >= longestName ||
			strings.Contains(quoted, " ") && SymptomOf(quoted) > Vague {
			kept.WriteString(`"` + withoutQuotedNames(quoted) + `"`)
		}
		link = after
	}
}

// looksNamed tells "branch main" from "branch protection".
func looksNamed(link, token string, own []string) bool {
	return strings.ContainsAny(token, "-_/.:0123456789") || slices.Contains(own, token) ||
		lex.ContainsAny(link, `"`+token+`"`, "'"+token+"'", "`"+token+"`", "("+token+")", token+`\"`)
}

// missingName keeps what is missing, which is the whole point of such an
// error, and drops where it was looked for.
func missingName(word string) string {
	switch {
	case lex.IsID(word) && strings.Trim(word, "0123456789abcdef-") == "":
		return ""
	case strings.Contains(word, "://"), strings.HasPrefix(word, "arn:"):
		return ""
	case lex.StartsAny(word, "/", "./", "../", "~/"), strings.Contains(word, "/") && !lex.IsHostname(word[:strings.IndexByte(word, '/')]) && path.Ext(word) != "":
		word = path.Base(word)
	}
	return lex.WithoutIDs(word)
}

// withoutDumps drops the values that Go programs print whole, between braces.
func withoutDumps(line string) string {
	from, to := strings.IndexByte(line, '{'), strings.LastIndexByte(line, '}')
	if from < 1 || to < from || !lex.IsLetter(line[from-1]) {
		return line
	}
	return line[:from] + line[to+1:]
}

// withoutEchoes drops what an error only repeats of the request: the query of a
// URL, and an argument of several words.
func withoutEchoes(line string, own []string) string {
	for _, arg := range own {
		if strings.Contains(arg, " ") {
			line = strings.ReplaceAll(line, arg, "")
		}
	}
	if !strings.Contains(line, "?") {
		return line
	}
	fields := strings.Split(line, " ")
	for i, field := range fields {
		if address, query, ok := strings.Cut(field, "?"); ok && strings.Contains(address, "://") {
			fields[i] = address + query[len(strings.TrimRight(query, `"':.`)):]
		}
	}
	return strings.Join(fields, " ")
}

func hostsIn(line string) []string {
	var hosts []string
	for _, token := range lex.Tokens(strings.ToLower(line)) {
		if host := lex.HostOf(token); lex.IsHostname(host) && !lex.IsGenerated(host) && !slices.Contains(hosts, lex.WithoutIDs(host)) {
			hosts = append(hosts, lex.WithoutIDs(host))
		}
	}
	return hosts
}

// addressIn returns the first "host:port" of a line, or "".
func addressIn(line string) string {
	for _, token := range lex.Tokens(line) {
		if host, port, _ := strings.Cut(token, ":"); lex.IsNumber(port) && (lex.IsAddress(host) || lex.IsHostname(host) || host == "localhost") {
			return token
		}
	}
	return ""
}

// InstanceNouns are followed by the name of one thing among many of its kind.
// The same trouble with another such thing is the same error.
const InstanceNouns = "pod pods node nodes container containers deployment deployments deployment.apps deployments.apps " +
	"statefulset job jobs namespace namespaces release branch user role profile account project subscription " +
	"cluster context workspace bucket instance database repository volume network stack process name"

// definingWords are followed by a name that is the very subject of the error.
const definingWords = "unknown unsupported unrecognized invalid bad option directive parameter variable field " +
	"key kind resource constraint webhook collation function type"
