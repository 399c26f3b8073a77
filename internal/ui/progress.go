package ui

import (
	"cmp"
	"fmt"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// Progress is a bar on standard error. Off a terminal it draws nothing.
type Progress struct {
	console *Console
	label   string
	drawn   time.Time
}

// Progress returns a bar that appears with its first step.
func (c *Console) Progress(label string) *Progress { return &Progress{console: c, label: label} }

// Step shows that done of total is done.
func (p *Progress) Step(done, total int) {
	const cells = 20
	if !p.console.ErrTerminal || total <= 0 || done < total && time.Since(p.drawn) < 50*time.Millisecond {
		return
	}
	done, p.drawn = min(done, total), time.Now()
	line := fmt.Sprintf("%s [%s] %3d%%", p.label, Bar(done, total, cells), 100*done/total)
	fmt.Fprint(p.console.Err, "\r"+ansi.Truncate(line, cmp.Or(p.console.Width, 80)-1, "")+ansi.EraseLineRight)
}

// Close wipes the bar.
func (p *Progress) Close() {
	if !p.drawn.IsZero() {
		fmt.Fprint(p.console.Err, "\r"+ansi.EraseLineRight)
	}
}
