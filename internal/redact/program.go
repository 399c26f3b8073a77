package redact

import (
	"slices"
	"strings"

	"shellmem/internal/cmdline"
)

// usage says where a program takes a secret that no name announces. Lists are
// separated by spaces.
type usage struct {
	when     string // the rest applies only if one of these is an argument
	flags    string // -p SECRET, -pSECRET, --flag=SECRET
	attached string // -pSECRET only: apart, the next word is something else
	pairs    string // -u USER:SECRET, or USER%SECRET
	cookies  string // -b NAME=SECRET
	after    string // VERB+N: the Nth operand after the word VERB, or after the program for "+N"
	logon    bool   // USER/SECRET@DATABASE
}

func usageOf(program string) (usage, bool) {
	switch program {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mysqlshow", "mysqlpump", "mysqlsh", "mysqlbinlog", "mysqlslap",
		"mariadb", "mariadb-dump", "mariadb-admin", "mariabackup", "xtrabackup", "7z", "7za", "7zz", "rar", "unrar":
		return usage{attached: "-p", after: "password+1"}, true
	case "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "mongostat", "cqlsh", "mycli", "mydumper", "cypher-shell",
		"sshpass", "useradd", "usermod", "rabbitmqadmin", "couchbase-cli", "nxc", "wsk":
		return usage{flags: "-p"}, true
	case "docker", "podman", "nerdctl", "buildah", "skopeo", "helm", "oras", "crane", "az", "oc", "cf", "fly", "argocd":
		return usage{when: "login auth --creds --src-creds --dest-creds", flags: "-p", pairs: "--creds --src-creds --dest-creds"}, true
	case "twine":
		return usage{when: "upload", flags: "-p"}, true
	case "sqlcmd", "bcp", "osql", "tsql", "ipmitool", "mosquitto_pub", "mosquitto_sub", "zip", "unzip":
		return usage{flags: "-P"}, true
	case "redis-cli", "valkey-cli", "keydb-cli", "redis-benchmark":
		return usage{flags: "-a", after: "auth+1 AUTH+1 AUTH+2"}, true
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami":
		return usage{flags: "-w"}, true
	case "ldappasswd", "slappasswd":
		return usage{flags: "-w -s -a"}, true
	case "snmpwalk", "snmpget", "snmpset", "snmpbulkwalk", "snmpgetnext", "snmptable":
		return usage{flags: "-c -A -X"}, true
	case "curl":
		return usage{pairs: "-u --user -U --proxy-user -E --cert", cookies: "-b", flags: "--oauth2-bearer"}, true
	case "http", "https", "xh", "ab", "hey":
		return usage{pairs: "-a --auth -A"}, true
	case "etcdctl", "lftp", "smbclient", "rpcclient", "smbmap", "winexe", "net", "ctr":
		return usage{pairs: "-u -U --user"}, true
	case "ssh-keygen":
		return usage{flags: "-N -P"}, true
	case "openssl":
		return usage{flags: "-k -K", after: "passwd+1"}, true
	case "security":
		return usage{when: "add-generic-password add-internet-password unlock-keychain create-keychain import", flags: "-w -p -P"}, true
	case "gh", "glab":
		return usage{when: "secret", flags: "-b --body"}, true
	case "aws":
		return usage{when: "SecureString", flags: "--value"}, true
	case "keyvault":
		return usage{when: "secret", flags: "--value"}, true
	case "vault", "bao":
		return usage{when: "login unseal unwrap", after: "login+1 unseal+1 unwrap+1"}, true
	case "rabbitmqctl":
		return usage{after: "add_user+2 change_password+2 authenticate_user+2"}, true
	case "htpasswd":
		return usage{when: "-b -bc -cb -nb -bn -Bb -bB -nbB -Bbn -Bbc -bBc -cbB -nBb -bnB -bBn -cBb -nbm -bm", after: "+last"}, true
	case "wpa_passphrase":
		return usage{after: "+2"}, true
	case "pulumi":
		return usage{when: "--secret", after: "set+2"}, true
	case "mc":
		return usage{when: "alias", after: "set+4"}, true
	case "ansible-vault":
		return usage{after: "encrypt_string+1"}, true
	case "sqlplus", "expdp", "impdp", "rman", "sqlldr":
		return usage{logon: true}, true
	}
	return usage{}, false
}

// program applies the rules of the program named at text[start:end], wherever
// that is: at a prompt, inside ssh's argument, in the output of ps, in a note.
func (s *scanner) program(start, end int) {
	name := s.text[start:end]
	u, known := usageOf(name)
	prints := name == "echo" || name == "printf"
	if !known && !prints && name != "secret" && name != "kv" || start < s.parsedTo[name] {
		return
	}
	text := s.commandAt(start)
	switch {
	case prints && !hasAny(text, strings.Contains, "| >"):
	case prints && !hasAny(text, strings.Contains, secretReaderHints):
	case known && !u.mayApply(text):
	case !known && !prints && !strings.Contains(text, "="):
	default:
		commands := cmdline.Parse(text).Commands
		if len(commands) == 0 {
			return
		}
		c := &commands[0]
		if s.parsedTo == nil {
			s.parsedTo = map[string]int{}
		}
		s.parsedTo[name] = start + c.End
		switch {
		case prints:
			s.printed(start, commands)
		case !known:
			s.stored(start, name, c)
		case len(c.Wrappers) > 0:
			s.arguments(start, u, c.Wrappers[0].Args)
		default:
			s.arguments(start, u, c.Args)
		}
	}
}

