package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"shellmem/internal/session"
)

// abandonedAfter ends a session that no recorder holds, such as an
// assistant's, when its end event never comes.
const abandonedAfter = 6 * time.Hour

// Status is what can be told about a journal without reading its records.
type Status struct {
	Ended    bool // by its end mark, its recorder's death, or long silence
	Saved    bool // nothing was appended since the last save
	Modified time.Time

	recorded bool
	file     fs.FileInfo
}

// Contents is a journal as read at one moment.
type Contents struct {
	Status
	// Records holds the latest form of each record, in the order they started.
	// Once the session has ended, none is still running.
	Records []session.Record
	// Unsaved holds those of Records that are new or changed since the last save.
	Unsaved []session.Record
	Torn    int // lines that could not be read

	size int64
}

// Status reads only the two ends of the file.
func (j Journal) Status() (Status, error) {
	f, err := os.Open(j.Path)
	if err != nil {
		return Status{}, err
	}
	defer f.Close()
	return j.status(f)
}

func (j Journal) status(f *os.File) (Status, error) {
	// Asked before the size is: a recorder found dead has written its last.
	held := j.held()
	info, err := f.Stat()
	if err != nil {
		return Status{}, err
	}
	head, err := j.header(f)
	if err != nil {
		return Status{}, err
	}
	s := Status{Modified: info.ModTime(), recorded: head.Recorded, file: info}
	s.Ended = !held && (head.Recorded || time.Since(s.Modified) > abandonedAfter)

	const marks = 256 // bytes enough for the marks that can follow the last record
	tail := make([]byte, min(marks, info.Size()))
	offset := info.Size() - int64(len(tail))
	if _, err := f.ReadAt(tail, offset); err != nil {
		return s, err
	}
	var end bool
	for line := range bytes.Lines(tail) {
		var e entry
		_ = json.Unmarshal(line, &e) // the cut-off end of a record is no mark
		s.Saved = e.Saved > 0 && e.Saved == offset
		end = !e.End.IsZero() || end && e.Saved > 0
		offset += int64(len(line))
	}
	s.Ended = s.Ended || end
	return s, nil
}

func (j Journal) header(f *os.File) (entry, error) {
	var head entry
	// A torn header leaves the records readable.
	_ = json.NewDecoder(io.NewSectionReader(f, 0, 512)).Decode(&head)
	if head.Format > Format {
		return head, fmt.Errorf("%s: format %d: %w", j.Path, head.Format, ErrNewer)
	}
	return head, nil
}

// Read returns the whole journal.
func (j Journal) Read() (*Contents, error) { return j.read(func([]byte) bool { return true }) }

// ReadProjects is like Read, but decodes only the records whose project root
// is wanted. It is for looking: saving or removing needs [Journal.Read].
func (j Journal) ReadProjects(wanted func(root string) bool) (*Contents, error) {
	return j.read(func(line []byte) bool {
		// Quotes inside JSON strings are escaped, so this finds the field itself.
		_, rest, isRecord := bytes.Cut(line, []byte(`,"project":`))
		quoted, _, _ := bytes.Cut(rest, []byte(`,"cwd":`))
		var root string
		return !isRecord || json.Unmarshal(quoted, &root) != nil || wanted(root)
	})
}

func (j Journal) read(wanted func(line []byte) bool) (*Contents, error) {
	f, err := os.Open(j.Path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	c := &Contents{}
	if c.Status, err = j.status(f); err != nil {
		return nil, err
	}
	var (
		index   = map[session.ID]int{}
		written []int64 // where each record's latest form ends
		saved   int64
		in      = bufio.NewReaderSize(io.LimitReader(f, c.file.Size()), 64<<10)
	)
	for {
		line, err := in.ReadBytes('\n')
		if errors.Is(err, io.EOF) && (len(line) == 0 || !c.Ended) {
			break // an unfinished last line may be mid-write
		} else if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		c.size += int64(len(line))
		if !wanted(line) {
			continue
		}
		var e entry
		if json.Unmarshal(line, &e) != nil {
			c.Torn++
			continue
		}
		saved = max(saved, e.Saved)
		if e.Record == nil {
			continue
		}
		if i, seen := index[e.Record.ID]; seen {
			c.Records[i], written[i] = *e.Record, c.size
		} else {
			index[e.Record.ID] = len(c.Records)
			c.Records, written = append(c.Records, *e.Record), append(written, c.size)
		}
	}
	for i := range c.Records {
		cutOff := c.Ended && c.Records[i].State == session.Running
		if cutOff {
			c.Records[i].State = session.Interrupted
		}
		if cutOff || written[i] > saved {
			c.Unsaved = append(c.Unsaved, c.Records[i])
		}
	}
	return c, nil
}
