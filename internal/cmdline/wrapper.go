package cmdline

import (
	"path"
	"slices"
	"strings"
)

// unwrap fills in the program, its arguments and the wrappers in front of it.
func (c *Command) unwrap(words []Word, text string) {
	for len(words) > 0 {
		c.Program, c.Args = words[0], words[1:]
		c.Name = path.Base(strings.TrimPrefix(c.Program.Text, "=")) // zsh's =ls is its path
		if Among(c.Name, "export declare typeset local readonly") {
			for i := range c.Args {
				c.takeAssigns(c.Args[i:i+1], text)
			}
		}
		own, wraps := ownArguments(c.Name, c.Args)
		if !wraps || own > len(c.Args) {
			return
		}
		if words = c.takeAssigns(c.Args[own:], text); len(words) > 0 {
			c.Wrappers = append(c.Wrappers, Wrapper{Name: c.Name, Args: c.Args[:own]})
		}
	}
}

// takeAssigns keeps the NAME=VALUE words that words starts with, and returns the rest.
func (c *Command) takeAssigns(words []Word, text string) []Word {
	for i, word := range words {
		name, value, ok := strings.Cut(word.Text, "=")
		if !ok || name == "" || strings.ContainsAny(name, "-/ $.") {
			return words[i:]
		}
		word.Text = value
		word.Start += strings.IndexByte(text[word.Start:word.End], '=') + 1
		c.Assigns = append(c.Assigns, Assign{Name: name, Value: word})
	}
	return nil
}

// ownArguments counts the arguments that belong to a wrapper, and not to the
// command that it runs.
func ownArguments(name string, args []Word) (n int, wraps bool) {
	flags := func(valued string) int { return skipFlags(args, valued) }
	first := ""
	if len(args) > 0 {
		first = args[0].Text
	}
	switch name {
	case "sudo", "doas", "run0":
		n = flags("-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir")
		return n, !slices.ContainsFunc(args[:n], func(w Word) bool { return Among(w.Text, "-l -e --list --edit") })
	case "command":
		return flags(""), first != "-v" && first != "-V"
	case "builtin", "noglob", "nocorrect", "nohup", "setsid", "unbuffer", "chronic", "torsocks", "caffeinate", "fakeroot", "busybox":
		return flags(""), true
	case "exec":
		return flags("-a"), true
	case "env":
		return flags("-u -C --unset --chdir"), true
	case "time":
		return flags("-f -o --format --output"), true
	case "nice", "ionice":
		return flags("-n -c --adjustment --class"), true
	case "stdbuf":
		return flags("-i -o -e"), true
	case "proxychains", "proxychains4":
		return flags("-f"), true
	case "strace", "ltrace":
		return flags("-e -o -p -s -u -E -P"), true
	case "sshpass":
		return flags("-p -f -d -P"), true
	case "xargs":
		return flags("-I -n -P -L -d -E -s -a --max-args --max-procs --delimiter"), true
	case "watch":
		n = flags("-n --interval")
		return n, n >= len(args) || !strings.Contains(args[n].Text, " ") // else a script
	case "timeout", "gtimeout":
		return flags("-k -s --kill-after --signal") + 1, true
	case "envchain", "taskset":
		return flags("") + 1, true
	case "direnv":
		return 2, first == "exec"
	case "bundle", "poetry", "pipenv", "uv", "pdm", "rbenv", "pyenv", "asdf":
		if first == "exec" || first == "run" {
			return 1 + skipFlags(args[1:], "--with --python -p --project --env-file"), true
		}
	case "aws-vault", "aws-okta", "aws-sso", "saml2aws", "chamber", "op", "doppler", "infisical", "mise", "dotenvx":
		return environmentArguments(name, args)
	}
	return 0, false
}

// environmentArguments is ownArguments for programs that fetch credentials
// and run a command with them, usually after "--".
func environmentArguments(name string, args []Word) (n int, wraps bool) {
	verb := skipFlags(args, "--backend --prompt --keychain --account")
	if verb == len(args) || !Among(args[verb].Text, "exec run") {
		return 0, false
	}
	if i := slices.IndexFunc(args, func(w Word) bool { return w.Text == "--" }); i >= 0 {
		return i + 1, true
	}
	const valued = "-d -t --duration --mfa-token --region --prompt"
	n = verb + 1
	n = min(n+skipFlags(args[n:], valued)+1, len(args)) // the profile
	return n + skipFlags(args[n:], valued), name == "aws-vault"
}
