package redact

import (
	"regexp"
	"strings"
)

// scanner makes one pass over a text. Each rule has a cheap trigger here, so
// that harmless text costs a few nanoseconds a byte and no allocation.
type scanner struct {
	text  string
	seen  *seen
	spans []span
	// A glance only notes that a run is noisy, and does not ask whose token it is.
	glance, noisy bool

	alerts   []int            // where something announced a secret, found or not
	public   []span           // certificates and public keys, which only look secret
	parsedTo map[string]int   // by program: where its last command ended
	classes  map[string]class // of the names met, which output repeats
	table    span             // the rows of the last table
	lookedTo int              // where the last run ended that was judged by its look
}

func (s *scanner) scan() {
	s.keyBlocks()
	text, a := s.text, theAlphabet()
	for i := 0; i < len(text); {
		if kind := a.kinds[text[i]]; kind&^triggerByte == 0 {
			if kind != 0 {
				s.punctuation(i)
			}
			i++
			continue
		}
		start, found := i, len(s.spans)
		end, kinds, stem := a.word(text, i)
		if stem {
			s.named(start, end)
		}
		if kinds&(lowerByte|upperByte) == lowerByte|upperByte || end-start >= minToken && kinds&(digitByte|upperByte) != 0 ||
			end-start >= minOperand && kinds&(digitByte|lowerByte) == digitByte|lowerByte {
			s.look(start)
		}
		if end < len(text) && (kinds|a.kinds[text[start]])&(lowerByte|upperByte) != 0 {
			s.keyword(start, end)
		}
		// Deep inside a secret there is nothing more to find, and looking would be quadratic.
		const margin = 64
		if i = end; len(s.spans) > found && s.spans[found].start <= i+2 {
			i = max(i, s.spans[found].end-margin)
		}
	}
	s.secretManifests()
}

// keyword starts the rules that hang on one exact word.
func (s *scanner) keyword(start, end int) {
	switch s.text[start:end] {
	case "login", "Login", "logon", "addauth", "creds", "credentials", "Credentials", "credenciais", "credenciales", "acesso", "acceso":
		s.login(end)
		s.loginCall(start, end)
	case "admin", "Admin", "root", "administrator", "Administrator":
		s.account(start, end)
		s.afterAccount(end)
	case "default", "sa", "postgres":
		s.afterAccount(end)
	case "-u", "-U", "--user", "--username", "-user", "-username":
		s.userOption(end)
	case "-p", "-P", "-w":
		s.passwordOption(start, end)
	case "SecureString": // a type of AWS's parameters
		s.pairedValue(label{text: s.text[start:end], start: start, end: end, class: password})
	case "secureJsonData": // Grafana's
		s.block(label{text: s.text[start:end], start: start, end: end, class: secret}, end, true)
	case "assword": // as expect's scripts match either case
		s.answer(end)
	case "EAP", "XAUTH": // in IPsec's secrets
		if strings.HasSuffix(s.lineBefore(start), ": ") {
			s.verb(start, "SECRET")
		}
	case "user":
		s.userOption(end)
		if s.text[end] == ' ' && inName(s.before(min(len(s.text), end+2))) && s.before(start) == '\n' { // FTP's
			s.verb(start, "_ WORD")
		}
	case "changeme", "CHANGEME", "changeit", "CHANGE_ME":
		s.substituted(label{start: start, end: end, class: password})
	case "result": // of Terraform's random_password, in a plan or a state
		if strings.Contains(s.text[max(0, start-reach/4):start], "random_password") {
			s.fieldValue(label{text: s.text[start:end], class: password}, start, end)
		}
	case "chpasswd": // cloud-init's
		s.userList(start, end)
	case "HEX", "ASCII": // in NTP's keys
		if s.text[end] == ':' && plausible(s.text[end+1:s.bareEnd(end+1)]) {
			s.literal(end+1, s.bareEnd(end+1))
		}
	case "LOGIN":
		s.mailLogin(start)
	default:
		if s.text[end] == '(' {
			s.loginCall(start, end)
		} else if s.text[start] == '-' && s.text[start+1]|0x20 == 'p' && end-start > 2 {
			s.passwordOption(start, start+2)
		}
	}
	if next := s.text[end]; next == ' ' || next == '"' || next == '\'' || next == '\n' {
		s.program(start, end)
	}
}

func (s *scanner) punctuation(i int) {
	switch rest := s.text[i:]; rest[0] {
	case ':':
		switch {
		case strings.HasPrefix(rest, "://"):
			s.url(i + len("://"))
		case strings.HasPrefix(rest, ":5432:"), strings.HasPrefix(rest, ":6432:"), strings.HasPrefix(rest, ":5433:"), strings.HasPrefix(rest, ":*:"):
			s.pgpass(i)
		case s.before(i) == ']' && hasAny(rest, strings.HasPrefix, ":587 :465 :25"):
			s.relayLogin(i)
		case strings.HasPrefix(rest, "::add-mask::"), strings.HasPrefix(rest, "::server:"), strings.HasPrefix(rest, "::node:"): // GitHub's and k3s's
			start := i + 2 + strings.IndexByte(rest[2:], ':')
			if start = s.skip(start, ":"); plausible(s.text[start:s.bareEnd(start)]) {
				s.literal(start, s.bareEnd(start))
			}
		case strings.HasPrefix(rest, ":25000/"): // MicroK8s's address for joining
			s.keysInPath(i, s.text[i:s.bareEnd(i)], isKey)
		case strings.HasPrefix(rest, ":thin:"):
			s.oracleLogon(i + len(":thin:"))
		}
		return
	case '>':
		s.aclPassword(i)
		return
	case '<':
		if strings.HasPrefix(rest, "<<") && s.before(i) != '<' {
			s.hereText(i)
		}
		return
	case '@':
		s.dataSource(i)
	case '$':
		s.passwordHash(i)
	}
	if isAlnum(s.before(i)) {
		s.look(i - 1)
	}
}

// alert notes that a secret may lie near i, for the search across wrapped lines.
func (s *scanner) alert(i int) { s.alerts = append(s.alerts, i) }

// add masks text[start:end] and remembers it.
func (s *scanner) add(start, end int) {
	if value := s.text[start:end]; value != "" && value != Mask {
		s.spans = append(s.spans, span{start: start, end: end})
		s.seen.add(value)
	}
}

// literal is add, unless the value only stands for a secret.
func (s *scanner) literal(start, end int) {
	if start < end && !standsIn(s.text[start:end], s.before(start)) {
		s.add(start, end)
	}
}

// unremembered is literal for a value that may as well be an everyday word.
func (s *scanner) unremembered(start, end int) {
	switch value := s.text[start:end]; {
	case generated(value):
		s.literal(start, end)
	case value != "" && !standsIn(value, 0):
		s.spans = append(s.spans, span{start: start, end: end})
	}
}

// pattern applies one of the user's own patterns.
func (s *scanner) pattern(pattern *regexp.Regexp) {
	for _, match := range pattern.FindAllStringSubmatchIndex(s.text, -1) {
		start, end := matched(match)
		around := s.text[max(0, start-len(Mask)+1):min(len(s.text), start+len(Mask))]
		if at := strings.Index(around, Mask); at < 0 || end > max(0, start-len(Mask)+1)+at+len(Mask) {
			s.add(start, end)
		}
	}
}

// matched returns the first group that took part in a match, else all of it.
func matched(match []int) (start, end int) {
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			return match[i], match[i+1]
		}
	}
	return match[0], match[1]
}
