package cmdline

import (
	"slices"
	"strings"
)

// Shells lists the programs that read a shell script, for [Among].
const Shells = "sh bash zsh dash ash ksh fish csh tcsh rbash nu pwsh"

// Script returns the text that the command hands to a shell on this machine,
// as "bash -c", "su -c" and "eval" do. [Parse] reads it in turn.
func (c *Command) Script() (string, bool) {
	switch {
	case Among(c.Name, Shells):
		n := skipFlags(c.Args, "-o -O --rcfile --init-file")
		hasC := func(w Word) bool { return !strings.HasPrefix(w.Text, "--") && strings.Contains(w.Text, "c") }
		if n < len(c.Args) && slices.ContainsFunc(c.Args[:n], hasC) {
			return c.Args[n].Text, true
		}
	case Among(c.Name, "su runuser script flock"):
		return c.Flag("-c", "--command", "-lc")
	case c.Name == "eval":
		return join(c.Args, false), true
	case c.Name == "watch":
		return join(c.Args[skipFlags(c.Args, "-n --interval"):], false), true
	}
	return "", false
}

// Remote is a command line run on another machine or in a container.
type Remote struct {
	Target string // "ops@10.0.0.50", a container or a pod
	Script string // "" when the target's own shell or entry point runs
}

const (
	sshValued    = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w"
	dockerValued = "-e -u -w -v -p -l -m -h -H -c --env --env-file --user --workdir --volume --publish --name --network --net " +
		"--entrypoint --mount --platform --label --memory --cpus --hostname --host --context --restart --add-host --cap-add " +
		"--device --gpus --pid --link --dns --index --profile --file --project-name --security-opt --volumes-from --pull"
	// KubectlValued lists kubectl's common flags that take a value, for [Command.Operands].
	KubectlValued = "-n -c -o -l -f -s --namespace --container --output --selector --filename --context --cluster " +
		"--kubeconfig --user --as --server --token --image --field-selector --sort-by --template --request-timeout"
)

// Remote returns what ssh, "docker exec", "kubectl exec" and their kind run, and where.
func (c *Command) Remote() (Remote, bool) {
	switch c.Name {
	case "ssh", "autossh", "mosh":
		args := c.Args
		if c.Name == "autossh" && len(args) > 1 && args[0].Text == "-M" {
			args = args[2:]
		}
		return remote(args, sshValued, false)
	case "docker", "podman", "nerdctl", "docker-compose", "crictl", "lxc", "incus":
		args := c.Args[skipFlags(c.Args, dockerValued+" -f"):]
		if len(args) > 0 && Among(args[0].Text, "compose container") {
			args = args[1+skipFlags(args[1:], dockerValued+" -f"):]
		}
		if len(args) > 0 && Among(args[0].Text, "exec run") {
			return remote(args[1:], dockerValued, true)
		}
	case "kubectl", "k", "oc", "kubecolor":
		args := c.Args[skipFlags(c.Args, KubectlValued):]
		if len(args) > 0 && Among(args[0].Text, "exec run debug rsh") {
			return remote(args[1:], KubectlValued+" --env --restart --target --profile --overrides", true)
		}
	}
	return Remote{}, false
}

// remote reads "FLAGS TARGET FLAGS COMMAND…".
func remote(args []Word, valued string, quote bool) (Remote, bool) {
	if args = args[skipFlags(args, valued):]; len(args) == 0 {
		return Remote{}, false
	}
	rest := args[1:]
	return Remote{Target: args[0].Text, Script: join(rest[skipFlags(rest, valued):], quote)}, true
}

// join makes a script of words. ssh and eval run them together as they are;
// the others pass each as one argument, which quoting preserves.
func join(words []Word, quote bool) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
		if quote && strings.ContainsAny(word.Text, operators+" \t<>'\"\\#") {
			texts[i] = "'" + strings.ReplaceAll(word.Text, "'", `'\''`) + "'"
		}
	}
	return strings.Join(texts, " ")
}
