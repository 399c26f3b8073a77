package ui

import (
	"fmt"
	"os"

	"golang.org/x/term"
)

// Secret asks the person at the terminal for a line, and does not echo it.
func (c *Console) Secret(prompt string) (string, error) {
	c.Out.Flush()
	fmt.Fprint(c.Err, prompt)
	defer fmt.Fprintln(c.Err)
	text, err := term.ReadPassword(int(os.Stdin.Fd()))
	return string(text), err
}
