package main

import (
	"reflect"

	"shellmem/internal/parallel"
	"shellmem/internal/project"
)

// projectsAhead has another processor read the configuration and the registry,
// and find the current project, which takes as long as parsing the command line.
// It returns nil for a command that does not ask for that.
func projectsAhead(args []string) func() (*project.Registry, error) {
	if fieldNamed(reflect.TypeFor[grammar](), args).Tag.Get("ahead") != "projects" {
		return nil
	}
	return parallel.Ahead(func() (*project.Registry, error) {
		h, err := openHome()
		if err != nil {
			return nil, err
		}
		projects, err := project.Open(h)
		if dir, gone := workingDir(); err == nil && gone == nil {
			projects.Resolve(dir) // it keeps the answer
		}
		return projects, err
	})
}
