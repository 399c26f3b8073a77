package summarize

import (
	"slices"
	"strings"
	"time"

	"shellmem/internal/cmdline"
)

// Degrees of evidence that a deed is what cured an error.
const (
	irrelevant = iota
	possible   // nothing speaks for it, but nothing else was done
	kindred    // made with the tool that failed, or of a kind that often helps
	likely     // of the kind that cures such errors
	fitting    // both of those
	evident    // names what the error names
	advised    // the error itself proposed it
)

// cures lists the effects that are known to cure each symptom.
var cures = [...][]effect{
	missing:     {install, choose},
	stale:       {install, choose},
	busy:        {remove},
	unreachable: {start, connect, login, choose},
	denied:      {permit, login, choose},
	loggedOut:   {login, choose},
	untrusted:   {permit, login, choose, install},
	exhausted:   {remove, choose},
}

// longHunt is the time after which so much was done that a tool in common proves little.
const longHunt = 3 * time.Hour

// longestFix is how many steps a person would follow from a hint.
const longestFix = 4

// remedies picks, from what was changed between a failure and the success,
// what had a part in it. An empty answer means that we cannot tell.
func remedies(f *step, deeds []deed) []deed {
	if len(deeds) == 0 {
		return nil
	}
	clues := cluesOf(f)
	scores := make([]int, len(deeds))
	best, ownEdit, candidates := irrelevant, false, 0
	for i, d := range deeds {
		ownEdit = ownEdit || d.editsOwnCode() && !d.editsProse() && d.step.ProjectID == f.ProjectID
		if scores[i] = evidence(f, d, clues); scores[i] > irrelevant {
			best, candidates = max(best, scores[i]), candidates+1
		}
	}
	needed := possible
	switch symptom := f.complaint.symptom; {
	case symptom == bug, ownEdit && symptom < missing:
		needed = evident
	case ownEdit, symptom == transient:
		needed = likely
	case deeds[len(deeds)-1].step.Started.Sub(f.Started) > longHunt:
		needed = likely
	case candidates > 1, f.main.effect == check && symptom <= vague:
		needed = kindred
	}
	if best < needed || f.main.effect == remove && f.complaint.symptom == missing {
		return nil
	}
	var chosen []deed
	for i, d := range deeds {
		// A fix is often several calls that belong together: apt update, apt install.
		companion := false
		for j, other := range deeds {
			companion = companion || scores[j] == best && scores[i] >= kindred &&
				(other.family == d.family && other.verb != d.verb && (len(d.operands) == 0 || d.effect == install) || d.clearsCache() || other.step == d.step)
		}
		companion = companion || i+1 < len(deeds) && scores[i+1] == best && d.feeds(deeds[i+1])
		if scores[i] == best || scores[i] >= evident || companion || scores[i] == fitting || scores[i] >= kindred && d.effect == edit && best < evident {
			chosen = slices.DeleteFunc(chosen, func(earlier deed) bool { return earlier.text == d.text })
			chosen = append(chosen, d)
		}
	}
	return chosen[max(len(chosen)-longestFix, 0):]
}

// clues are what an error says about its own cause.
type clues struct {
	names  []string // the telling words of the error line and the command
	output string   // in lower case
}

// commonWords appear in errors and commands without tying one to the other.
const commonWords = "the not for and with from error failed fatal could cannot unable found such file directory command " +
	"usr bin lib etc var tmp home local com org net http https www sudo run get set new all dev src app main test tests " +
	"name named module package line use user default true false yes please does exist are was has been while when " +
	"yaml yml json txt log conf config install add origin master no to in is of on by or at as be it if an up ok id io ns py sh go js ts tf md rf"

func cluesOf(f *step) clues {
	text := f.complaint.line + " " + strings.Join(f.main.operands, " ")
	// The project's own folder is in half of all paths.
	for _, folder := range [...]string{f.Cwd, f.Project} {
		if len(folder) > 1 {
			text = strings.ReplaceAll(text, folder, "")
		}
	}
	names, output := tellingWords(text), strings.ToLower(strings.Join(edges(f.Output, 40, 40), "\n"))
	if name := missingProgram(f.complaint.line); name != "" {
		return clues{append(tellingWords(name), strings.ToLower(name)), output}
	} else if f.complaint.symptom == missing {
		names = append(names, strings.ToLower(between(f.complaint.line, "named '", "'")))
	}
	if f.main.tool == &unknownTool {
		names = append(names, tellingWords(f.main.Name)...)
	}
	return clues{names, output}
}

