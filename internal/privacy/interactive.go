package privacy

import (
	"slices"
	"strings"

	"shellmem/internal/cmdline"
)

// isInteractive reports whether a command opens a prompt of its own. What is
// typed there comes back as output, where no rule about commands can see it.
func isInteractive(c *cmdline.Command) bool {
	fed := c.PipedIn || slices.ContainsFunc(c.Redirects, func(r cmdline.Redirect) bool { return r.Op[0] == '<' })
	if fed || c.Has("--version", "--help", "-V") {
		return false
	}
	if c.Name == "fg" || strings.HasPrefix(c.Name, "%") {
		return true // the job that it resumes may be any of these, or a hidden one
	}
	if remote, ok := c.Remote(); ok {
		if cmdline.Among(c.Name, "ssh autossh mosh") {
			return remote.Script == "" && !hasLetter(c, 'N') && !c.Has("-G", "-O", "-W") && !strings.HasPrefix(remote.Target, "git@")
		}
		return remote.Script == "" && (hasLetter(c, 'i') || c.Has("--interactive", "--stdin", "rsh"))
	}
	if _, ok := c.Script(); ok {
		return false
	}
	operands := func(valued string) int { return len(c.Operands(valued)) }
	switch name := strings.TrimRight(c.Name, "0123456789."); name {
	case "sudo", "doas", "run":
		return hasLetter(c, 'i') || hasLetter(c, 's') || c.Has("--login", "--shell")
	case "su", "login", "newgrp", "script", "telnet", "ftp", "sftp", "lftp", "rlogin", "minicom", "picocom", "cu", "irb", "pry", "ipython", "bpython",
		"ghci", "iex", "erl", "jshell", "gdb", "lldb", "pgcli", "mycli", "litecli", "sqlplus", "zellij", "byobu", "vtysh", "kadmin", "k9s":
		return true
	case "claude", "codex", "gemini", "kiro-cli", "aider":
		return !c.Has("-p", "--print", "--prompt", "--no-interactive", "exec", "mcp")
	case "chroot", "nsenter", "unshare":
		return operands("-t --target") <= 1 || cmdline.Among(lastName(c), cmdline.Shells)
	case "tmux":
		verbs := c.Operands("-L -S -f -s -t -n -c")
		return !c.Has("-d") && len(verbs) == 0 || len(verbs) > 0 && (cmdline.Among(verbs[0], "a at attach attach-session") ||
			cmdline.Among(verbs[0], "new new-session") && !hasLetter(c, 'd'))
	case "screen":
		return !c.Has("-ls", "-list", "-X", "-dm", "-dmS", "-wipe")
	case "python", "pypy", "node", "ruby", "lua", "R", "julia", "scala", "deno", "php":
		return c.Has("-i", "-a", "repl", "shell", "dbshell", "shell_plus", "tinker", "pdb") || operands("") == 0 && !c.Has("-v")
	case "psql":
		return !hasLetter(c, 'c') && !hasLetter(c, 'f') && !c.Has("-l", "--list", "--command", "--file")
	case "mysql", "mariadb", "mysqlsh", "cqlsh":
		_, runs := c.Flag("-e", "--execute", "-Ne", "-Be", "-se", "-sNe", "-Nse", "-NBe", "-BNe", "-f")
		return !runs
	case "mongo", "mongosh", "clickhouse-client", "sqlcmd":
		return !c.Has("--eval", "--file", "--query", "-q", "-Q", "-i") && !strings.HasSuffix(lastName(c), ".js")
	case "redis-cli", "valkey-cli":
		return operands("-h -p -a -n -u -s --user --pass --cacert --cert --key") == 0 && !c.Has("--scan", "--bigkeys", "--latency", "--stat")
	case "sqlite", "duckdb":
		return operands("") <= 1
	case "nc", "ncat", "netcat":
		return !hasLetter(c, 'z') && !hasLetter(c, 'w')
	case "aws":
		return c.Has("start-session", "execute-command") || c.Has("ec2-instance-connect") && c.Has("ssh") || lastName(c) == "configure"
	case "gcloud", "az", "vagrant", "minikube", "tsh", "fly", "flyctl", "multipass", "limactl", "colima", "machinectl":
		return c.Has("ssh", "shell", "connect") && !c.Has("--command", "-c", "-C", "--")
	case "aws-vault", "aws-sso", "saml2aws":
		return c.Has("exec") // with a command to run, it would be that command's wrapper
	case "docker", "podman", "kubectl", "k", "oc":
		return c.Has("attach", "node-shell")
	case "rails", "terraform", "tofu", "virsh", "heroku", "poetry", "pipenv", "nix", "manage.py":
		return c.Has("console", "c", "dbconsole", "shell", "develop", "dbshell", "pg:psql", "redis:cli") || name == "heroku" && c.Has("run")
	case "nix-shell":
		return !c.Has("--run")
	}
	return cmdline.Among(c.Name, cmdline.Shells) && operands("-o -O --rcfile --init-file") == 0
}

// hasLetter reports whether a one-letter flag is given, alone or as in -it.
func hasLetter(c *cmdline.Command, letter rune) bool {
	return slices.ContainsFunc(c.Args, func(arg cmdline.Word) bool {
		flags, ok := strings.CutPrefix(arg.Text, "-")
		return ok && len(flags) <= 5 && !strings.HasPrefix(flags, "-") && strings.ContainsRune(flags, letter)
	})
}

// lastName is the last argument, without its folder.
func lastName(c *cmdline.Command) string {
	if len(c.Args) == 0 {
		return ""
	}
	last := c.Args[len(c.Args)-1].Text
	return last[strings.LastIndexByte(last, '/')+1:]
}
