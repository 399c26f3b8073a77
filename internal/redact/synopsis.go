package redact

import (
	"slices"
	"strings"

	"shellmem/internal/cmdline"
)

// A synopsis says where a command takes a secret, much as a manual would:
//
//	login -p SECRET        the value of an option, if the word login is there too
//	-pSECRET               a value that must touch its option
//	add_user|adduser _ SECRET   the second operand after either word
//	^set ... SECRET        the last operand, if set is the first argument
//
// Its last term says what the argument holds:
//
//	SECRET        a secret, whatever it looks like
//	WORD          one unless it is an ordinary word, a host or a resource
//	TOKEN         one if it looks generated
//	USER:SECRET   also with % or a comma
//	USER/SECRET   with or without @DATABASE, unless the synopsis has it too
//	KEY=SECRET    each such operand, or the option's value
//	COOKIES

// mayApply spares most commands the parser. args is their text after the program.
func mayApply(synopsis, args string) bool {
	first, _, _ := strings.Cut(synopsis, " ")
	first, anchored := strings.CutPrefix(first, "^")
	if cmdline.Among(first, "TOKEN WORD SECRET _ ... USER/SECRET USER:SECRET") || strings.Contains(first, "@") && strings.Contains(args, "@") {
		return strings.TrimSpace(args) != ""
	}
	for word := range strings.SplitSeq(strings.TrimSuffix(first, "SECRET"), "|") {
		if anchored && strings.HasPrefix(strings.TrimLeft(args, ` "'`), word) || !anchored && strings.Contains(args, word) ||
			len(word) == 2 && word[0] == '-' && strings.Contains(args, " -") && strings.Contains(args, word[1:]) {
			return true
		}
	}
	return false
}

// invocation is the arguments of a command that starts at offset.
type invocation struct {
	*scanner
	offset int
	args   []cmdline.Word
}

func (in invocation) apply(synopsis string) {
	terms := strings.Fields(synopsis)
	holds, terms := terms[len(terms)-1], terms[:len(terms)-1]
	options := ""
	if n := len(terms) - 1; n >= 0 && terms[n][0] == '-' {
		options, terms = strings.ReplaceAll(terms[n], "|", " "), terms[:n]
	}
	rest, skipped, last := in.args, 0, false
	for _, term := range terms {
		switch words, anchored := strings.CutPrefix(strings.ReplaceAll(term, "|", " "), "^"); term {
		case "_":
			skipped++
		case "...":
			last = true
		default:
			at := slices.IndexFunc(in.args, func(w cmdline.Word) bool { return isOneOf(w.Text, words) })
			if at < 0 || anchored && at > 0 {
				return
			}
			if term[0] != '-' {
				rest = in.args[at+1:]
			}
		}
	}
	switch prefix, touches := strings.CutSuffix(holds, "SECRET"); {
	case options != "":
		for i := range in.args {
			// After the -t of Azure's tools, a UUID is a tenant.
			if w, skip, ok := optionValue(in.args[i:], options); ok && (holds != "TOKEN" || !hasWord(in.lineBefore(in.offset), "az azcopy azd")) {
				in.mask(holds, w, skip)
			}
		}
	case touches && prefix != "" && !isUpper(prefix[0]):
		in.touching(prefix)
	case holds == "KEY=SECRET" || strings.HasPrefix(holds, "USER/"):
		for _, w := range operands(rest, false) {
			in.mask(holds, w, 0)
		}
	default:
		// Nothing says which options take a value, so suppose that all do unless that leaves too few operands.
		words := operands(rest, true)
		if len(words) <= skipped && holds != "TOKEN" {
			words = operands(rest, false)
		}
		if last && len(words) > skipped {
			skipped = len(words) - 1
		}
		// In a sentence, more words follow.
		if skipped < len(words) && (holds != "WORD" || skipped == len(words)-1) {
			in.mask(holds, words[skipped], 0)
		}
	}
}

// isOneOf reports whether an argument is one of words, is a --type of it, or has it in a cluster of options.
func isOneOf(arg, words string) bool {
	name, value, _ := strings.Cut(arg, "=")
	return cmdline.Among(name, words) || name == "--type" && cmdline.Among(value, words) ||
		len(words) == 2 && words[0] == '-' && isCluster(arg) && strings.Contains(arg, words[1:])
}

func isCluster(arg string) bool {
	return len(arg) >= 2 && len(arg) <= 6 && arg[0] == '-' && all(arg[1:], isLetter)
}

func operands(args []cmdline.Word, optionsTakeValues bool) (words []cmdline.Word) {
	for i := 0; i < len(args); i++ {
		if text := args[i].Text; !strings.HasPrefix(text, "-") && !hasAny(text, strings.HasPrefix, "/user: /add /domain") || generated(text) && !strings.Contains(text, "=") {
			words = append(words, args[i])
		} else if optionsTakeValues && text[0] == '-' && !strings.Contains(text, "=") && i+1 < len(args) && !strings.HasPrefix(args[i+1].Text, "-") {
			i++
		}
	}
	return words
}