func tellingWords(text string) []string {
	return slices.DeleteFunc(alphanumerics(strings.ToLower(text)), func(word string) bool {
		return len(word) < 2 || cmdline.Among(word, commonWords) || isNumber(word) && len(word) < 4
	})
}

// evidence weighs one deed as the cure of f.
func evidence(f *step, d deed, k clues) int {
	symptom, sameTool := f.complaint.symptom, d.family == f.main.family
	c := d.call
	if c.inner != nil {
		c = c.inner
	}
	elsewhere := d.step.ProjectID != f.ProjectID
	switch {
	case slices.ContainsFunc(f.calls, func(tried *call) bool { return tried.text == d.text }):
		return irrelevant // it was part of the line that failed
	case d.editsOwnCode(), elsewhere && !d.tool.anywhere && c.effect != choose && c.effect != login && !d.outsideProject():
		return irrelevant
	case d.step.place.within(d.call).conflicts(f.place.within(f.main)) && c.effect != choose && c.effect != login:
		return irrelevant
	case d.family == "git" && !sameTool && !strings.Contains(k.output, "git") && c.effect != install:
		// Changing which code is checked out is editing it.
		return irrelevant
	case d.verb != "" && strings.Contains(k.output, d.Name+" "+d.verb) && (c.effect != publish || sameTool):
		return advised
	case c.effect == publish && (!sameTool || symptom != stale && symptom != missing && symptom > vague):
		return irrelevant
	}
	suited := int(symptom) < len(cures) && slices.Contains(cures[symptom], c.effect) && d.mayServe(f)
	suited = suited || symptom == transient && f.main.tool.tag == "http" && c.effect == start
	// Builds and tests mostly pass because of an edit that was made out of our sight.
	if f.main.effect == check && symptom <= vague && c.effect != remove && (c.effect != install || len(d.operands) > 0) || symptom.external() && !suited {
		sameTool = false
	}
	switch shared := d.shares(k); {
	case cmdline.Among(c.Name, "mkdir touch") && symptom > missing && symptom != denied:
		return irrelevant
	case shared && c.effect == run && !d.Background && symptom != bug:
		return kindred // it may only have looked
	case shared && (suited || symptom != bug && !symptom.external() || symptom == unreachable):
		return evident
	case symptom == bug:
		return irrelevant
	case d.clearsCache() && symptom != exhausted && !symptom.external():
		return kindred
	case symptom != exhausted && cmdline.Among(c.Name, fileShufflers), c.family == "git" && cmdline.Among(c.verb, "checkout switch") && symptom != stale:
		return irrelevant // about some other file, or it would share a name
	case missingProgram(f.complaint.line) != "" && !suited:
		return irrelevant
	case suited && sameTool && (symptom != missing || len(d.operands) == 0):
		return fitting
	case suited && (symptom != missing || d.tool.tag == f.main.tool.tag || len(d.operands) == 0 || c.effect == choose), sameTool && symptom == stale,
		symptom == missing && c.effect == change && containsAny(strings.ToLower(d.text), "migrat", "schema", "seed"):
		return likely
	case symptom == loggedOut && c.effect != edit, symptom == missing && c.effect == remove && !sameTool:
		return irrelevant
	case sameTool, suited, c.effect == edit, d.configures(f.main), d.installsLibrary(),
		symptom == unreachable && (c.effect == change && d.tool.reach != "" || d.Background):
		return kindred
	case d.variable() != "" && symptom <= vague && !containsAny(d.variable(), "editor", "visual", "pager", "term", "hist", "ps1", "prompt", "color"):
		return possible
	case c.effect == choose || c.effect == login || elsewhere || symptom > vague && d.tool != &unknownTool && d.family != "make":
		return irrelevant
	}
	return possible
}
