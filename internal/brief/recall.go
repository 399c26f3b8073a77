package brief

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"shellmem/internal/home"
	"shellmem/internal/journal"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/memory"
)

// Request says which briefing is wanted.
type Request struct {
	Project project.Project
	// Dir is where the reader is, which tells the worktree. Outside the
	// project it means the main one.
	Dir    string
	Budget Budget
	// Current is the reader's own session, shown as theirs.
	Current session.ID
	// Without is a session that the reader already knows.
	Without session.ID
	// Overview adds the active projects, as the catch-all project always does.
	Overview bool
}

// Recall returns the briefing.
func Recall(h *home.Home, projects *project.Registry, req Request) (*Briefing, error) {
	v, err := look(h, projects, req, func(journal.Status) bool { return true })
	if err != nil {
		return nil, err
	}
	b := &Briefing{title: v.title(h)}
	detailed := v.detailed()
	b.sections = slices.Concat(v.sessionSections(detailed), v.entrySections(), v.otherSessions(detailed))
	if !slices.ContainsFunc(b.sections, func(s *section) bool { return len(s.items) > 0 }) {
		b.hint = `Nothing is remembered here yet. Work in a recorded shell, or type "# todo: …" at the prompt; 'shellmem doctor' says whether this one is recorded.`
	}
	b.fit(req.Budget.orDefault())
	return b, nil
}

// view is all that is known of a project at one moment.
type view struct {
	Request
	now      time.Time
	host     string
	checkout project.Checkout // zero outside a repository
	branch   string           // that it has now
	local    *memory.File
	global   *memory.File
	sessions []session.Summary // that did something, the latest first
	open     map[session.ID]bool
	fixed    map[session.ID]bool // the failures whose fix a session's section shows
	// elsewhere holds the other projects' unsaved work, for the overview.
	elsewhere []session.Summary
	projects  *project.Registry
	names     map[session.ProjectID]string
}

// look reads the hot files, with the unsaved sessions that worth accepts laid over them.
func look(h *home.Home, projects *project.Registry, req Request, worth func(journal.Status) bool) (*view, error) {
	req.Overview = req.Overview || req.Project.ID == project.CatchAll
	v := &view{
		Request: req, now: time.Now(), host: h.Host, projects: projects,
		open: map[session.ID]bool{}, fixed: map[session.ID]bool{}, names: map[session.ProjectID]string{},
	}
	for _, dir := range []string{req.Dir, req.Project.Root} {
		if physical, err := filepath.EvalSymlinks(dir); err == nil && dir != "" {
			dir = physical // a link may lead into the middle of a working tree
		}
		if c, ok := project.FindCheckout(dir, h.UserDir); dir != "" && ok && projects.Resolve(dir).ID == req.Project.ID {
			v.checkout, v.branch = c, c.Branch()
			break
		}
	}
	book := memory.Open(h, projects)
	// Journals first: a save that ends meanwhile has then reached the files.
	unsaved, err := v.unsaved(h, book, worth)
	if err != nil {
		return nil, err
	}
	if v.local, v.global, err = book.Preview(req.Project, unsaved); err != nil {
		return nil, err
	}
	v.sessions = slices.DeleteFunc(v.local.Sessions, func(s session.Summary) bool { return s.Session == req.Without && s.Session != "" })
	return v, nil
}

func (v *view) title(h *home.Home) phrase {
	return say(stated, v.Project.Name).then(" · ", say(recorded, h.Abbreviate(cmp.Or(v.checkout.Dir, v.Project.Root)))).then(" · ", say(recorded, v.branch))
}

// inWorktree reports whether a session worked in the reader's working tree.
func (v *view) inWorktree(s *session.Summary) bool {
	if v.checkout.Dir == v.checkout.Root {
		return s.Worktree == ""
	}
	// The session may have reached it through a symbolic link.
	there, err1 := os.Stat(s.Worktree)
	here, err2 := os.Stat(v.checkout.Dir)
	return err1 == nil && err2 == nil && os.SameFile(there, here)
}
