package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/summarize/lex"
)

// A Call is one program run, as its tool's entry explains it.
type Call struct {
	*cmdline.Command
	Tool    *Tool
	Family  string
	Verb    string
	Targets []string // after the verb
	Effect  Effect
	Text    string   // its whole pipeline, as typed
	Files   []string // those that it edits
	Named   Place    // the accounts and hosts that it names itself
	Inner   *Call    // what it runs on another machine or in a container
}

// scriptDepth bounds "ssh a 'ssh b …'" and its kind.
const scriptDepth = 3

// CallsIn returns the commands that a line runs for their own sake.
func CallsIn(text string, line cmdline.Line, depth int) []*Call {
	var calls []*Call
	for i := range line.Commands {
		command := &line.Commands[i]
		if command.Defined {
			continue
		}
		typed := pipelineText(text, line.Commands, i)
		if script, ok := command.Script(); ok && depth < scriptDepth {
			for _, c := range CallsIn(script, cmdline.Parse(script), depth+1) {
				if c.Text = typed; command.Name == "eval" && !c.Effect.Changes() {
					c.Effect = Choose // eval "$(ssh-agent)" sets variables
				}
				calls = append(calls, c)
			}
			continue
		}
		c := newCall(command, depth)
		if c.Text = typed; command.Captured {
			c.Effect = min(c.Effect, Look)
		}
		calls = append(calls, c)
	}
	return calls
}

// pipelineText returns the pipeline that commands[i] is part of. The body of a
// loop means nothing without the loop, so there it is the whole text.
func pipelineText(text string, commands []cmdline.Command, i int) string {
	const longestPipeline = 32
	if lex.StartsAny(text, "for ", "while ", "until ", "if ") {
		return text
	}
	from, to := commands[i].Start, commands[i].End
	for _, c := range commands[max(i-longestPipeline, 0):min(i+longestPipeline, len(commands))] {
		if c.Pipeline == commands[i].Pipeline {
			from, to = min(from, c.Start), max(to, c.End)
		}
	}
	if commands[i].Background {
		return strings.TrimRight(text[from:to], " &") + " &"
	}
	return text[from:to]
}

func newCall(command *cmdline.Command, depth int) *Call {
	c := &Call{Command: unwrapped(command)}
	c.Tool, c.Family = toolNamed(c.Name)
	operands := c.Operands(c.Tool.Valued)
	e, n := c.Tool.classify(operands)
	c.Effect, c.Verb, c.Targets = e, strings.Join(operands[:n], " "), operands[n:]
	if !c.Known() && n == 0 {
		// A script says what it does in its name: ./bootstrap.sh, bin/db-migrate.
		c.Effect = cmp.Or(c.effectOfFlags(), c.effectOfStatement(), everydayEffect(strings.TrimSuffix(c.Name, path.Ext(c.Name))), Run)
	}
	if c.Name == "" {
		c.Effect = Choose
	}
	c.readPlaces()
	if remote, ok := c.Remote(); ok && depth < scriptDepth {
		if inner := CallsIn(remote.Script, cmdline.Parse(remote.Script), depth+1); len(inner) > 0 {
			c.Inner = Weightiest(inner)
			c.Effect = max(c.Inner.Effect, Look)
		}
	}
	if c.Tool.Refine != nil {
		c.Tool.Refine(c)
	}
	if file, ok := c.Stdout(); ok && !strings.HasPrefix(file, "/dev/") && (c.Name == "" || cmdline.Among(c.Name, "echo printf cat envsubst")) {
		c.Effect, c.Files = Edit, []string{file}
	}
	if c.Rehearsal() {
		c.Effect = Look
	}
	return c
}

// unwrapped takes off the launchers that run a project's own copy of a tool,
// and the interpreter before a script.
func unwrapped(c *cmdline.Command) *cmdline.Command {
	skip := -1
	switch name := strings.TrimRight(c.Name, "0123456789."); {
	case len(c.Args) == 0:
	case name == "python" && c.Args[0].Text == "-m":
		skip = 1
	case cmdline.Among(name, "uv poetry pipenv pdm bundle pnpm") && cmdline.Among(c.Args[0].Text, "run exec") && (name != "pnpm" || c.Args[0].Text == "exec"):
		skip = 1
	case cmdline.Among(name, "npx bunx uvx"), cmdline.Among(name, "bash sh zsh") && strings.Contains(c.Args[0].Text, "."):
		skip = 0
	}
	if skip < 0 || skip >= len(c.Args) || strings.HasPrefix(c.Args[skip].Text, "-") {
		return c
	}
	inner := *c
	inner.Wrappers = append(slices.Clip(c.Wrappers), cmdline.Wrapper{Name: c.Name})
	inner.Program, inner.Name, inner.Args = c.Args[skip], path.Base(c.Args[skip].Text), c.Args[skip+1:]
	return unwrapped(&inner)
}

