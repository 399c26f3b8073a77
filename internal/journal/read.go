package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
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
	Ended     bool // by its end mark, its recorder's death, or long silence
	Saved     bool // nothing was appended since the last save
	Held      bool // its recorder is alive
	Modified  time.Time
	Size      int64
	SavedSize int64 // of Size, what has been saved

	head header
	file fs.FileInfo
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
	// The header first: its offset is then never past the size. The hold before
	// the size: a recorder found dead has written its last.
	head, err := j.header(f)
	if err != nil {
		return Status{}, err
	}
	held := j.held()
	info, err := f.Stat()
	if err != nil {
		return Status{}, err
	}
	if head.Saved < 0 || head.Saved > info.Size() {
		head.Saved = 0 // a power cut kept the offset and lost the lines
	}
	s := Status{Held: held, Modified: info.ModTime(), Size: info.Size(), SavedSize: head.Saved, head: head, file: info}
	s.Saved = head.Saved > 0 && head.Saved == s.Size
	s.Ended = !held && (head.Recorded || time.Since(s.Modified) > abandonedAfter) || endsWithMark(f, s.Size)
	return s, nil
}

func endsWithMark(f *os.File, size int64) bool {
	tail := make([]byte, min(64, size))
	if !readAt(f, tail, size-int64(len(tail))) {
		return false
	}
	lines := bytes.Split(tail, []byte{'\n'})
	return len(lines) > 2 && len(lines[len(lines)-1]) == 0 && bytes.HasPrefix(lines[len(lines)-2], []byte(`{"end":"`))
}

func (s *Status) sameFile(f *os.File, now fs.FileInfo) bool {
	head, err := Journal{}.header(f)
	return err == nil && head.File == s.head.File && os.SameFile(now, s.file)
}

// Read returns the whole journal.
func (j Journal) Read() (*Contents, error) { return j.read(false, nil) }

// ReadProjects is like Read, but decodes only the records whose project root
// is wanted. It is for looking: saving or removing needs [Journal.Read].
func (j Journal) ReadProjects(wanted func(root string) bool) (*Contents, error) {
	return j.read(false, wanted)
}

// ReadUnsaved returns the records that the store lacks, or has in an older
// form. For an open session it reads only what follows the last save. A nil
// wanted means every project.
func (j Journal) ReadUnsaved(wanted func(root string) bool) ([]session.Record, error) {
	c, err := j.read(true, wanted)
	if err != nil {
		return nil, err
	}
	return c.Unsaved, nil
}

func (j Journal) read(onlyUnsaved bool, wanted func(root string) bool) (*Contents, error) {
	f, err := os.Open(j.Path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	c := &Contents{}
	if c.Status, err = j.status(f); err != nil {
		return nil, err
	}
	if onlyUnsaved && !c.Ended {
		c.size = c.head.Saved
	}
	var (
		index   = map[session.ID]int{}
		written []int64 // where each record's latest form ends
		left    = c.Size - c.size
		in      = bufio.NewReaderSize(io.NewSectionReader(f, c.size, left), int(min(left, 256<<10)))
	)
	for {
		line, err := nextLine(in)
		if errors.Is(err, io.EOF) && (len(line) == 0 || !c.Ended) {
			break // an unfinished last line may be mid-write
		} else if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		c.size += int64(len(line))
		if wanted != nil && !inProject(line, wanted) {
			continue
		}
		var e entry
		if json.Unmarshal(line, &e) != nil {
			c.Torn++
		} else if e.Record == nil {
			continue
		} else if i, seen := index[e.Record.ID]; seen {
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
		if cutOff || written[i] > c.head.Saved {
			c.Unsaved = append(c.Unsaved, c.Records[i])
		}
	}
	return c, nil
}

// nextLine is ReadBytes without the copy for a line that fits the buffer.
func nextLine(in *bufio.Reader) ([]byte, error) {
	line, err := in.ReadSlice('\n')
	if !errors.Is(err, bufio.ErrBufferFull) {
		return line, err
	}
	line = bytes.Clone(line)
	rest, err := in.ReadBytes('\n')
	return append(line, rest...), err
}

func inProject(line []byte, wanted func(root string) bool) bool {
	// Quotes inside JSON strings are escaped, so this finds the field itself.
	_, rest, isRecord := bytes.Cut(line, []byte(`,"project":`))
	quoted, _, _ := bytes.Cut(rest, []byte(`,"cwd":`))
	var root string
	return isRecord && json.Unmarshal(quoted, &root) == nil && wanted(root)
}
