package redact

import (
	"slices"
	"strings"

	"shellmem/internal/cmdline"
)

// No shorter word is taken for a password by its command alone.
const minOperand = 10

// takesIDs lists programs that are given commits, ids and names all day, beside those of otherP.
const takesIDs = "heroku flyctl gh glab hg jj docker podman nerdctl crictl ctr helm oc az azd openstack nomad terraform tofu gpg gpg2 apt-key restic echo cd " +
	"egrep rg ag ls rm mv cat touch vim useradd adduser usermod gpasswd runuser"

// Parts of the words by which a command says what it does.
const (
	accountStems = "user login logon account passw secret auth cred register"
	writingStems = "add create set put new register change update modify login"
	keyWords     = "config configure setup login register enroll key token secret license hmac"
)

// operand masks the word at text[start:end], which no name announces, if it
// is written as a key or a password and stands where its command would take one.
// This is for the programs that usageOf does not know.
func (s *scanner) operand(start, end int) {
	value := s.text[start:end]
	if len(value) < minOperand || strings.ContainsAny(value, "/.") || strings.IndexByte(" \t'\"=", s.before(start)) < 0 ||
		end < len(s.text) && strings.IndexByte(" \t\r\n'\",;)", s.text[end]) < 0 {
		return
	}
	command := s.lineBefore(start)
	command = command[strings.LastIndexAny(command, "|;&")+1:]
	if _, inner, ok := strings.Cut(command, " -- "); ok { // what runs in a pod
		command = inner
	}
	if command = strings.TrimLeft(command, " \t"); command == "" {
		return
	}
	if givesKey(command, value) || s.inPasswordFile(command, value, end) ||
		isCommand(command) && (takesKey(command, value) || takesPassword(command, value)) && !hasWord(command, otherP+" "+takesIDs) {
		s.unremembered(start, end)
	}
}

// madeUp reports whether a word is written as people write passwords, and not as they name things.
func madeUp(value string) bool {
	return count(value, isLetter) >= 6 && isAlnum(value[0]) && some(value, isLower) && some(value, func(c byte) bool { return !isLetter(c) && c != '_' && c != '-' }) &&
		!isResourceName(value) && !all(value, isHex) && !strings.Contains(value, "x86_64") && chosen(value) && !ordinary(value)
}

// bareKey is isKey for a word that may as well be the name of a package or an instance.
func bareKey(value string) bool {
	return isUUID(value) || len(value) >= minToken && !isResourceName(value) && (all(value, isAlnum) || isMixed(value) && surprise(value) > 0) && generated(value)
}

// isCommand tells the start of a command from that of a message, a log's record or a table's row.
func isCommand(text string) bool {
	const longest = reach / 16 // past which its program may be out of sight
	if len(text) > longest || !isLetter(text[0]) && strings.IndexByte("./~$+", text[0]) < 0 || strings.ContainsAny(text, "\t{[") || strings.Contains(text, ": ") || strings.Contains(text, "  ") {
		return false
	}
	first := firstWord(text)
	reports := all(first, isLetter) && (isUpper(first[0]) && !isMixed(first) || hasAny(first, strings.HasSuffix, "ed ing")) && ordinary(first)
	return !reports && !strings.Contains(first, ":") && !isMessage(text)
}

// givesKey reports whether value is a key for the environment variable or the
// request's header that before ends in, which does not call it a commit, a digest or an id.
func givesKey(before, value string) bool {
	if len(value) < minRandom || isUUID(value) {
		return false
	}
	name, variable := strings.CutSuffix(strings.TrimRight(before, `"'`), "=")
	name, header := strings.CutSuffix(name, ": ")
	if !variable && !header {
		return false
	}
	at := strings.LastIndexAny(name, ` "'=,`) + 1
	option, name := strings.TrimRight(name[:at], ` "'`), name[at:]
	if header && !hasAny(option, strings.HasSuffix, "-H --header") || variable && (!strings.Contains(name, "_") || some(name, isLower)) {
		return false
	}
	var buffer [12]string
	return all(name, inName) && bareKey(value) && !slices.ContainsFunc(splitName(buffer[:0], name), func(word string) bool {
		return cmdline.Among(word, identifying+" git commit rev head base parent tag release build image container pod gpg fpr account zone project match") ||
			hasAny(word, strings.HasSuffix, "id sum sha hash")
	})
}

