package ui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Hang wraps text that is printed after a label, so that its later lines stand under its first.
func (c *Console) Hang(text, indent string) string {
	const narrowest = 20
	if c.Width == 0 {
		return text
	}
	// A line that is broken at a hyphen can come out one cell too long.
	return strings.ReplaceAll(ansi.Wordwrap(text, max(c.Width-len(indent)-1, narrowest), ""), "\n", "\n"+indent)
}
