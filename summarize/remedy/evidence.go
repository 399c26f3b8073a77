package remedy

import (
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/summarize/fault"
	"shellmem/summarize/lex"
	"shellmem/summarize/step"
	"shellmem/summarize/tool"
)

// Points of evidence that a deed is what cured an error. They add up.
const (
	forAChange  = 1 // it was done between the failure and the success
	forReach    = 1 // it changed the machine, and not the project
	forSameTool = 2
	forHelping  = 2 // it is of a kind that cures many errors
	forAMention = 2 // the output has one of its words
	forItsKind  = 3 // a login for an expired token, an install for a missing module
	forTheHost  = 3 // it was done on the machine that failed
	forAGlance  = 1 // it acts on something that a check had just shown
	forALead    = 2 // and that check was of what the error names, or showed an error
	forAllOfIt  = 2 // besides, the name is there whole
	forAName    = 6 // it names what the error names, or its tool mends just that
	forAdvice   = 9 // the error itself proposed it
)

// A footing is the strongest sort of reason that speaks for a deed.
type footing uint8

const (
	irrelevant     footing = iota
	circumstantial         // it was done at the right time
	plausible              // it is the sort of thing that helps
	evident                // the error points at it
)

type evidence struct {
	points int
	footing
	echoes    []string
	diagnosed bool // a check had just shown an error about what it acts on
}

func (e *evidence) add(holds bool, points int, f footing) {
	if holds {
		e.points, e.footing = e.points+points, max(e.footing, f)
	}
}

// weigh judges one deed as the cure of f.
func weigh(f *step.Step, d deed, k clues) evidence {
	if d.cannotBear(f, k) {
		return evidence{}
	}
	c, symptom := d.Acting(), f.Complaint.Symptom
	sameTool, suited := d.sameTool(f.Main), d.suits(f)
	advised := d.IsProposedIn(k.output) && (c.Effect != tool.Publish || sameTool)
	named := k.name(c, d.words().subjects) && (suited || c.Effect == tool.Choose || symptom == fault.LoggedOut && d.clearsCache() || symptom != fault.Bug && symptom != fault.LoggedOut && symptom != fault.Untrusted)
	if c.Effect == tool.Remove && c.HandlesManyThings() && !suited && (symptom != fault.Transient || !sameTool) && !k.quote(c) {
		named = named && slices.ContainsFunc(tellingWords(c.Verb), func(word string) bool { return slices.Contains(k.echoes(d), word) }) // or it only tidied away a namesake
	}
	if c.Effect == tool.Install && symptom >= fault.Busy && !suited {
		named = named && k.quote(c) // software is not what was lacking
	}
	unsure := c.Effect == tool.Run && !d.Background // it may only have looked

	e := evidence{points: forAChange, footing: circumstantial, echoes: k.echoes(d)}
	mentioned := slices.ContainsFunc(e.echoes, func(word string) bool { return !cmdline.Among(word, kindWords) })
	e.add(advised, forAdvice, evident)
	e.add(k.callFor(c), forAName, evident)
	e.add(named && !unsure, forAName, evident)
	e.add(named && !unsure && k.quote(c), forAllOfIt, evident)
	if !advised && d.isChore(f, k) || e.footing < evident && d.needsPointingAt(f) {
		return evidence{}
	}
	lead, shown := d.lead(f)
	e.diagnosed = lead != nil && fault.SymptomOf(shown) > fault.NoSymptom && d.Verb != "" && c.Effect != tool.Run
	e.add(lead != nil, forAGlance, circumstantial)
	e.add(lead != nil && (e.diagnosed || k.name(lead.Main.Acting(), subjectsOf(lead.Main.Acting()))), forALead, plausible)
	e.add(d.Inner != nil && k.isAbout(d.Named[tool.Machine]), forTheHost, plausible)
	e.add(named && unsure || mentioned, forAMention, circumstantial)
	e.add(!mentioned && sameTool && c.Verb != "" && k.tellOfKind(c), forAGlance, circumstantial)
	e.add(mentioned && sameTool && !symptom.External(), 0, plausible)
	e.add(sameTool && slices.ContainsFunc(tellingWords(c.Verb), k.undone), forItsKind, plausible)
	e.add(d.serves(f.Main), forSameTool, circumstantial)
	if e.points == forAChange {
		// Nothing ties it to the error, so it must be of a kind that reaches beyond what it names.
		if !suited && !d.oftenHelps(f) && !d.reachesFar(f, k) || d.mindsItsOwn(f) {
			return evidence{}
		}
		if d.aimsAtOneThing(f) && !d.installsLibrary() {
			e.points--
		}
	}

	// Any package is of the right kind for a missing one, so that says less.
	anyPackage := suited && symptom == fault.Missing && c.Effect == tool.Install && len(d.Targets) > 0 && !named
	e.add(suited && !anyPackage, forItsKind, plausible)
	e.add(anyPackage && d.Tool.Tag == f.Main.Tool.Tag || sameTool && symptom == fault.Stale, 0, plausible)
	e.add(anyPackage || d.oftenHelps(f), forHelping, circumstantial)
	// Builds and tests mostly pass because of an edit that was made out of our sight.
	unseenEdit := f.Main.Effect == tool.Check && symptom <= fault.Vague && c.Effect != tool.Remove && (c.Effect != tool.Install || len(d.Targets) > 0) && !d.sharesSubcommand(f.Main)
	e.add(sameTool && !unseenEdit && (suited || !symptom.External()), forSameTool, circumstantial)
	e.add(d.configures(f.Main), forAChange, circumstantial)
	e.add(d.altersMachine(), forReach, circumstantial)
	if e.points == 0 || e.points == forAChange && c.HandlesManyThings() && c.Effect != tool.Start {
		return evidence{}
	}
	return e
}

