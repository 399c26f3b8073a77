package page

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"shellmem/internal/cmdline"
	"shellmem/memory/wording"
)

// MomentLayout is a date and time as a mark has it.
const MomentLayout = "2006-01-02T15:04:05"

// Day writes the local date.
func Day(t time.Time) string { return t.Local().Format(time.DateOnly) }

// DaysBetween counts by the local calendar.
func DaysBetween(from, to time.Time) int {
	number := func(t time.Time) int {
		y, m, d := t.Local().Date()
		return int(time.Date(y, m, d, 0, 0, 0, 0, time.UTC).Unix() / (24 * 60 * 60))
	}
	return number(to) - number(from)
}

// ParseDate reads a date as people write it. 03/04/2026 is day first in
// Portuguese and Spanish; in English it is ambiguous, and so no date.
func ParseDate(text string, lang Language) (time.Time, bool) {
	for _, layout := range [...]string{MomentLayout, time.DateOnly} {
		if len(text) >= len(layout) && len(text) <= len(time.RFC3339) {
			if t, err := time.ParseInLocation(layout, text[:len(layout)], time.Local); err == nil {
				return t, true
			}
		}
	}
	if len(text) > 30 || !strings.ContainsAny(text, wording.Digits) {
		return time.Time{}, false
	}
	var numbers []int
	month := 0
	for field := range strings.FieldsSeq(text) {
		if strings.Contains(field, ":") {
			break // the time of day
		}
		for word := range strings.FieldsSeq(wording.Fold(field)) {
			if n, err := strconv.Atoi(word); err == nil {
				numbers = append(numbers, n)
			} else if word != "de" {
				if month = monthNamed(word); month == 0 {
					return time.Time{}, false
				}
			}
		}
	}
	y, m, d := arrange(numbers, month, lang)
	t := time.Date(y, time.Month(m), d, 0, 0, 0, 0, time.Local)
	if y < 1970 || y > 2999 || int(t.Month()) != m || t.Day() != d {
		return time.Time{}, false
	}
	return t, true
}

func arrange(n []int, month int, lang Language) (y, m, d int) {
	switch {
	case month > 0 && len(n) == 2:
		return max(n[0], n[1]), month, min(n[0], n[1])
	case month > 0 && len(n) == 1:
		return n[0], month, 1
	case len(n) == 2:
		return max(n[0], n[1]), min(n[0], n[1]), 1
	case len(n) != 3:
	case n[0] > 31:
		return n[0], n[1], n[2]
	case n[1] > 12:
		return n[2], n[0], n[1]
	case n[0] > 12 || n[0] == n[1] || lang != English:
		return n[2], n[1], n[0]
	}
	return 0, 0, 0
}

func monthNamed(word string) int {
	for i, names := range [...]string{"jan ene", "feb fev", "mar", "apr abr", "may mai", "jun", "jul", "aug ago", "sep set", "oct out", "nov", "dec dez dic"} {
		if cmdline.Among(word[:min(3, len(word))], names) {
			return i + 1
		}
	}
	return 0
}

// Lifetime is how many days an entry stays in hot memory.
type Lifetime int

// The lifetimes that have a name.
const (
	Unsaid       Lifetime = 0
	Permanent    Lifetime = -1
	NoteLifetime Lifetime = 30
)

// ParseLifetime reads "30d", "2 weeks" or "perm".
func ParseLifetime(text string) (Lifetime, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	if cmdline.Among(text, "perm permanent permanente") {
		return Permanent, true
	}
	unit := strings.TrimLeft(text, wording.Digits)
	n, err := strconv.Atoi(text[:len(text)-len(unit)])
	if unit = strings.TrimSpace(unit); err != nil || n < 1 || n > 36500 {
		return Unsaid, false
	} else if cmdline.Among(unit, "w week weeks semana semanas") {
		return Lifetime(n * 7), true
	}
	return Lifetime(n), cmdline.Among(unit, "d day days dia dias día días")
}

func (l Lifetime) String() string {
	if l == Permanent {
		return "perm"
	}
	return fmt.Sprintf("%dd", int(l))
}
