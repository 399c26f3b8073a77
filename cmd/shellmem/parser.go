package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"shellmem/internal/manual"
	"shellmem/internal/project"
	"shellmem/internal/ui"
)

// overview follows the description in the program's own help.
const overview = `Work as usual: each session is saved when its shell exits. A comment typed at the prompt is a note, and a leading space hides a command.

  shellmem recall
  shellmem search state lock
  shellmem connect claude`

// parse reads a command line. It exits by itself after --help and --version.
func parse(console *ui.Console, args []string) (*kong.Context, error) {
	switch {
	case len(args) == 0 || args[0] == "help":
		args = append(args[min(len(args), 1):], "--help")
	case args[0] == "version" || args[0] == "-v" || args[0] == "-V":
		args = []string{"--version"}
	}
	parser := newParser(args, kong.Help(func(_ kong.HelpOptions, line *kong.Context) error {
		console.Printf("%s", manual.Help(named(line, args), console.Styles, console.Width))
		return console.Out.Flush()
	}))
	line, err := parser.Parse(wordsLast(parser.Model, args))
	failed, ok := errors.AsType[*kong.ParseError](err)
	if ok {
		line = failed.Context
	}
	if flag := emptyName(line); flag != nil {
		err = fmt.Errorf("--%s is empty\ngive it a value, or leave it out; if the value comes from a variable, that is not set", flag.Name)
		return nil, withUsage(usageError{err}, named(line, args))
	} else if !ok {
		return line, err
	}
	command := named(failed.Context, args)
	switch text := err.Error(); {
	case strings.HasPrefix(text, "unknown flag") && tag(command, "takes") == "text" && len(command.Positional) > 0:
		err = fmt.Errorf("%w\nif it is part of the text, put the text in quotes", err)
	case strings.HasPrefix(text, "expected one of"):
		err = fmt.Errorf("%s needs a command", command.Name)
	case failed.Context.Selected() != nil:
		err = errors.New(strings.TrimPrefix(text, failed.Context.Selected().Path()+": "))
	}
	return nil, withUsage(usageError{err}, command)
}

// emptyName returns a flag that should name a project, a session or a record,
// and was given nothing. Taken as absent, it would have the command act on others.
func emptyName(line *kong.Context) *kong.Flag {
	for i := 0; line != nil && i < len(line.Path); i++ {
		if flag := line.Path[i].Flag; flag != nil && flag.Tag.Has("predictor") && line.FlagValue(flag) == "" {
			return flag
		}
	}
	return nil
}

// named is the command that args name: "task", and not the "task list" that it defaults to.
func named(line *kong.Context, args []string) *kong.Node {
	command := cmp.Or(line.Selected(), line.Model.Node)
	if command.Parent != nil && !slices.Contains(args, command.Name) {
		return command.Parent
	}
	return command
}

// newParser builds the grammar, or only the part of it that args begin by
// naming: building all of it takes longer than most commands do.
//
// A command's Run may ask for a context, the console, the home and the project
// registry; each is opened only if asked for.
func newParser(args []string, options ...kong.Option) *kong.Kong {
	parser := kong.Must(reflect.New(narrowed(reflect.TypeFor[grammar](), args)).Interface(), append(options,
		kong.Name("shellmem"),
		kong.Description("A memory for the terminal: what you ran, what failed, what fixed it, and what is pending."),
		kong.Vars{"version": "shellmem " + version},
		kong.BindTo(context.Background(), (*context.Context)(nil)),
		kong.BindSingletonProvider(openHome),
		kong.BindSingletonProvider(project.Open),
	)...)
	parser.Model.Detail = overview
	return parser
}

// narrowed is shape with only the command that args name, and of that only the subcommand.
func narrowed(shape reflect.Type, args []string) reflect.Type {
	field := fieldNamed(shape, args)
	if _, isCommand := field.Tag.Lookup("cmd"); isCommand {
		field.Type = narrowed(field.Type, args[1:])
	} else if field.Name != "Version" {
		return shape
	}
	return reflect.StructOf([]reflect.StructField{{Name: field.Name, Type: field.Type, Tag: field.Tag}})
}

// fieldNamed returns the field of shape that the first of args names, or a zero one.
func fieldNamed(shape reflect.Type, args []string) (field reflect.StructField) {
	if len(args) > 0 {
		field, _ = shape.FieldByNameFunc(func(name string) bool {
			if name == "Version" {
				return args[0] == "--version"
			}
			return strings.ToLower(name) == args[0]
		})
	}
	return field
}

// wordsLast moves the words of a query behind "--", so that "search rm -rf"
// and "search rm --json" both mean what they seem to.
func wordsLast(app *kong.Application, args []string) []string {
	at := slices.IndexFunc(app.Children, func(command *kong.Node) bool {
		return command.Name == args[0] && tag(command, "takes") == "query"
	})
	if at < 0 {
		return args
	}
	ours := slices.Concat(app.Children[at].Flags, []*kong.Flag{app.HelpFlag})
	flags, words := []string{args[0]}, []string{"--"}
	for i := 1; i < len(args); i++ {
		name, _, hasValue := strings.Cut(args[i], "=")
		flag := slices.IndexFunc(ours, func(f *kong.Flag) bool { return "--"+f.Name == name })
		switch {
		case args[i] == "--":
			return slices.Concat(flags, words, args[i+1:])
		case len(args) == 2 && name == "-h":
			return args
		case flag < 0:
			words = append(words, args[i])
		case hasValue || ours[flag].IsBool():
			flags = append(flags, args[i])
		case i+1 == len(args):
			return append(flags, args[i]) // for kong to say that its value is missing
		default:
			flags, i = append(flags, args[i], args[i+1]), i+1
		}
	}
	return slices.Concat(flags, words)
}
