package memory

import (
	"strings"
	"time"

	"shellmem/internal/digest"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/memory/ledger"
	"shellmem/memory/page"
)

// Outlook is what the views of every project need from one hot file.
type Outlook struct {
	Project  project.Project
	Archived bool // the project was closed

	Tasks    []Entry
	Done     []Entry // completed, and not yet archived
	Expiring []Entry // whatever has a last day

	Last     time.Time // when the last session ended; zero if there was none
	Title    string    // of that session
	Failures []Failure // the latest first

	exists       bool
	suspect      bool // [Check] may have something to say about the file
	needsLedgers bool // they had a say in it
}

// Failure is a command that failed, and that no later session ran with success.
type Failure struct {
	Command, Detail string
	Record          session.ID
	Host            string
	Ended           time.Time // of its session
}

// Outlooks returns one for each file in scope. Those of every file, for a nil
// scope, come from a digest. With an error it still returns those that could be read.
func (b *Book) Outlooks(scope []project.Project) ([]Outlook, error) {
	v := b.visit()
	if scope != nil {
		return readEach(v, scope, (*visit).outlook)
	}
	saved := digest.Open(b.digestFile("hot"), v.digestVersion()+v.gitState(), b.home.Watcher)
	defer saved.Close()
	return readEach(v, v.scope(nil), func(v *visit, p project.Project) (Outlook, error) { return v.savedOutlook(saved, p) })
}

// Watch has the home's watcher look at the files now, so that the first view of them all need not.
func (b *Book) Watch() {
	paths := b.FixFiles()
	for _, dir := range b.visit().hostDirs() {
		for _, name := range names(dir) {
			if strings.HasSuffix(name, lastExtension) {
				paths = append(paths, dir+"/"+name)
			}
		}
	}
	b.home.Watcher.Look(paths)
}

func (v *visit) savedOutlook(saved *digest.File, p project.Project) (Outlook, error) {
	if v.relatives(p) != nil || v.hasWaiting(p) || v.projects.Namesakes(p) != nil {
		return v.outlook(p) // which depends on more than its own files
	}
	o, path := Outlook{Project: p}, v.Path(p)
	get := func(name string, sources []string) error {
		data, err := saved.Get(name, sources, func([]byte) ([]byte, error) {
			fresh, err := v.outlook(p)
			return digest.Append(nil, &fresh, (*Outlook).fields), err
		})
		if o = (Outlook{Project: p}); err == nil {
			digest.Decode(data, &o, (*Outlook).fields)
		}
		return err
	}
	sources := append(append(v.hostFiles(p, lastExtension), v.overflowFiles(p)...), path)
	err := get(string(p.ID), sources)
	// Few files need their ledgers, and a stat of each would be half of the work.
	if o.needsLedgers {
		err = get(string(p.ID)+ledger.Extension, append(v.hostFiles(p, ledger.Extension), sources...))
	}
	for _, entries := range [...][]Entry{o.Tasks, o.Done, o.Expiring} {
		fileUnder(entries, p, path)
	}
	return o, err
}

func (v *visit) outlook(p project.Project) (Outlook, error) {
	// Notes, decisions and what was ruled out may state a lifetime in their text.
	kinds := []Kind{KindNote, KindDecision, KindRuledOut, page.KindTimed, KindTask}
	if p.ID != Global.ID {
		kinds = append(kinds, KindSession)
	}
	d, err := v.load(p, kinds...)
	if err != nil {
		return Outlook{}, err
	}
	f, err := d.view(d.doc.Headlines)
	if err != nil {
		return Outlook{}, err
	}
	o := Outlook{Project: p, Archived: f.Archived, Tasks: f.Of(KindTask), Done: f.Of(KindDone)}
	o.exists, o.suspect, o.needsLedgers = !d.fresh, d.check() != nil, d.known != nil
	for _, e := range f.Entries {
		if !e.Expires.IsZero() {
			o.Expiring = append(o.Expiring, e)
		}
	}
	if len(f.Sessions) > 0 {
		o.Last, o.Title = f.Sessions[0].Ended, f.Sessions[0].Title
	}
	settled := verdicts{}
	for _, s := range f.history {
		for _, fact := range settled.standing(s.Facts) {
			o.Failures = append(o.Failures, Failure{fact.Command, fact.Detail, fact.Record, s.Host, s.Ended})
		}
	}
	return o, nil
}
