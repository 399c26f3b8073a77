package instructions

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shellmem/internal/home"
	"shellmem/internal/markdown"
	"shellmem/internal/parallel"
	"shellmem/internal/project"
	"shellmem/internal/records"
	"shellmem/internal/redact"
	"shellmem/internal/session"
	"shellmem/summarize"
	"shellmem/summarize/tool"
)

const (
	lookBack = 5000 // records
	perChore = 3
)

// The reasons for which Init writes nothing.
var (
	ErrExists        = errors.New("already exists, and is never overwritten")
	ErrNothingPassed = errors.New("no build, test or lint command has passed in this project yet")
)

// chore is a command that passed, and where in the project it was run.
type chore struct {
	kind         summarize.Chore
	dir, command string
}

// Init writes AGENTS.md at the top of dir's project, from the build, test and
// lint commands that passed there, and returns it.
func Init(h *home.Home, projects *project.Registry, dir string) (File, error) {
	f := File{Path: filepath.Join(lineage(h, dir)[0], agentsFile), Scope: Project}
	if _, err := os.Lstat(f.Path); !errors.Is(err, fs.ErrNotExist) {
		return f, fmt.Errorf("%s %w", f.Path, cmp.Or(err, ErrExists))
	}
	p := projects.Resolve(dir)
	if p.ID == project.CatchAll {
		return f, errors.New("this folder is in no project\ngo to a repository, or register the folder with 'shellmem project add'")
	}
	latest, err := records.Open(h, projects, &p).List(records.Query{Backward: true, Within: lookBack, Line: tool.MayCheck})
	if err != nil {
		return f, err
	}
	ranked := passed(latest)
	if len(ranked) == 0 {
		return f, ErrNothingPassed
	}
	f.Text = draft(p.Name, ranked)
	// Unlike our own files, this one is for everyone who reads the repository.
	out, err := os.OpenFile(f.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return f, err
	}
	_, err = out.WriteString(f.Text)
	return f, errors.Join(err, out.Close())
}

// passed returns the chores among list, those that passed most often first.
func passed(list []session.Record) []chore {
	list = slices.DeleteFunc(list, func(r session.Record) bool { return r.Exit == nil || r.Failed() })
	// Reading a line costs more than all else here, so each is read once, where it first stands.
	first := map[string]int{}
	for i := range slices.Backward(list) {
		first[list[i].Effective()] = i
	}
	read := make([]chore, len(list))
	_ = parallel.Each(len(list), func(_, i int) error {
		if first[list[i].Effective()] == i {
			read[i].kind, read[i].command = summarize.ChoreOf(&list[i])
		}
		return nil
	})
	passes := map[chore]int{}
	for i := range list {
		r, c := &list[i], read[first[list[i].Effective()]]
		// A masked secret would make the command wrong, and the file is to be committed.
		if c.kind == "" || strings.Contains(c.command, redact.Mask) {
			continue
		}
		if dir, err := filepath.Rel(cmp.Or(r.Context[session.GitWorktree], r.Project), r.Cwd); err == nil && filepath.IsLocal(dir) {
			c.dir = dir
			passes[c]++
		}
	}
	return slices.SortedFunc(maps.Keys(passes), func(a, b chore) int {
		return cmp.Or(passes[b]-passes[a], len(a.command)-len(b.command), cmp.Compare(a.command, b.command), cmp.Compare(a.dir, b.dir))
	})
}

func draft(name string, ranked []chore) string {
	var out strings.Builder
	out.WriteString("# " + markdown.Text(name) + "\n\nEach command below has passed in this project.\n")
	for _, kind := range []summarize.Chore{summarize.Build, summarize.Test, summarize.Lint} {
		chores := slices.DeleteFunc(slices.Clone(ranked), func(c chore) bool { return c.kind != kind })
		if len(chores) > 0 {
			out.WriteString("\n## " + strings.ToUpper(string(kind[:1])) + string(kind[1:]) + "\n\n")
		}
		for _, c := range chores[:min(len(chores), perChore)] {
			out.WriteString("- " + markdown.Code(c.command))
			if c.dir != "." {
				out.WriteString(", in " + markdown.Code(c.dir))
			}
			out.WriteString("\n")
		}
	}
	return out.String()
}