// mayApply spares most commands the parser.
func (u usage) mayApply(text string) bool {
	if u.when != "" {
		return hasAny(text, strings.Contains, u.when)
	}
	return u.after != "" || u.logon || strings.Contains(text, " -")
}

// commandAt returns the text from start to the end of its line, continuation
// lines included, or to the end of the quotes that it lies in.
func (s *scanner) commandAt(start int) string {
	end := start + len(s.lineAfter(start))
	for strings.HasPrefix(s.text[end-1:], "\\\n") && end-start < reach {
		end += 1 + len(s.lineAfter(end+1))
	}
	before := s.lineBefore(start)
	var open byte
	for i := range len(before) {
		if c := before[i]; c == open {
			open = 0
		} else if open == 0 && isQuote(c) && (i == 0 || !isAlnum(before[i-1])) {
			open = c
		}
	}
	if open != 0 {
		if closing, ok := s.closing(start, string(open)); ok {
			end = closing
		}
	}
	return s.text[start:end]
}

// word masks an argument from its skip'th byte on. offset is where its command starts.
func (s *scanner) word(offset int, w cmdline.Word, skip int) {
	if skip >= len(w.Text) {
		return
	}
	value, typed := w.Text[skip:], s.text[offset+w.Start:offset+w.End]
	if at := strings.LastIndex(typed, value); at >= 0 {
		if !w.Expands || !strings.Contains(value, "`") {
			s.literal(offset+w.Start+at, offset+w.Start+at+len(value))
		}
	} else if !standsIn(value, 0) {
		// Quotes or backslashes lie within the secret.
		s.seen.add(value)
		s.add(offset+w.Start+max(0, strings.Index(typed, w.Text[:skip]))+skip, offset+w.End)
	}
}

func (s *scanner) arguments(offset int, u usage, args []cmdline.Word) {
	if u.when != "" && !slices.ContainsFunc(args, func(w cmdline.Word) bool {
		return cmdline.Among(strings.TrimPrefix(w.Text, "--type="), u.when) || cmdline.Among(strings.Split(w.Text, "=")[0], u.when)
	}) {
		return
	}
	var operands []cmdline.Word
	for i, arg := range args {
		if !strings.HasPrefix(arg.Text, "-") {
			operands = append(operands, arg)
		}
		if w, skip, ok := flagValue(args[i:], u.flags); ok {
			s.word(offset, w, skip)
		}
		// After "docker run mysql", -p3306:3306 publishes a port.
		if w, skip, ok := flagValue(args[i:i+1], u.attached); ok && !isPortPair(w.Text[skip:]) {
			s.word(offset, w, skip)
		}
		if w, skip, ok := flagValue(args[i:], u.pairs); ok {
			s.pair(offset, w, skip)
		}
		if w, _, ok := flagValue(args[i:], u.cookies); ok {
			s.cookies(offset+w.Start, offset+w.Start+len(strings.TrimRight(s.text[offset+w.Start:offset+w.End], `"'`)))
		}
		if login, _, _ := strings.Cut(arg.Text, "@"); u.logon && strings.Count(login, "/") == 1 {
			arg.Text = login
			s.word(offset, arg, strings.IndexByte(login, '/')+1)
		}
	}
	for rule := range strings.FieldsSeq(u.after) {
		verb, n, _ := strings.Cut(rule, "+")
		at := slices.IndexFunc(operands, func(w cmdline.Word) bool { return w.Text == verb })
		if at < 0 && verb != "" {
			continue
		}
		if at += int(n[0] - '0'); n == "last" {
			at = len(operands) - 1
		}
		if at >= 0 && at < len(operands) && !(verb == "login" && strings.Contains(operands[at].Text, "=")) {
			s.word(offset, operands[at], 0)
		}
	}
}

func isPortPair(value string) bool {
	return strings.Contains(value, ":") && !some(value, isLetter)
}

// flagValue finds the value of the flag that args starts with, if it is one of
// flags: the word that holds it, and where in that word it starts.
func flagValue(args []cmdline.Word, flags string) (w cmdline.Word, skip int, ok bool) {
	arg := args[0].Text
	if flags == "" || len(arg) < 2 || arg[0] != '-' {
		return w, 0, false
	}
	name, _, joined := strings.Cut(arg, "=")
	// -su is -s and -u.
	cluster := len(arg) <= 6 && all(arg[1:], isLetter) && cmdline.Among("-"+arg[len(arg)-1:], flags) && !cmdline.Among(arg[:2], flags)
	switch {
	case joined && cmdline.Among(name, flags):
		return args[0], len(name) + 1, true
	case cmdline.Among(arg, flags) || cluster:
		if len(args) > 1 && !strings.HasPrefix(args[1].Text, "-") {
			return args[1], 0, true
		}
	case cmdline.Among(arg[:2], flags) && !hasAny(arg, strings.HasPrefix, "-key -kdf"):
		return args[0], 2, true
	}
	return w, 0, false
}

// pair masks the secret in USER:SECRET, or a key that is given as the user.
func (s *scanner) pair(offset int, w cmdline.Word, skip int) {
	at := strings.IndexAny(w.Text[skip:], ":%,")
	if at < 0 || strings.HasPrefix(w.Text[skip+at:], "://") {
		return
	}
	s.word(offset, w, skip+at+1)
	if w.Text = w.Text[:skip+at]; generated(w.Text[skip:]) && !strings.Contains(w.Text, "@") {
		s.word(offset, w, skip)
	}
}