// optionValue finds the value of the option that args starts with, if it is one
// of options: the word that holds it, and where in that word it starts.
func optionValue(args []cmdline.Word, options string) (w cmdline.Word, skip int, ok bool) {
	arg := args[0].Text
	if len(arg) < 2 || arg[0] != '-' {
		return w, 0, false
	}
	name, _, joined := strings.Cut(arg, "=")
	switch {
	case joined && cmdline.Among(name, options):
		return args[0], len(name) + 1, true
	case cmdline.Among(arg, options) || isCluster(arg) && cmdline.Among("-"+arg[len(arg)-1:], options) && !cmdline.Among(arg[:2], options): // -su is -s and -u
		if len(args) > 1 && (!strings.HasPrefix(args[1].Text, "-") || generated(args[1].Text)) {
			return args[1], 0, true
		}
	case cmdline.Among(arg[:2], options) && (len(arg) > 8 || !all(arg[1:], isLower)) && !ordinary(arg) || cmdline.Among(arg[:2], options) && chosen(arg[2:]):
		return args[0], 2, true
	}
	return w, 0, false
}

// touching masks what follows prefix in any argument.
func (in invocation) touching(prefix string) {
	for i, arg := range in.args {
		if field, ok := strings.CutPrefix(prefix, ","); ok { // one field of a list
			if at := strings.Index(","+arg.Text, prefix); at >= 0 {
				value, _, _ := strings.Cut(arg.Text[at+len(field):], ",")
				arg.Text = arg.Text[:at+len(field)] + value
				in.word(in.offset, arg, at+len(field))
			}
			continue
		}
		// The -p of docker and find can follow the word mysql.
		if !strings.HasPrefix(arg.Text, prefix) || isPorts(arg.Text[len(prefix):]) || cmdline.Among(arg.Text, "-print -print0 -printf -prune -perm -path") {
			continue
		}
		in.word(in.offset, arg, len(prefix))
		// Typed apart by mistake, it is still the password.
		if arg.Text == prefix && i+1 < len(in.args) {
			if next := in.args[i+1]; chosen(next.Text) && !isPorts(next.Text) && !isDatabase(next.Text) {
				in.word(in.offset, next, 0)
			}
		}
	}
}

func isPorts(text string) bool { return strings.Contains(text, ":") && !some(text, isLetter) }

func isDatabase(word string) bool {
	return all(word, inName) && (len(word) < 12 && !some(word, isUpper) || strings.Contains(word, "_") && !strings.Contains(word, "-"))
}

// mask masks the secret in an argument that holds, from its skip'th byte on, what a synopsis says.
func (in invocation) mask(holds string, w cmdline.Word, skip int) {
	value := w.Text[skip:]
	switch holds {
	case "SECRET":
	case "WORD", "TOKEN":
		if !isKey(value) && (holds == "TOKEN" || !plausible(value)) || isResourceName(value) && !isUUID(value) || strings.Contains(strings.TrimRight(value, "="), "=") ||
			holds == "TOKEN" && among(in.wordBefore(in.offset+w.Start), identifying) {
			return
		}
	case "USER:SECRET":
		at := strings.IndexAny(value, ":%,")
		if at < 0 || strings.HasPrefix(value[at:], "://") {
			return
		}
		if user := value[:at]; generated(user) && !strings.Contains(user, "@") { // a key that is given as the user
			in.word(in.offset, cmdline.Word{Text: w.Text[:skip+at], Start: w.Start, End: w.End}, skip)
		}
		skip += at + 1
	case "USER/SECRET", "USER/SECRET@DATABASE":
		// A password may hold an @ too, but a database's address holds no more than its slashes.
		if at := strings.LastIndexByte(w.Text, '@'); at > 0 {
			w.Text = w.Text[:at]
		} else if holds != "USER/SECRET" {
			return
		}
		if strings.Count(w.Text, "/") != 1 || isPath(w.Text) && strings.Contains(w.Text, ".") {
			return
		}
		skip = strings.IndexByte(w.Text, '/') + 1
	case "KEY=SECRET":
		key, secret, assigns := strings.Cut(value, "=")
		if !assigns || isAddress(secret) || strings.Contains(secret, "://") || hasAny(strings.ToLower(key), strings.HasSuffix, "user username host port name region env") {
			return
		}
		skip += len(key) + 1
	case "COOKIES":
		in.cookies(in.offset+w.Start, in.offset+w.Start+len(strings.TrimRight(in.text[in.offset+w.Start:in.offset+w.End], `"'`)))
		return
	}
	in.word(in.offset, w, skip)
}
