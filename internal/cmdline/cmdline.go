// Package cmdline reads a line typed at a zsh or bash prompt.
//
// [Parse] never fails and never runs anything: a line that neither shell's
// grammar accepts is split by its quotes and operators alone. Positions are
// byte offsets into the text that was parsed.
package cmdline

import (
	"slices"
	"strings"
)

// Line is everything entered at one prompt, which may span several lines.
type Line struct {
	Commands []Command // in the order they start in the text
	Comments []Comment
	Loose    bool // the text did not parse, so its structure is a guess
}

// Comment is what follows an unquoted #. Start is the position of the #.
type Comment struct {
	Text       string
	Start, End int
}

// Word is one argument.
type Word struct {
	// Text has its quotes and backslashes removed. Expansions such as $HOME
	// and $(date) stand as they were typed.
	Text       string
	Start, End int  // of the word as typed, quotes included
	Expands    bool // the shell replaces part of it, so Text is not its value
}

// Assign is NAME=VALUE, before a command, alone, or given to env or export.
type Assign struct {
	Name  string
	Value Word
}

// Redirect is one redirection.
type Redirect struct {
	Fd     string // the descriptor typed before the operator, or ""
	Op     string // ">", ">>", "<", "&>", ">&", "<<", "<<<" and so on
	Target Word   // for a here-document, its body
}

// Wrapper is a program whose job is to run another, such as sudo or timeout.
type Wrapper struct {
	Name string
	Args []Word // its own arguments: for aws-vault, "exec", the profile and "--"
}

// Command is one simple command, with its wrappers taken off.
type Command struct {
	// Name is the program without its folder, or "" for bare assignments and
	// redirections. A wrapper given nothing to run ("sudo -i", "env") is the program.
	Name      string
	Program   Word // the program as typed
	Args      []Word
	Wrappers  []Wrapper // outermost first
	Assigns   []Assign
	Redirects []Redirect // its own, then those of the groups around it

	Start, End int
	Pipeline   int  // the same for the commands of one pipeline, and for no others
	PipedIn    bool // reads the output of the command before it
	PipedOut   bool // its output goes to the command after it
	Captured   bool // inside $(…), `…` or <(…)
	Background bool
	Defined    bool // in the body of a function that the line defines, so not run
}

// Argv returns the text of the arguments, without the program.
func (c *Command) Argv() []string {
	argv := make([]string, len(c.Args))
	for i, arg := range c.Args {
		argv[i] = arg.Text
	}
	return argv
}

// Flag returns the value of the first of the named flags that is present, as
// "-n V", "-nV", "--name V" or "--name=V". A flag that ends the line has the value "".
func (c *Command) Flag(names ...string) (string, bool) {
	for i, arg := range c.Args {
		if arg.Text == "--" {
			break
		}
		for _, name := range names {
			rest, ok := strings.CutPrefix(arg.Text, name)
			switch {
			case !ok:
			case rest == "" && i+1 < len(c.Args):
				return c.Args[i+1].Text, true
			case rest == "":
				return "", true
			case rest[0] == '=':
				return rest[1:], true
			case len(name) == 2:
				return rest, true
			}
		}
	}
	return "", false
}

// Has reports whether any of the named flags is present, alone or as "--name=V".
func (c *Command) Has(names ...string) bool {
	return slices.ContainsFunc(c.Args, func(arg Word) bool {
		name, _, _ := strings.Cut(arg.Text, "=")
		return slices.Contains(names, name)
	})
}

// Operands returns the arguments that are not flags. valued lists, separated
// by spaces, the flags that take the next argument as their value.
func (c *Command) Operands(valued string) []string {
	var operands []string
	for args := c.Args; len(args) > 0; {
		if args = args[skipFlags(args, valued):]; len(args) > 0 {
			operands = append(operands, args[0].Text)
			args = args[1:]
		}
	}
	return operands
}

// Stdout returns the file that the command's output is sent to, if any.
func (c *Command) Stdout() (string, bool) {
	for _, r := range c.Redirects {
		toFile := r.Op != ">&" && strings.Contains(r.Op, ">") && r.Op[0] != '<'
		if toFile && (r.Fd == "" || r.Fd == "1") {
			return r.Target.Text, true
		}
	}
	return "", false
}

// skipFlags counts the flags, with their values, that args starts with.
func skipFlags(args []Word, valued string) int {
	i := 0
	for i < len(args) && strings.HasPrefix(args[i].Text, "-") {
		flag := args[i].Text
		i++
		if flag == "--" {
			break
		}
		if takesValue(flag, valued) {
			i++
		}
	}
	return min(i, len(args))
}

func takesValue(flag, valued string) bool {
	if Among(flag, valued) {
		return true
	}
	if strings.HasPrefix(flag, "--") {
		return false
	}
	// In a cluster such as -iu, the first letter that takes a value takes the rest.
	for i := 1; i < len(flag); i++ {
		if Among("-"+flag[i:i+1], valued) {
			return i == len(flag)-1
		}
	}
	return false
}

// Among reports whether word is in list, whose words are separated by spaces.
// Tables written this way cost nothing when the process starts.
func Among(word, list string) bool {
	for from := 0; word != ""; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
		from = start + 1
	}
	return false
}
