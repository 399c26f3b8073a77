package tool

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/summarize/lex"
)

var networkTools = []Tool{
	{
		Names: "ssh mosh autossh", Tag: "ssh", Reach: "host", Anywhere: true, Usual: Enter,
		Valued: "-b -c -D -F -i -J -L -l -M -o -p -R -S -W", Refine: refineSSH,
	},
	{
		Names: "scp rsync sftp", Tag: "ssh", Reach: "host", Usual: Change, Valued: "-i -P -o -J -F -e --exclude",
		Refine: func(c *Call) {
			for _, operand := range c.Targets {
				if target, _, ok := strings.Cut(operand, ":"); ok && !strings.Contains(target, "/") {
					c.Named.set("host", target)
				}
			}
		},
	},
	{Names: "ssh-keygen ssh-keyscan", Tag: "ssh", Anywhere: true, Usual: Permit, Refine: func(c *Call) {
		if _, saved := c.Stdout(); c.hasLetter("l") || c.hasLetter("L") || c.Has("-F", "-y") || c.Name == "ssh-keyscan" && !saved {
			c.Effect = Look
		}
	}},
	{
		Names: "curl wget http xh", Tag: "http", Anywhere: true, Usual: Look, Refine: refineHTTP, Read: readHTTP,
		Valued: "-H -X -d -o -w -u -m -A -F -T -x -b -c --header --request --data --data-raw --data-binary --json --output --write-out " +
			"--user --max-time --connect-timeout --retry --resolve --cacert --cert --key --noproxy",
	},
	{Names: "dig nslookup host", Tag: "dns", Anywhere: true, Usual: Look, SaysNo: 1, Read: readDNS},
	{
		Names: "ping ping6", Tag: "network", Anywhere: true, Usual: Look, SaysNo: 1, Valued: "-c -s -W -M -i -I",
		Read: func(_ *Call, output string) string {
			for part := range strings.SplitSeq(lex.LineWith(output, "packet loss"), ", ") {
				if strings.HasSuffix(part, "packet loss") {
					return lex.Joined(", ", part, lex.LineWith(output, "too long", "Unreachable"))
				}
			}
			return ""
		},
	},
	{Names: "traceroute tracepath mtr", Tag: "network", Anywhere: true, Usual: Look, Read: readRoute},
	{Names: "nc ncat telnet nmap tcpdump ss netstat ifconfig whois pg_isready", Tag: "network", Anywhere: true, Usual: Look, Valued: "-w"},
	{
		Names: "openssl", Tag: "tls", Usual: Look, Verbs: Verbs{Change: "req, genrsa, genpkey, pkcs12"},
		Read: func(_ *Call, output string) string {
			return lex.LineWith(output, "notAfter=", "Not After", "Verify return code")
		},
	},
	{Names: "wg-quick openvpn openconnect sshuttle cloud-sql-proxy", Tag: "vpn", Anywhere: true, Usual: Connect},
	{Names: "tailscale nmcli ipsec swanctl wg ip resolvectl", Tag: "network", Anywhere: true, Usual: Look, Refine: func(c *Call) {
		if slices.ContainsFunc(c.Targets, func(word string) bool { return everydayEffect(word).Changes() }) {
			c.Effect = Connect
		}
	}},
	{Names: "iptables ufw firewall-cmd nft", Tag: "firewall", Anywhere: true, Usual: Connect, Destroys: "* -F, flush, reset", Refine: func(c *Call) {
		if c.hasLetter("L") || c.Has("-S", "--list-all", "--state") || everydayEffect(c.Target(0)) == Look {
			c.Effect = Look
		}
	}},
	{
		Names: "psql pgcli", Tag: "postgres", Reach: "server", Anywhere: true, Usual: Enter, Refine: refineSQL, Read: readSQL,
		Valued: "-h -p -U -d -c -f -v --host --port --username --dbname --command --file",
		Where:  "-h=server --host=server -d=database --dbname=database",
	},
	{
		Names: "mysql mariadb mycli", Tag: "mysql", Reach: "server", Anywhere: true, Usual: Enter, Refine: refineSQL, Read: readSQL,
		Valued: "-h -P -u -D -e --host --port --user --database --execute",
		Where:  "-h=server --host=server -D=database --database=database",
	},
	{Names: "sqlite3", Usual: Enter, Refine: refineSQL, Read: readSQL},
	{
		Names: "createdb createuser dropdb pg_restore pg_dump mysqldump mysqladmin", Tag: "database", Usual: Change,
		Valued: "-h -p -U -d -f -O", Where: "-h=server --host=server -d=database", Destroys: "* --clean",
		Refine: func(c *Call) {
			if c.Name == "dropdb" {
				c.Effect, c.Verb = Remove, "drop"
			}
		},
	},
	{Names: "redis-cli valkey-cli mongosh", Tag: "database", Anywhere: true, Valued: "-h -p -n -a --host --port", Where: "-h=server --host=server", Destroys: "flushall, FLUSHALL, flushdb, FLUSHDB, DEL"},
}

func refineSSH(c *Call) {
	target := c.Target(0)
	if user, ok := c.Flag("-l"); ok && c.Inner == nil && !strings.Contains(target, "@") {
		target = user + "@" + target
	}
	if !strings.HasPrefix(target, "git@") {
		c.Named.set("host", target)
	}
	if c.Inner == nil && c.Has("-L", "-R", "-D", "-fNL", "-NL", "-fN") {
		c.Effect = Connect
	}
}

