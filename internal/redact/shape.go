package redact

import (
	"strings"

	"shellmem/internal/cmdline"
)

// url masks the password in the URL whose authority starts at i, or a token
// that stands for the user, or the last part of a webhook's address.
func (s *scanner) url(i int) {
	s.alert(i)
	url := s.text[i:s.until(i, " \t\r\n\"'`")]
	if next := strings.Index(url, "://"); next >= 0 {
		url = url[:next]
	}
	user, rest, _ := strings.Cut(url, ":")
	// People do not escape the @ and / in their passwords, so the last @ counts.
	at := strings.LastIndexByte(rest, '@')
	if query := strings.IndexByte(rest, '?'); query >= 0 && strings.Contains(rest[:query], "@") && strings.Contains(rest[query:], "=") {
		at = strings.LastIndexByte(rest[:query], '@')
	}
	port, _, hasPath := strings.Cut(rest, "/")
	if at >= 0 && !strings.ContainsAny(user, "/[") && (!hasPath || !all(port, isDigit)) {
		s.literal(i+len(user)+1, i+len(user)+1+at)
	}
	if last := strings.LastIndexByte(url, '@'); last >= 0 {
		token := url[:last]
		redis := hasAny(s.text[:i], strings.HasSuffix, "redis:// rediss://") && plausible(token) // its lone name is the password
		if token, _, _ = strings.Cut(token, ":"); (generated(token) || striking(token) || redis && !strings.Contains(url, token+":")) && !strings.ContainsAny(token, "/.") {
			s.literal(i, i+len(token))
		}
		// Notification services put a token where the host would be.
		if host, _, _ := strings.Cut(url[last+1:], "/"); isKey(host) && !strings.ContainsAny(host, ".:") && !strings.Contains(url[:last], "/") {
			s.literal(i+last+1, i+last+1+len(host))
		}
	}
	// A short name in a query is a password's beside one for the user.
	if at := strings.Index(url, "&p="); at >= 0 && hasAny(url, strings.Contains, "?u= &u= user") {
		if start, end := i+at+len("&p="), s.until(i+at+1, "& \t\r\n\"'"); plausible(s.text[start:end]) {
			s.literal(start, end)
		}
	}
	if path, _, _ := strings.Cut(url, "?"); hasAny(path, strings.Contains, "hook api.telegram.org/bot hc-ping.com /token/ /trigger/ /push/ /reset infura.io /integration /input /ingest "+
		"/receiver /heartbeat /ping/ /checkin") || hasAny(s.text[:i], strings.HasSuffix, "rtmp:// rtmps://") {
		s.keysInPath(i, path, isKey)
	} else if strings.Contains(path, "api") {
		s.keysInPath(i, path, isRandom)
	}
}

// keysInPath masks the parts of the path at i that are secret.
func (s *scanner) keysInPath(i int, path string, secret func(part string) bool) {
	for part := range strings.SplitSeq(path, "/") {
		if secret(part) && !strings.Contains(part, ".") {
			s.literal(i, i+len(part))
		}
		i += len(part) + 1
	}
}

// dataSource masks the password in user:password@host with no scheme, whose @ is at i.
func (s *scanner) dataSource(i int) {
	before := s.lineBefore(i)
	before = before[strings.LastIndexAny(before, " \t\"'")+1:]
	socket := hasAny(s.text[i:], strings.HasPrefix, "@tcp( @unix( @(")
	if _, after, ok := strings.Cut(before, "://"); ok && socket {
		before = after
	}
	user, password, ok := strings.Cut(before, ":")
	if !ok {
		return
	}
	s.alert(i)
	// Not image:tag@sha256, mailto:ana@host or user:ana@host.
	host := s.text[i+1 : s.while(i+1, inName)]
	if user = user[strings.LastIndexAny(user, "=/")+1:]; socket || host != "" && !strings.HasPrefix(host, "sha") && all(user, inUser) && !cmdline.Among(user, "mailto sip user group serviceAccount") &&
		plausible(password) && !strings.ContainsAny(password, "/:") {
		s.literal(i-len(password), i)
	}
}

// pgpass masks the last field of host:port:database:user:password, whose first colon is at i.
func (s *scanner) pgpass(i int) {
	if before := s.lineBefore(i); strings.Count(before[strings.LastIndexAny(before, " \"'")+1:], ":") > 0 {
		return
	}
	s.alert(i)
	end := s.until(i, " \r\n\"'")
	if fields := strings.SplitN(s.text[i:end], ":", 5); len(fields) == 5 && !all(fields[3], isDigit) {
		s.literal(end-len(fields[4]), end)
	}
}

// oracleLogon masks the password in the user/password@database at i.
func (s *scanner) oracleLogon(i int) {
	logon := s.text[i:s.until(i, " \r\n\"'")]
	if slash, at := strings.IndexByte(logon, '/'), strings.LastIndexByte(logon, '@'); 0 < slash && slash < at {
		s.literal(i+slash+1, i+at)
	}
}

// passwordHash masks a crypt(3) string, as in /etc/shadow and htpasswd files.
func (s *scanner) passwordHash(i int) {
	if n := len(s.spans); n > 0 && s.spans[n-1].start < i && i < s.spans[n-1].end {
		return
	}
	if strings.HasSuffix(s.text[:i], "SCRAM-SHA-256") && s.while(i+1, isDigit) > i+1 { // PostgreSQL's
		s.add(i+1, s.until(i, " \t\r\n\"'"))
		return
	}
	end := s.while(i+1, isAlnum)
	if !strings.HasPrefix(s.text[end:], "$") || !cmdline.Among(s.text[i+1:end], "1 5 6 7 8 9 y gy 2a 2b 2y apr1 argon2i argon2d argon2id pbkdf2 scrypt P") {
		return
	}
	const shortest = 26
	end = s.until(end, " \t\r\n:\"'")
	if end-i >= shortest && strings.Count(s.text[i:end], "$") >= 3 {
		s.add(i, end)
	}
}
