package remedy

import (
	"slices"
	"time"

	"shellmem/internal/cmdline"
	"shellmem/summarize/fault"
	"shellmem/summarize/lex"
	"shellmem/summarize/step"
	"shellmem/summarize/tool"
)

// longHunt is the time after which so much was done that a tool in common proves little.
const longHunt = 3 * time.Hour

// longestFix is how many steps a person would follow from a hint.
const longestFix = 4

// remedies picks, from what was changed between a failure and the success,
// what had a part in it, and says how well founded that is. An empty answer
// means that we cannot tell.
func remedies(f *step.Step, deeds []deed) ([]deed, footing) {
	if len(deeds) == 0 || f.Main.Effect == tool.Remove && f.Complaint.Symptom == fault.Missing && f.Main.Known() {
		return nil, irrelevant
	}
	k, needed := cluesOf(f), footingNeeded(f, deeds)
	weights := make([]evidence, len(deeds))
	best, candidates := 0, 0
	for i, d := range deeds {
		if weights[i] = weigh(f, d, k); weights[i].footing < needed {
			continue
		}
		// People try again straight after what they believe in, so the later wins a tie.
		if candidates++; candidates == 1 || weights[i].points >= weights[best].points {
			best = i
		}
	}
	// With nothing but its timing to speak for it, a deed must have been the only one.
	doubtful := candidates > 1 || f.Complaint.Symptom == fault.Unreachable || f.Main.Effect == tool.Check && f.Complaint.Symptom <= fault.Vague
	if candidates == 0 || weights[best].points == forAChange && doubtful {
		return nil, irrelevant
	}
	var chosen []deed
	for i, d := range deeds {
		if i == best || accompanies(f, d, weights[i], deeds[best], weights[best]) ||
			i < best && (d.feeds(deeds[best], weights[i]) || deeds[best].remakes(d)) || i > best && (d.completes(chosen[len(chosen)-1], f) || d.remakes(deeds[best])) {
			chosen = append(slices.DeleteFunc(chosen, d.overrides), d)
		}
	}
	return chosen[max(len(chosen)-longestFix, 0):], weights[best].footing
}

// footingNeeded asks more of a deed the more likely it is that the error went
// by itself, or by an edit.
func footingNeeded(f *step.Step, deeds []deed) footing {
	ownEdit := slices.ContainsFunc(deeds, func(d deed) bool { return d.mayMend(f) })
	switch symptom := f.Complaint.Symptom; {
	case symptom == fault.Bug, ownEdit && symptom < fault.Missing:
		return evident
	case ownEdit, symptom == fault.Transient, deeds[len(deeds)-1].step.Started.Sub(f.Started) > longHunt:
		return plausible
	}
	return circumstantial
}

// accompanies reports whether d belongs to the same fix as the best of the deeds.
// Most fixes are one step, so acting on the same object is not enough.
func accompanies(f *step.Step, d deed, weight evidence, best deed, bestWeight evidence) bool {
	c := d.Acting()
	switch {
	case weight.footing == irrelevant:
		return false
	case d.step == best.step && weight.points > forAChange, weight.diagnosed && !bestWeight.diagnosed && best.Acting().Effect == tool.Start:
		return true
	case weight.footing == evident && len(lex.Without(weight.echoes, bestWeight.echoes)) > 0:
		return true // it answers another part of the error
	case weight.footing == evident && c.Tool == best.Acting().Tool && c.Tool.Mends != "" && c.Name != best.Acting().Name:
		return true // growpart, resize2fs
	case !c.Known() && c.Family == best.Acting().Family:
		// Of a tool that we do not know, all that can be told is how close each step is to the error.
		return !cmdline.Among(c.Verb, "update upgrade") && (weight.points >= bestWeight.points || d.step.Index > best.step.Index && (len(c.Targets) == 0 && c.Effect != tool.Run || d.continues(best)))
	case c.Family == best.Acting().Family && sameProcedure(f, d, weight, best, bestWeight):
		return true
	case c.Effect == tool.Run && (weight.footing < plausible || d.step.Output != "" && c.Family == f.Main.Family):
		return false // it may only have looked
	case weight.footing == plausible && c.Effect == tool.Install && c.Known() && c.Tool.Tag == f.Main.Tool.Tag && len(d.Targets) == 0:
		return true // terraform init, npm install
	case d.clearsCache():
		return d.isPartOf(best.Acting()) && d.step.Index < best.step.Index && f.Complaint.Symptom != fault.Exhausted
	}
	return bestWeight.footing < evident && (c.Effect == tool.Edit || weight.points > forAChange && d.sharesSubject(best))
}

// sameProcedure tells another step of the fix from other work with the same tool.
func sameProcedure(f *step.Step, d deed, weight evidence, best deed, bestWeight evidence) bool {
	c, main := d.Acting(), best.Acting()
	switch {
	case weight.footing == evident && main.Effect == tool.Choose && c.Tool.Reach == "":
		return c.Variable() == "" || d.sharesSubject(best) // tfenv install and tfenv use; a key and its secret
	case c.Verb == main.Verb || c.Effect == tool.Run || d.Named != best.Named || weight.points == forAChange:
		return false
	case f.Complaint.Symptom == fault.Stale && weight.footing >= plausible && c.Effect == main.Effect:
		return true // git fetch, git rebase
	case c.Effect == tool.Publish:
		return c.Has("--amend")
	case len(c.Targets) == 0 && bestWeight.footing == evident && weight.footing < plausible:
		return false // the error is explained without it
	case len(c.Targets) == 0:
		return c.Effect != tool.Login && (c.Tool.Reach == "" || len(d.words().subjects) == 0) // helm repo update
	}
	return d.sharesSubject(best) && (!c.HandlesManyThings() || c.Effect == tool.Install && c.Family != "docker")
}
