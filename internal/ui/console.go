// Package ui prints for people and for scripts. Colour, paging and questions
// appear only on a terminal, and recorded text never reaches one as control codes.
package ui

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/mattn/go-isatty"
	"golang.org/x/term"
)

// Console is a command's standard streams.
type Console struct {
	In  io.Reader
	Out *bufio.Writer // flushed by the caller of the command
	Err io.Writer
	Styles

	InTerminal, OutTerminal, ErrTerminal bool
	Width, Height                        int // zero when Out is no terminal
}

// NewConsole describes the streams of this process.
func NewConsole() *Console {
	c := &Console{
		In: os.Stdin, Out: bufio.NewWriter(os.Stdout), Err: os.Stderr,
		InTerminal:  isatty.IsTerminal(os.Stdin.Fd()),
		OutTerminal: isatty.IsTerminal(os.Stdout.Fd()),
		ErrTerminal: isatty.IsTerminal(os.Stderr.Fd()),
	}
	if c.OutTerminal {
		c.Color = WantsColor(os.Getenv)
		c.Width, c.Height, _ = term.GetSize(int(os.Stdout.Fd()))
		c.Width, c.Height = cmp.Or(c.Width, 80), cmp.Or(c.Height, 24)
	}
	return c
}

// Printf writes to standard output. Pass recorded text through [Clean] or [Line].
func (c *Console) Printf(format string, args ...any) { fmt.Fprintf(c.Out, format, args...) }

// Noticef writes one message to standard error, where it cannot spoil a pipe.
func (c *Console) Noticef(format string, args ...any) {
	c.Out.Flush()
	fmt.Fprintf(c.Err, "shellmem: %s\n", Clean(fmt.Sprintf(format, args...)))
}

// JSONLines writes each row as one line of JSON.
func JSONLines[T any](c *Console, rows ...T) error {
	enc := json.NewEncoder(c.Out)
	enc.SetEscapeHTML(false)
	for _, row := range rows {
		if err := enc.Encode(row); err != nil {
			return err
		}
	}
	return nil
}

// Confirm returns nil only if the person, at a terminal, answers yes.
func (c *Console) Confirm(question string) error {
	if !c.InTerminal {
		return errors.New("nothing was changed: there is no terminal to confirm on\nrepeat the command with --yes")
	}
	c.Out.Flush()
	fmt.Fprintf(c.Err, "%s [y/N] ", question)
	answer, _ := bufio.NewReader(c.In).ReadString('\n')
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return errors.New("nothing was changed")
	}
	return nil
}

// Page prints text, through $PAGER if it is taller than the terminal.
func (c *Console) Page(text string) {
	if c.OutTerminal && strings.Count(text, "\n") >= c.Height {
		c.Out.Flush()
		pager := exec.Command("sh", "-c", cmp.Or(os.Getenv("PAGER"), "less -FRX")+" 2>/dev/null")
		pager.Stdin, pager.Stdout = strings.NewReader(text), os.Stdout
		if pager.Run() == nil {
			return
		}
	}
	c.Printf("%s", text)
}