func refineHTTP(c *Call) {
	method, _ := c.Flag("-X", "--request")
	switch method = strings.ToUpper(cmp.Or(method, c.Target(0))); {
	case method == "DELETE":
		c.Effect, c.Verb = Remove, "delete"
	case cmdline.Among(method, "POST PUT PATCH"), method != "GET" && c.Has("-d", "--data", "--data-raw", "--data-binary", "--json", "-F", "-T"):
		c.Effect = Change
	case c.Name == "wget" && !c.PipedOut && !c.Has("--spider", "-qO-"), c.Name == "curl" && c.hasLetter("O"):
		c.Effect = Install
	}
	if file, ok := c.Flag("-o", "--output"); ok && c.Effect == Look && !lex.StartsAny(file, "/dev/", "-") {
		c.Effect = Install
	}
}

// readHTTP gives the last status line, which follows any redirects.
func readHTTP(_ *Call, output string) string {
	line := strings.TrimPrefix(lex.LineWith(output, "HTTP/1.1 ", "HTTP/2 ", "HTTP/1.0 ", "HTTP/3 "), "< ")
	if _, status, _ := strings.Cut(line, " "); strings.HasPrefix(line, "HTTP/") {
		return "HTTP " + status
	}
	if code := strings.TrimSpace(output); len(code) == 3 && lex.IsNumber(code) {
		return "HTTP " + code
	}
	return lex.Between(output, "<title>", "</title>")
}

func readDNS(_ *Call, output string) string {
	if lex.ContainsAny(output, "NXDOMAIN", "SERVFAIL") {
		return cmp.Or(lex.Between(output, "status: ", ","), "NXDOMAIN")
	}
	var answers []string
	_, section, isDig := strings.Cut(output, ";; ANSWER SECTION:\n")
	if section, _, _ = strings.Cut(section, "\n\n"); !isDig {
		_, section, _ = strings.Cut(output, "\nName:") // nslookup
	}
	for line := range strings.Lines(section) {
		if fields := strings.Fields(line); len(fields) > 1 && (isDig || fields[0] == "Address:") {
			answers = append(answers, fields[len(fields)-1])
		}
	}
	if len(answers) == 0 && strings.Contains(output, "ANSWER: 0") {
		return "no answer"
	}
	return strings.Join(answers, ", ")
}

// refineSQL finds the database in a URL or operand, and judges the statement.
func refineSQL(c *Call) {
	statement, given := c.Flag("-c", "--command", "-e", "--execute", "-tc", "-Atc", "-tAc")
	switch target := c.Target(0); {
	case c.Name == "sqlite3":
		statement, given = c.Target(1), len(c.Targets) > 1
	case strings.Contains(target, "://"):
		// A masked password is no valid part of a URL.
		scheme, rest, _ := strings.Cut(target, "://")
		if u, err := url.Parse(scheme + "://" + rest[strings.LastIndexByte(rest, '@')+1:]); err == nil {
			c.Named.set("server", u.Hostname())
			c.Named.set("database", strings.TrimPrefix(u.Path, "/"))
		}
	case strings.Contains(target, "="):
		c.Named.set("server", lex.Between(target, "host=", " "))
		c.Named.set("database", lex.Between(target, "dbname=", " "))
	case c.Named[Database] == "":
		c.Named.set("database", target)
	}
	fromFile := c.PipedIn || c.Has("-f", "--file") || slices.ContainsFunc(c.Redirects, func(r cmdline.Redirect) bool { return r.Op[0] == '<' })
	switch {
	case fromFile:
		c.Effect = Change
	case c.Has("-l", "--list"):
		c.Effect = Look
	case given:
		if c.Effect = cmp.Or(statementEffect(statement), Look); c.Effect == Remove {
			c.Verb = "delete"
		}
	}
	if given && c.Name != "sqlite3" {
		c.Targets = []string{statement} // another statement is another intent
	}
}

// statementEffect judges SQL and its kin by their first word.
func statementEffect(statement string) Effect {
	statement = strings.ToLower(statement)
	switch words := lex.Alphanumerics(statement); {
	case len(words) == 0:
	case cmdline.Among(words[0], "drop delete truncate kill"), slices.Contains(words, "terminate"), lex.ContainsAny(statement, "pg_cancel_", "pg_drop_", "pg_advisory_unlock"):
		return Remove
	case words[0] == "grant":
		return Permit
	case cmdline.Among(words[0], "insert update create alter revoke vacuum reindex set flush call reassign refresh rename reset start stop"),
		lex.ContainsAny(statement, "setval(", "pg_reload_", "pg_create_", "pg_promote"):
		return Change
	case cmdline.Among(words[0], "select show describe explain"):
		return Look
	}
	return ByVerb
}

// readSQL gives the values of a few rows, else the count of rows.
func readSQL(_ *Call, output string) string {
	const few, frame = 3, 5 // rows, and the most lines around them
	lines := lex.Edges(output, few+frame+1, 0)
	ruled := len(lines) > 2 && (strings.HasPrefix(lines[0], "+-") || strings.HasPrefix(lines[1], "--"))
	rows := slices.DeleteFunc(lines, func(line string) bool {
		return lex.StartsAny(line, "+-", "--", "(") || strings.Contains(line, " in set")
	})
	if ruled && len(rows) > 1 && len(rows) <= few+1 {
		for i, row := range rows {
			rows[i] = strings.Join(strings.Fields(strings.ReplaceAll(row, "|", " ")), " ")
		}
		if len(rows) == 2 && !strings.Contains(rows[0], " ") {
			return rows[0] + " = " + rows[1]
		}
		return strings.Join(rows[1:], ", ")
	}
	return strings.Trim(lex.LineWith(output, " rows)", "(1 row)", " in set", "Empty set"), "()")
}

func readRoute(_ *Call, output string) string {
	output = strings.TrimSpace(output)
	return "last hop: " + output[strings.LastIndexByte(output, '\n')+1:]
}
