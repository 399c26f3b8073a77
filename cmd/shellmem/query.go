package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// wordsLast moves the words of a query behind "--", so that "search rm -rf"
// and "search rm --json" both mean what they seem to. It applies to the
// commands whose argument has the tag "words".
func wordsLast(app *kong.Application, args []string) []string {
	at := slices.IndexFunc(app.Children, func(command *kong.Node) bool {
		return len(args) > 0 && command.Name == args[0] && len(command.Positional) == 1 && command.Positional[0].Tag.Has("words")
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
