package history

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"shellmem/internal/cmdline"
	"shellmem/internal/home"
	"shellmem/internal/session"
	"shellmem/internal/textfile"
)

// A gap is where a forgotten command was. The shell's history still has the
// command, and an import must know it without any hash of it, against which a
// short secret could be guessed. So a gap says when it ran and, for a history
// without times, how long it was and what stood on either side.
type gap struct {
	Second        int64
	Length        likeness
	Before, After likeness
}

// A likeness is the hash of a command that is kept, or the length of one that is not.
type likeness uint64

const (
	anything likeness = 0       // the session had no command there
	fileEdge likeness = 1 << 62 // the history has no line there
	hashed   likeness = 1 << 63
)

func lengthOf(command string) likeness { return likeness(len(strings.TrimSpace(command))) }
func hashOf(command string) likeness   { return likeness(fingerprint(command, 0)) | hashed }

// Gaps is all that is remembered of forgotten commands.
type Gaps struct {
	path  string
	list  []gap
	noted map[likeness]likeness // from the hash of each that is being forgotten to its length
}

// OpenGaps reads them. Hold the save lock to change them.
func OpenGaps(h *home.Home) (*Gaps, error) {
	g := &Gaps{path: h.Data("forgotten"), noted: map[likeness]likeness{}}
	data, err := os.ReadFile(g.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	g.list = make([]gap, len(data)/binary.Size(gap{}))
	_, err = binary.Decode(data, binary.BigEndian, g.list)
	return g, err
}

// Note takes one session's records in order, of which gone selects those to be forgotten.
func (g *Gaps) Note(records []session.Record, gone func(*session.Record) bool) {
	var commands, lines []typed
	for i := range records {
		if r := &records[i]; r.Kind == session.KindCommand && r.Author == session.User {
			whole := typed{r.Command, r, gone(r)}
			commands = append(commands, whole)
			// Without times, bash's history does not say which lines belong together.
			for line := range strings.Lines(r.Command) {
				lines = append(lines, typed{line, r, whole.gone})
			}
		}
	}
	g.note(commands)
	if len(lines) > len(commands) {
		g.note(slices.DeleteFunc(lines, func(t typed) bool { return lengthOf(t.text) == 0 }))
	}
}

type typed struct {
	text   string
	record *session.Record
	gone   bool
}

func (g *Gaps) note(all []typed) {
	before, after := neighbours(len(all), func(i int) string { return all[i].text })
	for i, t := range all {
		hashAt := func(i int) likeness {
			if i < 0 || apart(t.record, all[i].record) {
				return anything
			}
			return hashOf(all[i].text) // until Save finds that it is forgotten too
		}
		if t.gone {
			g.noted[hashOf(t.text)] = lengthOf(t.text)
			g.list = append(g.list, gap{t.record.Started.Unix(), lengthOf(t.text), hashAt(before[i]), hashAt(after[i])})
		}
	}
}

// apart reports whether two records came from lines with no time, and with others
// between them that were not imported. [History.date] puts lines a millisecond apart.
func apart(a, b *session.Record) bool {
	undated := IsImported(a.Session) && a.Shell != "" && a.Started.Nanosecond()+b.Started.Nanosecond() > 0
	return undated && a.Started.Sub(b.Started).Abs() > time.Millisecond
}

// neighbours finds for each of n commands the nearest on either side that is
// another, or -1. A history may leave out a repeat, and an empty text is no command.
func neighbours(n int, text func(int) string) (before, after []int) {
	nearest := func(first, step int) []int {
		found, last, other := make([]int, n), -1, -1
		for i := first; 0 <= i && i < n; i += step {
			if text(i) != "" {
				if last >= 0 && text(last) != text(i) {
					other = last
				}
				last = i
			}
			found[i] = other
		}
		return found
	}
	return nearest(0, 1), nearest(n-1, -1)
}

// Save writes the gaps, with no hash left of any command that was noted.
func (g *Gaps) Save() error {
	if len(g.noted) == 0 {
		return nil
	}
	for i, one := range g.list {
		g.list[i].Before, g.list[i].After = cmp.Or(g.noted[one.Before], one.Before), cmp.Or(g.noted[one.After], one.After)
	}
	slices.SortFunc(g.list, func(a, b gap) int {
		return cmp.Or(cmp.Compare(a.Second, b.Second), cmp.Compare(a.Length, b.Length), cmp.Compare(a.Before, b.Before), cmp.Compare(a.After, b.After))
	})
	data, err := binary.Append(nil, binary.BigEndian, slices.Compact(g.list))
	if err != nil {
		return err
	}
	return textfile.Write(g.path, data)
}

// forgetsLast reports whether a line is "shellmem forget --last", meant in earnest.
func forgetsLast(line string) bool {
	if !strings.Contains(line, "--last") {
		return false
	}
	return slices.ContainsFunc(cmdline.Parse(line).Commands, func(c cmdline.Command) bool {
		return c.Name == "shellmem" && slices.Contains(c.Argv(), "forget") && c.Has("--last") && !c.Has("--dry-run")
	})
}

// markTakenBack finds the entries that a later one forgot, which also holds for
// the history of another machine.
func markTakenBack(entries []entry) {
	owed := 0
	for i := len(entries) - 1; i >= 0; i-- {
		if e := &entries[i]; e.forgetsLast {
			owed++
		} else if owed > 0 && e.command != "" {
			e.forgotten, owed = true, owed-1
		}
	}
}