// Weightiest returns the call that a line is about: the one with the greatest
// effect, and of those the last that is more than a filter.
func Weightiest(calls []*Call) *Call {
	best := calls[0]
	for _, c := range calls[1:] {
		fed := cmdline.Among(best.Name, "echo printf") && best.Effect == Noise && (c.Tool.Tag != "" || !c.Known()) // echo | openssl s_client
		if best.Captured || fed || !c.Captured && !c.Filter() && c.Effect >= best.Effect {
			best = c
		}
	}
	return best
}

// Words is the call as typed, with its wrappers and variables.
func (c *Call) Words() []string {
	var words []string
	for _, w := range c.Wrappers {
		words = append(words, w.Name)
	}
	for _, a := range c.Assigns {
		words = append(words, a.Name+"="+a.Value.Text)
	}
	return append(append(words, c.Program.Text), c.Argv()...)
}

// Label is the shortest name that a person would know the call by: "terraform plan".
func (c *Call) Label() string {
	const width = 48
	words := c.Name
	if statement := strings.Fields(c.Target(0)); c.Tool.Reach == "server" && len(statement) > 1 {
		return lex.Short(words+" "+statement[0]+" "+statement[1], width)
	}
	for word := range strings.FieldsSeq(c.Verb) {
		if !strings.ContainsAny(word, "/:") || c.Known() { // the value of a flag that we do not know
			words += " " + word
		}
	}
	for _, subject := range c.headline() {
		if len(words)+len(subject) > width || strings.ContainsAny(subject, " \n") {
			break
		}
		words += " " + subject
	}
	return lex.Short(words, width)
}

// Target returns one of the Targets, or "" if there are not so many.
func (c *Call) Target(i int) string {
	if i < len(c.Targets) {
		return c.Targets[i]
	}
	return ""
}

// hasLetter reports whether a one-letter flag is present, alone or as in "-rf".
func (c *Call) hasLetter(letter string) bool {
	return slices.ContainsFunc(c.Args, func(w cmdline.Word) bool {
		return len(w.Text) > 1 && w.Text[0] == '-' && w.Text[1] != '-' && len(w.Text) < 7 && strings.Contains(w.Text, letter)
	})
}

// effectOfFlags is for the programs whose verb is spelt as a flag: --list, --enable.
func (c *Call) effectOfFlags() Effect {
	for _, arg := range c.Args {
		if verb := strings.TrimLeft(arg.Text, "-"); verb != arg.Text && cmdline.Among(verb, "list ls describe status show report info enable disable reload restart unlock repair install reset clear flush") {
			return everydayEffect(verb)
		}
	}
	return ByVerb
}

// effectOfStatement is for the clients that take their orders in one argument, as those of databases do.
func (c *Call) effectOfStatement() Effect {
	for i, arg := range c.Args[min(1, len(c.Args)):] {
		if cmdline.Among(c.Args[i].Text, "-c -e -q -Q --query --execute --command") && strings.Contains(arg.Text, " ") {
			return statementEffect(arg.Text)
		}
	}
	return ByVerb
}

// IsValued reports whether arg is a long flag that is likely to take the word after it.
func IsValued(arg string) bool {
	const switches = "--force --overwrite --yes --recursive --wait --global --all --add --quiet --purge --password-stdin --now --upgrade " +
		"--user --install --verify --rm --locked --delete"
	return strings.HasPrefix(arg, "--") && len(arg) > 2 && !strings.Contains(arg, "=") && !cmdline.Among(arg, switches)
}

// headline returns the one or two words that say what the call was about.
func (c *Call) headline() []string {
	if c.Inner != nil && c.Family == "ssh" {
		return []string{c.Target(0), c.Inner.Name}
	}
	if file, ok := c.Flag("-f", "-k"); ok && c.Family == "kubectl" && len(c.Targets) == 0 && file != "-" {
		return []string{file}
	}
	args := c.Argv()
	subjects := slices.DeleteFunc(slices.Clone(c.Targets), func(target string) bool {
		i := slices.Index(args, target)
		return i > 0 && IsValued(args[i-1]) && !c.Known()
	})
	return subjects[:min(len(subjects), 2)]
}
