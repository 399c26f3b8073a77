package redact

import (
	"strings"
)

// login masks the second part of "login: ana / …" and "credentials ana:…".
// The word that announces them ends at i.
func (s *scanner) login(i int) {
	s.alert(i)
	for range 3 {
		if i = s.skip(i, ": \t*`(\"'="); s.userAndSecret(i, s.while(i, inUser)) {
			return
		}
		if i = s.while(i, inUser); i == len(s.text) || s.text[i] != ' ' && s.text[i] != ':' {
			return
		}
	}
}

func inUser(c byte) bool { return inName(c) || c == '@' }

// account masks the password in "admin:…" and "root / …", whose user is at text[start:end].
func (s *scanner) account(start, end int) {
	if before := s.before(start); before != '/' && before != ':' && s.text[end] != '/' && (s.text[end] == ':' || strings.HasPrefix(s.text[end:], " / ")) &&
		!hasWord(s.lineBefore(start), "chown docker podman --chown image FROM") {
		s.alert(start)
		s.userAndSecret(start, end)
	}
}

// afterAccount masks the string that follows a built-in account's, which ends at i, among a function's arguments.
func (s *scanner) afterAccount(i int) {
	if !isQuote(s.text[i]) || !strings.HasPrefix(s.text[i+1:], ",") {
		return
	}
	s.alert(i)
	if start, end, quoted := s.value(s.skip(i+2, " ")); quoted && strings.HasPrefix(s.text[end+1:], ")") && plausible(s.text[start:end]) && !ordinary(s.text[start:end]) {
		s.unremembered(start, end)
	}
}

// userAndSecret masks the password that a colon or a slash joins to the user at text[start:end].
func (s *scanner) userAndSecret(start, end int) bool {
	user, at := s.text[start:end], s.skip(end, " `")
	if user == "" || at == len(s.text) || isAddress(user) && !strings.Contains(user, "@") {
		return false
	}
	next := s.skip(at+1, " ")
	if s.text[at] != '/' && s.text[at] != ':' || (at > end) != (next > at+1) || s.text[at] == ':' && at > end {
		return false
	}
	start, end, _ = s.value(next)
	value := strings.TrimRight(s.text[start:end], ".,")
	if !plausible(value) || !some(value, isLetter) || strings.ContainsAny(value, "/:") || value == user || len(value) < 8 && ordinary(value) {
		return false
	}
	s.literal(start, start+len(value))
	return true
}

// userList masks the passwords in the "user:password" lines below the YAML key at text[start:end].
func (s *scanner) userList(start, end int) {
	if s.text[end] != ':' {
		return
	}
	s.alert(start)
	for from := range s.indented(start, end) {
		from = s.skip(from, "- ")
		s.userAndSecret(from, s.while(from, inUser))
	}
}

// userOption masks the password in any program's "-u USER:SECRET" and "user=USER%SECRET". The option ends at i.
func (s *scanner) userOption(i int) {
	if s.text[i] != ' ' && s.text[i] != '=' {
		return
	}
	if s.before(i) == 'u' || s.before(i) == 'U' {
		s.alert(i)
	}
	start, end, _ := s.value(s.skip(i, " ="))
	at := strings.IndexAny(s.text[start:end], ":%,")
	if at < 1 {
		return
	}
	// Not a container's user:group, or a host and its port.
	user, secret := s.text[start:start+at], s.text[start+at+1:end]
	if all(user, inUser) && (!isAddress(user) || strings.Contains(user, "@")) && plausible(secret) && some(secret, isLetter) &&
		!strings.ContainsAny(secret, "/$:") && secret != user && !hasWord(s.lineBefore(i), "run exec") {
		s.literal(end-len(secret), end)
	}
}

// otherP lists programs whose -p, -P or -w is a port, a path, a profile or a process.
const otherP = "ssh scp sftp rsync psql pg_dump pg_restore journalctl ps pgrep top lsof strace nsenter unshare systemd-run systemctl mkdir cp install " +
	"diff patch git tmux screen kubectl docker-compose compose iptables ip6tables firewall-cmd nmap nc tcpdump netstat ss grep find " +
	"xargs tar wc createuser split mktemp read date sort sed perl cargo go mvn gradle pytest conda aws gcloud argocd minikube logger mysql mariadb mysqldump make tsc " +
	"watch wget curl ping dig sar pidstat gdb perf chown rpm zfs virtualenv"