// cannotBear reports whether the deed was done where it could not have touched the failure.
func (d deed) cannotBear(f *step.Step, k clues) bool {
	effect := d.Acting().Effect
	portable := effect == tool.Choose || effect == tool.Login
	return slices.ContainsFunc(f.Calls, func(tried *tool.Call) bool { return tried.Text == d.Text }) || // it was part of the line that failed
		d.editsOwnCode() ||
		d.step.ProjectID != f.ProjectID && !d.Tool.Anywhere && !portable && !d.outsideProject() ||
		d.step.Place.Within(d.Call).Conflicts(f.Place.Within(f.Main)) && !portable ||
		// Changing which code is checked out is editing it.
		d.Family == "git" && f.Main.Family != "git" && effect != tool.Install && !strings.Contains(k.output, "git")
}

// isChore reports whether the deed is the housekeeping that goes on beside any
// hunt, and that shares names with the error because it is the same work.
func (d deed) isChore(f *step.Step, k clues) bool {
	c, symptom := d.Acting(), f.Complaint.Symptom
	switch {
	case c.Effect == tool.Check:
		return symptom != fault.Missing || d.Family == f.Main.Family && d.Verb == f.Main.Verb // a build makes only what was missing
	case d.refreshesIndex():
		return f.Main.Tool.Tag != d.Tool.Tag || d.Tool.Tag != "packages" && symptom != fault.Missing
	case c.Labels():
		return !lex.ContainsAny(k.output, "label", "annotat", "selector", "affinity", "podsecurity", " tag")
	case d.keepsCopy():
		return !lex.ContainsAny(k.output, "backup", "snapshot")
	case c.Family == "git" && cmdline.Among(c.Verb, "add commit stash") && !c.Has("--amend"):
		return !lex.ContainsAny(k.output, "commit ", "uncommitted", "stash", "local changes", "staged", "tracked", "unmerged", "conflict", "spec ", "dirty")
	case c.Effect == tool.Publish:
		return d.Family != f.Main.Family || symptom != fault.Stale && symptom != fault.Missing && symptom > fault.Vague ||
			d.Family == "docker" && !lex.ContainsAny(k.output, "image", " tag")
	case cmdline.Among(c.Name, "mkdir touch"):
		return symptom != fault.Missing && symptom != fault.Denied && !k.showsPath(c.Target(0))
	}
	return d.IsComfort() && !lex.ContainsAny(k.output, "editor", "pager")
}

// needsPointingAt reports whether such a deed cures such an error so seldom that
// only the error itself could speak for it.
func (d deed) needsPointingAt(f *step.Step) bool {
	c, symptom, sameFamily := d.Acting(), f.Complaint.Symptom, d.Family == f.Main.Family
	switch {
	case symptom == fault.Bug:
		return true
	case c.Effect == tool.Run && !d.Background && !d.IsOpaque():
		return true // running one's own program
	case d.clearsCache():
		return symptom.External() || !d.isPartOf(f.Main) && symptom != fault.Exhausted
	case d.altersMachine() && !c.HandlesManyThings() && fault.MissingProgram(f.Complaint.Line) == "":
		return false
	case cmdline.Among(c.Name, fileShufflers):
		return symptom != fault.Exhausted && (c.Effect != tool.Permit || !strings.Contains(f.Complaint.Line, "permissions"))
	case c.Family == "git" && cmdline.Among(c.Verb, "checkout switch"):
		return symptom != fault.Stale
	case symptom.External() && d.NeedsAccess() && d.Tool.Reach == f.Main.Tool.Reach && d.Inner == nil && (sameFamily && d.Tool.Anywhere || !d.suits(f)):
		return true // it had the very access that was refused, so the trouble was over
	case d.suits(f):
		return false
	case c.Effect == tool.Login:
		return !sameFamily && (symptom > fault.Vague || d.Tool.Reach == "" || !d.mayServe(f))
	case c.Effect == tool.Choose && !sameFamily && !d.configures(f.Main):
		return d.Tool.Reach != "" || d.configuresAnother() || d.Variable() == "" && symptom > fault.Stale
	}
	return fault.MissingProgram(f.Complaint.Line) != "" || symptom == fault.LoggedOut && c.Effect != tool.Edit && c.Effect != tool.Choose ||
		symptom == fault.Missing && c.Effect == tool.Remove && !sameFamily ||
		d.step.ProjectID != f.ProjectID && !sameFamily && c.Effect != tool.Edit && !d.installsLibrary() && !d.altersMachine()
}
