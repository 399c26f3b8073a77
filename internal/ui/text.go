package ui

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Styles colours text with the terminal's own palette, which suits light and
// dark backgrounds alike. The zero value leaves text plain.
type Styles struct{ Color bool }

// WantsColor reports whether the environment allows colour on a terminal.
func WantsColor(getenv func(string) string) bool {
	return getenv("NO_COLOR") == "" && getenv("TERM") != "dumb"
}

// Bold is for titles and matches.
func (s Styles) Bold(text string) string { return s.paint(ansi.Style{}.Bold(), text) }

// Faint is for ids, dates and sources.
func (s Styles) Faint(text string) string { return s.paint(ansi.Style{}.Faint(), text) }

// Bad is for failures.
func (s Styles) Bad(text string) string { return s.hue(ansi.Red, text) }

// Good is for successes and fixes.
func (s Styles) Good(text string) string { return s.hue(ansi.Green, text) }

// Warn is for what needs attention.
func (s Styles) Warn(text string) string { return s.hue(ansi.Magenta, text) }

// Label is for headings and names.
func (s Styles) Label(text string) string { return s.hue(ansi.Cyan, text) }

func (s Styles) hue(c ansi.BasicColor, text string) string {
	return s.paint(ansi.Style{}.ForegroundColor(c), text)
}

func (s Styles) paint(style ansi.Style, text string) string {
	if !s.Color || text == "" {
		return text
	}
	return style.Styled(text)
}

// Clean makes untrusted text safe for a terminal: escape sequences, control
// characters and direction overrides go, newlines and tabs stay.
func Clean(text string) string {
	if strings.Contains(text, "\x1b") {
		text = ansi.Strip(text)
	}
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, text)
}

// Line is [Clean] on one line, cut to width columns. Zero means no limit.
func Line(text string, width int) string {
	if !isPlainLine(text) {
		text = strings.Join(strings.Fields(Clean(text)), " ")
	}
	if width > 0 {
		return ansi.Truncate(text, width, "…")
	}
	return text
}

// isPlainLine reports whether text is printable ASCII words with one space between them, as most is.
func isPlainLine(text string) bool {
	before := byte(' ')
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == ' ' && before == ' ' {
			return false
		}
		before = c
	}
	return before != ' '
}

// Count writes "1 command" or "2 commands".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// When writes a moment as a person would at now: "yesterday 17:42".
func When(t, now time.Time) string {
	t = t.In(now.Location())
	switch t.Format(time.DateOnly) {
	case now.Format(time.DateOnly):
		return t.Format("today 15:04")
	case now.AddDate(0, 0, -1).Format(time.DateOnly):
		return t.Format("yesterday 15:04")
	}
	return t.Format("2006-01-02 15:04")
}

// Span writes a duration to the precision that a person cares about.
func Span(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%d s", int(d.Seconds()))
	case d < time.Hour:
		return fmt.Sprintf("%d min", int(d.Minutes()))
	}
	return fmt.Sprintf("%d h %02d min", int(d.Hours()), int(d.Minutes())%60)
}
