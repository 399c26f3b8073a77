package main

import (
	"reflect"
	"strings"

	"github.com/alecthomas/kong"

	"shellmem/internal/project"
)

// newParser builds the grammar, or only the part of it for the named command:
// building all of it takes longer than most commands do.
//
// A command's Run may ask for a context, the console, the home and the project
// registry; each is opened only if asked for.
func newParser(command string) *kong.Kong {
	shape := reflect.TypeFor[grammar]()
	field, ok := shape.FieldByNameFunc(func(name string) bool { return strings.ToLower(name) == command })
	// Hidden commands describe the grammar, so they need it whole.
	if _, hidden := field.Tag.Lookup("hidden"); ok && field.IsExported() && len(field.Index) > 1 && !hidden {
		shape = reflect.StructOf([]reflect.StructField{{Name: field.Name, Type: field.Type, Tag: field.Tag}})
	}
	return kong.Must(reflect.New(shape).Interface(),
		kong.Name("shellmem"),
		kong.Description("A memory for the terminal: what you ran, what failed, what fixed it, and what is pending."),
		kong.Vars{"version": "shellmem " + version},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.BindSingletonProvider(openHome),
		kong.BindSingletonProvider(project.Open),
	)
}