// inPasswordFile knows the files whose fields have no names, by what stands before a value and after its end.
func (s *scanner) inPasswordFile(before, value string, end int) bool {
	switch after := strings.TrimSpace(s.lineAfter(end)); {
	case after == "*": // PPP's chap-secrets
		return len(strings.Fields(before)) == 2 && madeUp(value)
	case strings.HasSuffix(before, "$="), strings.Contains(before, "MONITOR ") && cmdline.Among(after, "primary secondary master slave"): // Nagios's and NUT's
		return madeUp(value)
	default: // OSSEC's client.keys
		return after == "" && isDigit(before[0]) && strings.HasSuffix(before, " any ") && bareKey(value)
	}
}

// arguments cuts the start of a command into words, in small letters and without their quotes.
func arguments(command string) []string {
	return strings.FieldsFunc(strings.ToLower(command), func(r rune) bool { return strings.ContainsRune(` "',(=`, r) })
}

// takesKey reports whether value is a key, coming after the start of a command.
func takesKey(command, value string) bool {
	if !bareKey(value) {
		return false
	}
	words := arguments(command)
	if isPublic(value, command) && !strings.Contains(command, "hmac") {
		return false
	}
	enrols := hasAny(strings.ToLower(command), strings.Contains, keyWords+" agent auth connect")
	switch previous := words[len(words)-1]; {
	case previous == "-k":
		return true
	case cmdline.Among(previous, "-t -s -a"): // before a UUID, as often a tenant, a subscription or an application
		return enrols || !isUUID(value)
	case strings.Contains(previous, "://"): // the server that it is for
		return enrols
	default:
		// Not the commit in "deploy auth-service COMMIT".
		return !isUUID(value) && previous[0] != '-' && !strings.HasSuffix(strings.TrimRight(command, `"'`), "=") &&
			slices.ContainsFunc(words, func(word string) bool { return hasAny(word, strings.HasSuffix, keyWords) })
	}
}

// takesPassword reports whether value is a password, coming after the start of a command.
func takesPassword(command, value string) bool {
	if !madeUp(value) {
		return false
	}
	words := arguments(command)
	if len(words) < 3 || isPublic(value, command) {
		return false
	}
	has := func(stems string) func(string) bool {
		return func(word string) bool { return hasAny(word, strings.Contains, stems) }
	}
	previous, earlier := words[len(words)-1], words[:len(words)-1]
	switch {
	case isMixed(value) && strings.ContainsAny(value, "!#%^&*+@") && strings.Count(value, "%") < 2 && surprise(value) > 0: // no name is written so
		return true
	case hasAny(previous, strings.HasSuffix, "value data literal"):
		return slices.ContainsFunc(earlier, has("secret cred passw"))
	case previous[0] == '-': // -s is the server, unless another option has given that
		return cmdline.Among(previous, "-a -k -pas") || previous == "-s" && slices.Contains(earlier, "-h")
	case has(accountStems + " " + writingStems)(previous), strings.HasSuffix(strings.TrimRight(command, `"'`), "="):
		return false // whose password it is, or a setting that its name decides on
	case slices.ContainsFunc(earlier, has(accountStems)) && slices.ContainsFunc(earlier, has(writingStems)):
		return true
	}
	// PROGRAM HOST [PORT] USER SECRET
	if n := len(earlier) - 1; n > 1 && all(earlier[n], isDigit) {
		earlier = earlier[:n]
	}
	return isAddress(earlier[len(earlier)-1]) && !isPath(earlier[len(earlier)-1]) && all(previous, isLetter) && !cmdline.Among(previous, "via from as by on at")
}
