package redact

import (
	"path"
	"slices"
	"strings"

	"shellmem/internal/cmdline"
)

// secretReaderHints has a part of each name that readsSecret and holdsSecret look for.
const secretReaderHints = "pass token secret sudo login base64 kinit cryptsetup vault key PASS TOKEN SECRET openconnect"

// readsSecret reports whether a command takes a secret on its standard input.
func readsSecret(c *cmdline.Command) bool {
	for _, w := range c.Wrappers {
		if w.Name == "sudo" && slices.ContainsFunc(w.Args, func(arg cmdline.Word) bool { return cmdline.Among(arg.Text, "-S -kS -Sk --stdin") }) {
			return true
		}
	}
	return cmdline.Among(c.Name, "chpasswd passwd smbpasswd kinit cryptsetup htpasswd vncpasswd ansible-vault") ||
		c.Has("--password-stdin", "--with-token", "--passphrase-fd", "--passwd-on-stdin", "--token-stdin") ||
		c.Name == "sudo" && c.Has("-S") ||
		cmdline.Among(c.Name, "vault docker podman gh gcloud wrangler pass") && c.Has("login", "secret", "secrets", "insert")
}

// holdsSecret reports whether a file's name says that its whole content is a secret.
func holdsSecret(file string) bool {
	name := strings.TrimSuffix(path.Base(file), ".txt")
	return classify(name) >= secret && name != "passwd" || name == ".pgpass"
}

// printed masks what echo or printf, the first of commands, hands to something that takes a secret.
func (s *scanner) printed(offset int, commands []cmdline.Command) {
	echo := &commands[0]
	file, _ := echo.Stdout()
	sure, encoded := holdsSecret(file), false
	for i := range commands {
		if c := &commands[i]; i > 0 && c.Pipeline == echo.Pipeline {
			sure, encoded = sure || readsSecret(c), encoded || c.Name == "base64"
		}
	}
	for _, arg := range echo.Args {
		if strings.HasPrefix(arg.Text, "-") || strings.HasPrefix(arg.Text, "%s") || !sure && (!encoded || !chosen(arg.Text)) {
			continue
		}
		arg.Text = strings.TrimSuffix(arg.Text, `\n`)
		// chpasswd reads USER:SECRET, and .pgpass has four fields before it.
		skip := 0
		if path.Base(file) == ".pgpass" {
			skip = strings.LastIndexByte(arg.Text, ':') + 1
		} else if user, _, ok := strings.Cut(arg.Text, ":"); ok && all(user, func(c byte) bool { return isLower(c) || c == '$' }) {
			skip = len(user) + 1
		}
		s.word(offset, arg, skip)
	}
}

// hereString masks the word after the <<< at i, if its command takes a secret.
func (s *scanner) hereString(i int) {
	before := s.lineBefore(i)
	if !hasAny(before, strings.Contains, secretReaderHints) {
		return
	}
	commands := cmdline.Parse(before).Commands
	if len(commands) > 0 && readsSecret(&commands[len(commands)-1]) {
		start, end, _ := s.value(s.skip(i+len("<<<"), " "))
		s.literal(start, end)
	}
}

// stored masks every value put in a secret store, whatever its key: c is the
// part from "secret" of kubectl create secret, from "kv" of vault kv put, or
// from "secrets" of any program's "secrets set".
func (s *scanner) stored(offset int, word string, c *cmdline.Command) {
	for i, arg := range c.Args {
		w, skip, ok := flagValue(c.Args[i:], "--from-literal")
		if word == "kv" && c.Has("put", "patch") || word != "kv" && c.Args[0].Text == "set" {
			w, ok = arg, !strings.HasPrefix(arg.Text, "-")
		}
		key, value, assigns := strings.Cut(w.Text[skip:], "=")
		if ok && assigns && !isAddress(value) && !strings.Contains(value, "://") && !hasAny(strings.ToLower(key), strings.HasSuffix, "user username host port name region env") {
			s.word(offset, w, skip+len(key)+1)
		}
	}
}
