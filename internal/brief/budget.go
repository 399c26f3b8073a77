package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"shellmem/internal/session"
	"shellmem/internal/ui"
)

// The size of a briefing that nobody set a budget for.
const (
	DefaultTokens = 2000
	DefaultBytes  = 9000
)

// MinTokens is the least in which a briefing can say what it left out.
const MinTokens = 20

// Budget bounds a briefing's Markdown. Zero tokens means the default; zero
// bytes, the default's share of bytes for each token.
type Budget struct{ Tokens, Bytes int }

func (b Budget) orDefault() Budget {
	b.Tokens = min(cmp.Or(b.Tokens, DefaultTokens), 1<<24)
	b.Bytes = cmp.Or(b.Bytes, b.Tokens*DefaultBytes/DefaultTokens)
	return b
}

func (b Budget) less(text string) (left Budget, fits bool) {
	left = Budget{b.Tokens - session.Tokens(text), b.Bytes - len(text)}
	return left, left.Tokens >= 0 && left.Bytes >= 0
}

// fit drops items until the Markdown is within budget.
func (b *Briefing) fit(budget Budget) {
	type placed struct {
		*item
		in *section
	}
	all := make([]placed, 0, 128)
	for _, s := range b.sections {
		for _, it := range s.items {
			all, it.dropped = append(all, placed{it, s}), true
		}
	}
	slices.SortStableFunc(all, func(a, b placed) int { return cmp.Compare(a.rank, b.rank) })

	// An item too long for what is left gives way to shorter ones, but once
	// many in a row have not fitted the rest need not be measured.
	const patience = 20
	var kept []*item
	left, _ := budget.less(b.markdownTitle(true))
	misses, opened := 0, map[*section]bool{}
	for _, it := range all {
		text := it.markdown()
		if !opened[it.in] {
			text += it.in.markdownHeading()
		}
		// One long item must not crowd out all others.
		if after, fits := left.less(text); fits && len(text) <= budget.Bytes/2 {
			left, misses, opened[it.in], it.dropped = after, 0, true, false
			kept = append(kept, it.item)
		} else if misses++; misses > patience {
			break
		}
	}
	// The closing line, whose length depends on what is dropped, is paid for last.
	over := func() bool {
		_, fits := budget.less(b.Markdown())
		return !fits
	}
	for ; len(kept) > 0 && over(); kept = kept[:len(kept)-1] {
		kept[len(kept)-1].dropped = true
	}
	if over() {
		b.title, b.hint = nil, ""
	}
}

// leftOut says what was dropped and how to get it. It is the same text on a
// terminal and in Markdown.
func (b *Briefing) leftOut() string {
	var commands []string
	counts := map[string][]string{}
	dropped, shown := 0, 0
	for _, s := range b.sections {
		n := len(s.items) - len(s.shown())
		dropped, shown = dropped+n, shown+len(s.items)-n
		if n == 0 {
			continue
		}
		if counts[s.command] == nil {
			commands = append(commands, s.command)
		}
		counts[s.command] = append(counts[s.command], ui.Count(n, s.noun))
	}
	for i, command := range commands {
		commands[i] = fmt.Sprintf("%s (shellmem %s)", strings.Join(counts[command], ", "), command)
	}
	detail := strings.Join(commands, "; ")
	// Under a small budget the list must not take the room of what it lists.
	if len(detail) > shown*12 {
		detail = ui.Count(dropped, "item") + " (raise --budget)"
	}
	if dropped == 0 {
		return ""
	}
	return "Left out: " + detail + "."
}
