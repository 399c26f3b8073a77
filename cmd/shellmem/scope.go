package main

import (
	"os"

	"shellmem/internal/project"
)

// projectFlag is embedded by commands that act on one project.
type projectFlag struct {
	Project string `help:"Act on this project." placeholder:"NAME|DIR" predictor:"project" xor:"scope"`
}

// resolve returns the named project, else the current one.
func (f projectFlag) resolve(projects *project.Registry) (project.Project, error) {
	if f.Project != "" {
		return projects.Find(f.Project)
	}
	dir, err := os.Getwd()
	if err != nil {
		return project.Project{}, err
	}
	return projects.Resolve(dir), nil
}

// scopeFlags is embedded by commands that act on one project or on all.
type scopeFlags struct {
	projectFlag `embed:""`
	All         bool `help:"Act on every project." xor:"scope"`
}

// currentByDefault returns the chosen project, or nil under --all.
func (f scopeFlags) currentByDefault(projects *project.Registry) (*project.Project, error) {
	if f.All {
		return nil, nil
	}
	p, err := f.resolve(projects)
	return &p, err
}

// allByDefault returns nil unless --project narrows the command.
func (f scopeFlags) allByDefault(projects *project.Registry) (*project.Project, error) {
	f.All = f.Project == ""
	return f.currentByDefault(projects)
}

// jsonFlag is embedded by commands that list.
type jsonFlag struct {
	JSON bool `help:"Print JSON Lines."`
}