// passwordOption masks the value of the -p, -P or -w at text[start:end] in a
// program that we know nothing about: any value beside an option for a user,
// and elsewhere one that looks like nothing but a password.
func (s *scanner) passwordOption(option, i int) {
	apart := s.text[i] == ' '
	start, end, quoted := s.value(s.skip(i, " "))
	value := s.text[start:end]
	if s.before(option) != ' ' && (apart || s.before(option) != '"') || !some(value, isLetter) || value[0] == '-' || !plausible(value) && !quoted {
		return
	}
	before := s.lineBefore(option)
	for from := option - len(before); from >= 2 && s.text[from-2] == '\\' && len(before) < reach; from = option - len(before) {
		before = s.text[from-1-len(s.lineBefore(from-1)) : option]
	}
	before = before[strings.LastIndexAny(before, "|;&")+1:]
	after := s.lineAfter(end)
	after = after[:strings.IndexAny(after+";", "|;&")]
	const users = "-u -U --user --username -user -username -l -D"
	program := before[max(0, strings.LastIndex(before, " -- ")):] // what runs in a pod
	switch {
	case hasWord(program, otherP) && s.before(option) == ' ', isVariable(value), isPath(value), strings.HasPrefix(value, "$"), strings.ContainsAny(value, "=") && ordinary(value):
	case !apart && (len(value) < 8 || ordinary(value) || !hasWord(before, users) && !strings.Contains(before, "-u")):
	case !apart, hasWord(before, users), s.text[option+1] == 'p' && hasWord(before, "login"), hasWord(after, users), strings.Contains(before, " -u"):
		s.literal(start, end)
	case s.text[option+1] != 'w' && plausible(value) && len(value) >= 10 && !ordinary(value) && !strings.ContainsAny(value, "/:.,"):
		s.unremembered(start, end)
	}
}

// mailLogin masks the password in IMAP's "a1 LOGIN USER SECRET", whose verb is at start.
func (s *scanner) mailLogin(start int) {
	if tag := s.wordBefore(start); tag != "" && len(tag) <= 5 && s.opensLine(start-len(tag)-1) {
		s.verb(start, "_ WORD")
	}
}

// loginLength is the length of "user:" or "user/" at the start of a value, or 0.
func loginLength(value string) int {
	at := strings.IndexAny(value, ":/")
	if at < 1 || !isLetter(value[0]) || !all(value[:at], inName) || strings.Contains(value[at+1:], "/") || strings.Count(value, ":") > 3 || strings.Contains(value, ".") && isPath(value) || value[at] == '/' && generated(value) && isMixed(value[:at]) {
		return 0
	}
	return at + 1
}

// relayLogin masks the password in a mail relay's "[host]:587 user:password", whose first colon is at i.
func (s *scanner) relayLogin(i int) {
	s.alert(i)
	port := s.while(i+1, isDigit)
	start := s.skip(port, " \t")
	end := s.until(start, " \r\n\"'")
	if user, secret, _ := strings.Cut(s.text[start:end], ":"); start > port && !strings.Contains(user, "[") && plausible(secret) && some(secret, isLetter) {
		s.literal(end-len(secret), end)
	}
}

// aclPassword masks what follows the > at i in a rule of Redis's access lists.
func (s *scanner) aclPassword(i int) {
	if before := s.before(i); before != ' ' && before != '\\' && !isQuote(before) || i+1 == len(s.text) || s.text[i+1] <= ' ' {
		return
	}
	before := s.lineBefore(i)
	if !hasAny(before, strings.Contains, "SETUSER setuser") && (!strings.HasPrefix(before, "user ") || !strings.Contains(before, " on ")) {
		return
	}
	if end := s.until(i+1, " \r\n\"'"); !isPath(s.text[i+1:end]) && !strings.HasPrefix(s.text[i+1:], "/dev/") {
		s.literal(i+1, end)
	}
}
