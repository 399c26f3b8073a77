package recorder

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"shellmem/internal/ambient"
	"shellmem/internal/detach"
	"shellmem/internal/home"
	"shellmem/internal/journal"
	"shellmem/internal/privacy"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/ui"
)

// ledger is the recorder's only way to the user's files. Everything that it
// writes has been through the privacy filter.
type ledger struct {
	terminal  *terminal
	env       environment
	home      *home.Home
	filter    *privacy.Filter
	ambient   *ambient.Reader
	advisor   Advisor
	rehearsed *rehearsal
	projects  *project.Registry // nil when it may be out of date

	id       session.ID
	journal  *journal.Live
	recorded bool      // the session has a journal
	saveAt   time.Time // when the terminal counts as idle; zero with nothing to save

	configured             time.Time // the config file's date when it was read
	unreadable, unwritable error     // the configuration; the journal
	told                   string    // the last of those that the person has seen
	greeted                []string  // project roots; nil before the first prompt
}

func newLedger(t *terminal, setup environment, advise func(*home.Home) Advisor, rehearsed *rehearsal) (*ledger, error) {
	l := &ledger{terminal: t, env: environment{}, rehearsed: rehearsed}
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		l.env[name] = value
	}
	for name := range strings.FieldsSeq(setupVariables) {
		delete(l.env, name)
	}
	maps.Copy(l.env, setup)
	var err error
	if l.home, err = home.Open(l.env.get); l.home == nil {
		return nil, err
	}
	l.configured, l.unreadable = l.configDate(), err
	l.filter, l.ambient, l.advisor = privacy.New(l.home), ambient.NewReader(l.home.UserDir), advise(l.home)
	l.open()
	if extra := l.credentialVariables(); len(extra) > 0 {
		t.flag("revised", true)
		return l, t.describe(extra)
	}
	return l, nil
}

func (l *ledger) open() {
	l.id, l.recorded, l.saveAt = session.NewID(), false, time.Time{}
	l.journal = journal.For(l.home.JournalDir(), l.id).Hold(l.terminal.dir)
}

// credentialVariables are those that a background save needs for the services
// that the user has configured. They are kept in memory only.
func (l *ledger) credentialVariables() []string {
	return slices.DeleteFunc(l.home.Config.Variables(), func(name string) bool { return !syntax.ValidName(name) })
}

func (l *ledger) configDate() time.Time {
	if info, err := os.Stat(l.home.ConfigFile()); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// reconfigure makes a new privacy rule hold in terminals that are already open.
func (l *ledger) reconfigure() {
	if date := l.configDate(); !date.Equal(l.configured) {
		h, err := home.Open(l.env.get)
		if l.configured, l.unreadable = date, err; err == nil {
			*l.home, l.projects = *h, nil
			l.filter.Configure(l.home)
		}
	}
}

// admit judges a command that is starting, and fills in where it runs.
func (l *ledger) admit(r *session.Record, env environment) privacy.Verdict {
	// The rules that cannot be read may be the ones that keep this command out.
	if l.reconfigure(); l.unreadable != nil {
		return privacy.Drop
	}
	verdict := l.filter.Judge(r.Command, r.Cwd)
	if r.Expanded != "" {
		verdict = max(verdict, l.filter.Judge(r.Expanded, r.Cwd))
	}
	if verdict != privacy.Drop {
		r.Host, r.Project, r.Context = l.home.Host, l.registry().Root(r.Cwd), l.ambient.At(r.Cwd, env.get)
	}
	for _, name := range l.home.Config.Variables() {
		l.env[name] = cmp.Or(env[name], l.env[name])
	}
	if strings.Contains(r.Effective(), "shellmem") {
		l.projects = nil // it may register one
	}
	return verdict
}

func (l *ledger) registry() *project.Registry {
	if l.projects == nil {
		l.projects, _ = project.Open(l.home) // a damaged one still finds repositories, and saving reports it
	}
	return l.projects
}

// redacted returns the record as it may be stored, if it may.
func (l *ledger) redacted(r session.Record) (session.Record, bool) {
	r.Session = l.id
	r.Command = strings.ToValidUTF8(r.Command, "\uFFFD")
	return r, l.filter.Apply(&r)
}

func (l *ledger) write(r session.Record) {
	r, keep := l.redacted(r)
	if !keep {
		return
	}
	if l.unwritable = l.journal.Append(r); l.unwritable == nil {
		l.recorded = true
	}
	// A command that runs for days must not put the save off for days.
	if r.State != session.Running || l.saveAt.IsZero() {
		l.saveAt = time.Now().Add(time.Duration(l.home.Config.Save.IdleSeconds) * time.Second)
	}
}

func (l *ledger) forget(text string) {
	if text != "" {
		l.filter.Learn(text)
	}
}

func (l *ledger) save() {
	l.saveAt = time.Time{}
	env := make([]string, 0, len(l.env))
	for name, value := range l.env {
		env = append(env, name+"="+value)
	}
	_ = detach.Save(env) // the journal stays, and the next shellmem process catches up
}

// close ends the session and returns what starts its save, or nil.
func (l *ledger) close() (save func()) {
	l.saveAt = time.Time{}
	if l.unwritable = l.journal.Close(); !l.recorded {
		return nil
	}
	return l.save
}

func (l *ledger) restart() {
	if save := l.close(); save != nil {
		save()
	}
	l.open()
}

func (l *ledger) hint(failed session.Record) string {
	if r, keep := l.redacted(failed); keep && l.home.Config.Prompt.Hints && r.Output != "" {
		r.ProjectID = l.registry().At(r.Project).ID
		return l.advisor.Hint(&r)
	}
	return ""
}

// greeting returns what is to be said at a prompt in dir.
func (l *ledger) greeting(dir string) (text string) {
	l.reconfigure()
	if err := cmp.Or(l.unreadable, l.unwritable); err != nil && err.Error() != l.told {
		l.told = err.Error()
		text = "shellmem: not recording: " + ui.Line(l.told, 0) + "\n"
	}
	if l.unreadable != nil {
		return text
	}
	if l.greeted == nil {
		l.greeted = []string{}
		welcome, behind := l.advisor.Welcome()
		if text += welcome; behind {
			l.saveAt = time.Now()
		}
	}
	root := l.registry().Root(dir)
	if l.home.Config.Prompt.Greeting && !slices.Contains(l.greeted, root) && l.filter.Judge("cd", dir) != privacy.Drop {
		if len(l.greeted) > 0 {
			l.projects = nil // other terminals have saved since
		}
		l.greeted = append(l.greeted, root)
		width, _ := l.terminal.size()
		greeting, ok := l.rehearsed.greeting(l.env, dir, width)
		if !ok {
			greeting = l.advisor.Greeting(l.registry(), dir, l.id, width)
		}
		text += greeting
	}
	return text
}
