package journal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"

	"shellmem/internal/session"
)

// header is the first line. Its length never changes, so a save can note how
// far it got in place, and a reader can go straight to what is unsaved.
type header struct {
	Format int `json:"format"`
	// File tells a journal from one that replaced it; inode numbers are reused.
	File string `json:"file"`
	// Recorded says that a recorder holds the session open.
	Recorded bool  `json:"recorded"`
	Saved    int64 `json:"saved"` // bytes that reached store and memory

	whole bool // as written, and so safe to overwrite
}

func newHeader(recorded bool) header {
	return header{Format: Format, File: string(session.NewID()), Recorded: recorded}
}

func (h header) line() []byte {
	return fmt.Appendf(nil, `{"format":%d,"file":%q,"recorded":%-5t,"saved":%-15d}`+"\n", h.Format, h.File, h.Recorded, h.Saved)
}

func (j Journal) header(f *os.File) (header, error) {
	start := make([]byte, 512)
	n, _ := f.ReadAt(start, 0)
	var h header
	// A torn header leaves the records readable.
	_ = json.NewDecoder(bytes.NewReader(start[:n])).Decode(&h)
	if h.Format > Format {
		return h, fmt.Errorf("%s: format %d: %w", j.Path, h.Format, ErrNewer)
	}
	h.whole = bytes.HasPrefix(start[:n], h.line())
	return h, nil
}
