package summarize

import (
	"slices"
	"strings"

	"shellmem/internal/session"
)

// places collects the accounts, clusters and hosts of one project's steps.
type places struct {
	// chosen is what the commands so far have switched to. It stands in where
	// no context was recorded, as in imported history.
	chosen   place
	accounts map[string]string // by profile
	visits   []visit
	hosts    []session.HostUse
}

type visit struct {
	place
	record session.ID
}

func (p *places) add(s *step) {
	here := p.chosen.with(contextPlace(s.Context))
	for _, c := range s.calls {
		if c.effect == choose && s.outcome != failed {
			p.chosen, here = p.chosen.with(c.named), here.with(c.named)
		}
		if c.Name == "unset" {
			for _, name := range c.operands {
				if i := slices.Index(placeNames[:], kindIn(placeVariables, name)); i >= 0 {
					p.chosen[i] = ""
				}
			}
		}
	}
	if s.noise() {
		p.visit(here, s.ID)
		return
	}
	for _, c := range s.calls {
		if c != s.main && c.effect != choose && c.named != (place{}) {
			p.visit(here.with(c.named), s.ID)
		}
	}
	if s.main.effect != choose {
		here = here.with(s.main.named)
	}
	if s.Output != "" || strings.Contains(s.text, "arn:") {
		found := s.revealed()
		// An ARN may be another account's; only the caller's identity overrules what is known.
		if _, known := p.accounts[here[profile]]; found[account] != "" && (!known || s.main.verb == "sts get-caller-identity") {
			if p.accounts == nil {
				p.accounts = map[string]string{}
			}
			p.accounts[here[profile]] = found[account]
		}
		here = here.with(found)
	}
	p.visit(here, s.ID)
	if target := s.main.named[machine]; target != "" && (s.Exit == nil || *s.Exit != 255) {
		p.reached(short(target, detailWidth))
	}
}

// visit moves a place to the end of the list, which thus ends with the latest.
func (p *places) visit(here place, record session.ID) {
	const remembered = 64
	if n := len(p.visits); here == (place{}) || n > 0 && p.visits[n-1].place == here {
		return
	}
	p.visits = slices.DeleteFunc(p.visits, func(v visit) bool { return v.place == here })
	p.visits = append(p.visits[max(len(p.visits)-remembered, 0):], visit{here, record})
}

func (p *places) reached(target string) {
	if i := slices.IndexFunc(p.hosts, func(h session.HostUse) bool { return h.Target == target }); i >= 0 {
		p.hosts[i].Uses++
	} else {
		p.hosts = append(p.hosts, session.HostUse{Target: target, Uses: 1})
	}
}

// facts lists each system once, the latest first within its kind.
func (p *places) facts() []session.Fact {
	const mostOfAKind = 3
	var facts []session.Fact
	for _, v := range slices.Backward(p.visits) {
		if id := p.accounts[v.place[profile]]; id != "" && (v.place[profile] != "" || v.place[account] != "" || v.place[region] != "") {
			v.place[account] = id
		}
		for _, line := range v.lines() {
			// "kube prod" adds nothing to "kube prod/web", nor "AWS prod" to "AWS prod (us-east-1)".
			i := slices.IndexFunc(facts, func(f session.Fact) bool { return elaborates(f.Detail, line) || elaborates(line, f.Detail) })
			if i < 0 {
				facts = append(facts, session.Fact{Kind: session.FactContext, Record: v.record, Detail: line})
			} else if len(line) > len(facts[i].Detail) {
				facts[i].Detail = line
			}
		}
	}
	var ordered []session.Fact
	for system := range strings.FieldsSeq("AWS GCP Azure kube workspace docker vault ssh db") {
		ofKind := slices.DeleteFunc(slices.Clone(facts), func(f session.Fact) bool { return !strings.HasPrefix(f.Detail, system+" ") })
		ordered = append(ordered, ofKind[:min(len(ofKind), mostOfAKind)]...)
	}
	return ordered
}

func elaborates(long, brief string) bool {
	rest, ok := strings.CutPrefix(long, strings.TrimSuffix(brief, ")"))
	return ok && (rest == "" || strings.ContainsAny(rest[:1], " /,)"))
}
