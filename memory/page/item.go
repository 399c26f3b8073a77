package page

import (
	"cmp"
	"slices"
	"strings"

	"shellmem/internal/markdown"
	"shellmem/internal/session"
	"shellmem/memory/wording"
)

// Item is a list item's line, in parts that can be changed one at a time.
// Every part is Markdown, as it stands in the file.
type Item struct {
	Bullet  string
	Box     string // "[ ]" or "[x]"
	Light   string // 🔴, 🟡 or 🟢
	Date    string // as written
	TTL     Lifetime
	Body    string
	Credit  string // "via claude" or "session 3f2a1c9e"
	Mark    Mark
	Created string
	Ended   string
	Anchor  string // Obsidian's block id
}

// ParseItem cuts a line into the parts that an item of the section can have.
func ParseItem(line string, section Kind) Item {
	it := Item{Bullet: BulletOf(line)}
	rest := strings.TrimSpace(strings.ReplaceAll(line[len(it.Bullet):], "\u00a0", " ")) // as pasted from a web page
	rest, it.Mark = CutMark(rest)
	switch section {
	case KindTask, KindDone:
		if len(rest) >= 3 && rest[0] == '[' && rest[2] == ']' && strings.ContainsAny(rest[1:2], " xX/-") {
			it.Box, rest = rest[:3], strings.TrimSpace(rest[3:])
		}
		if before, id, ok := strings.CutLast(rest, " ^"); ok && !strings.Contains(id, " ") {
			rest, it.Anchor = before, id
		}
		rest, it.Created = cutDateField(rest, "➕")
		rest, it.Ended = cutDateField(rest, "✅")
		rest, it.Light = cutLight(rest)
		if section == KindDone && it.Box == "" {
			rest = it.cutStamp(rest)
		}
	case KindProject:
		rest, it.Light = cutLight(rest)
	case KindNote, KindDecision, KindRuledOut, KindSession:
		rest = it.cutStamp(rest)
	}
	it.Body, it.Credit = CutCredit(rest)
	return it
}

func (it Item) String() string {
	stamp := ""
	if it.Date != "" {
		stamp = "**" + it.Date + "**"
	}
	if it.TTL != Unsaid {
		stamp = strings.TrimSpace(stamp + " [" + it.TTL.String() + "]")
	}
	// The Tasks plugin reads its fields from the end, and stops at other text.
	parts := []string{
		it.Box, it.Light, wording.Wrap("", stamp, ":"), it.Body, wording.Wrap("*(", it.Credit, ")*"), strings.TrimSpace(it.Mark.Comment()),
		wording.Wrap("➕ ", it.Created, ""), wording.Wrap("✅ ", it.Ended, ""), wording.Wrap("^", it.Anchor, ""),
	}
	return cmp.Or(it.Bullet, "- ") + strings.Join(slices.DeleteFunc(parts, IsBlank), " ")
}

func cutDateField(text, emoji string) (rest, date string) {
	before, after, ok := strings.CutLast(text, emoji)
	date, after, _ = strings.Cut(strings.TrimLeft(after, " \ufe0f"), " ")
	if _, isDate := ParseDate(date, English); !ok || !isDate {
		return text, ""
	}
	return strings.TrimSpace(strings.TrimRight(before, " ") + " " + after), date
}

func cutLight(text string) (rest, light string) {
	for p := P1; p <= P3; p++ {
		if rest, ok := strings.CutPrefix(text, p.Emoji()); ok {
			return strings.TrimLeft(rest, " \ufe0f"), p.Emoji()
		}
	}
	return text, ""
}

// CutCredit takes "*(via claude)*" or "*(session 3f2a1c9e)*" off the end.
func CutCredit(text string) (rest, credit string) {
	before, after, _ := strings.CutLast(text, " *(")
	credit, closed := strings.CutSuffix(after, ")*")
	if word, _, _ := strings.Cut(credit, " "); closed && (word == "via" || slices.Contains(wordSession[:], word)) {
		return before, credit
	}
	return text, ""
}

// cutStamp takes "**2026-03-26** [30d]:" off the front, in either order and
// with any part missing.
func (it *Item) cutStamp(text string) string {
	for range 2 {
		lead, after := LeadOf(text)
		// Any reading will do to know a date from other text.
		if _, ok := ParseDate(lead, Portuguese); ok && it.Date == "" {
			it.Date = lead
		} else if ttl, ok := ParseLifetime(lead); ok && text[0] == '[' && it.TTL == Unsaid {
			it.TTL = ttl
		} else {
			break
		}
		text = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(after, " "), ":"), " ")
		for _, dash := range []string{"— ", "– ", "- "} {
			if !strings.HasPrefix(after, ":") {
				text = strings.TrimPrefix(text, dash)
			}
		}
	}
	return text
}

// LeadOf returns the first word, or the first bold or bracketed run of them.
func LeadOf(text string) (lead, after string) {
	for _, pair := range [...][2]string{{"**", "**"}, {"__", "__"}, {"[[", "]]"}, {"[", "]"}, {"(", ")"}} {
		if inside, ok := strings.CutPrefix(text, pair[0]); ok {
			lead, after, _ = strings.Cut(inside, pair[1])
			return strings.TrimSuffix(lead, ":"), after
		}
	}
	lead, after, _ = strings.Cut(text, " ")
	return strings.TrimSuffix(lead, ":"), after
}

// Priority is what the line itself says, which counts for more than its heading.
func (it Item) Priority() Priority {
	lead, _ := LeadOf(it.Body)
	for p := P1; p <= P3; p++ {
		if it.Light == p.Emoji() || it.Light == "" && strings.HasPrefix(it.Body, p.Emoji()) {
			return p
		}
	}
	for i, signs := range [...][]string{{"🔺", "⏫"}, {"🔼"}, {"🔽", "⏬"}} {
		p := Priority(i + 1)
		if lead == "P"+wording.Digits[p:p+1] && !strings.HasPrefix(it.Body, lead+" ") ||
			slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(it.Body, sign) }) {
			return p
		}
	}
	return 0
}

// At makes the line agree with a priority, if its own words suggest one.
func (it Item) At(p Priority) Item {
	if it.Priority() != 0 {
		it.Light = p.Emoji()
	}
	return it
}

// CreditFor names an assistant. What the person stated needs no credit.
func CreditFor(author session.Author) string {
	if author == "" || author == session.User {
		return ""
	}
	return "via " + markdown.Inline(string(author))
}

// CreditSession names the session that an entry was derived from.
func (d *Document) CreditSession(id session.ID) string {
	return wordSession[d.Lang] + " " + markdown.Inline(id.Short())
}
