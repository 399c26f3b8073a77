package records

import (
	"slices"

	"shellmem/internal/project"
)

// Excludes reports whether name is that of a project whose recordings the library cannot reach.
func (l *Library) Excludes(name string) bool {
	return l.only != "" && !slices.Contains(l.projects.Aliases(project.Project{ID: l.only, Name: string(l.only)}).Names, name)
}
