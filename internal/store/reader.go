package store

import (
	"encoding/binary"
	"fmt"
	"sync"

	"shellmem/internal/session"
)

// Records are numbered as they arrive, and stored in blocks of this many. A
// replaced record keeps its number, and a removed one leaves an empty entry.
const blockRecords = 32

// meta is written last, and so decides what a crash keeps.
type meta struct {
	Records     uint32           `json:"records"` // the next number
	Segments    []segment        `json:"segments"`
	Shelves     map[string]shelf `json:"shelves,omitempty"`
	NextSegment uint32           `json:"next_segment"`
	Output      int64            `json:"output"`             // compressed bytes
	Loose       int64            `json:"loose"`              // bytes written since the last fold
	Unpacked    *uint32          `json:"unpacked,omitempty"` // the first record put since the last fold, if known
	Remnants    bool             `json:"remnants,omitempty"` // the files hold bytes that must go
}

// Reader reads the store during a [View] or an [Update]. During a View, it may
// be used by several goroutines at once.
type Reader struct {
	data database
	meta meta
	// writer is set during an Update, when the index may lag behind the records.
	writer *Writer

	mu     sync.Mutex
	blocks map[uint32]block
}

func newReader(data keyValues, written bool) (r *Reader, err error) {
	r = &Reader{data: database{data}, blocks: map[uint32]block{}}
	r.meta, err = readMeta(r.data, written)
	return r, err
}

// readMeta is told whether the store has ever been written.
func readMeta(d database, written bool) (meta, error) {
	value, err := d.Get([]byte{keyMeta})
	if value != nil {
		return decodeJSON[meta](value)
	} else if err == nil && written {
		err = fmt.Errorf("%w: the table of contents is lost", errUnreadable)
	}
	return meta{}, err
}

func (r *Reader) block(n uint32) (block, error) {
	const cached = 256
	r.mu.Lock()
	b, ok := r.blocks[n]
	r.mu.Unlock()
	if !ok && r.writer != nil {
		b, ok = r.writer.dirty[n]
	}
	if ok {
		return b, nil
	}
	b, err := r.data.block(numberKey(keyBlock, n))
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.blocks) >= cached {
		clear(r.blocks)
	}
	r.blocks[n] = b
	return b, nil
}

// entry returns a record by number. Its ID is empty if there is none.
func (r *Reader) entry(n uint32, output bool) (entry, error) { return r.entryIf(n, output, nil) }

// entryIf finds none, too, if the record's line is not wanted.
func (r *Reader) entryIf(n uint32, output bool, wanted func(line string) bool) (entry, error) {
	if n >= r.meta.Records {
		return entry{}, nil
	}
	b, err := r.block(n / blockRecords)
	if i := int(n % blockRecords); err != nil || i >= len(b) || len(b[i]) == 0 || wanted != nil && !wanted(lineOf(b[i])) {
		return entry{}, err
	}
	e, err := decodeEntry(b[n%blockRecords])
	if err == nil && output && e.outputStored > 0 {
		var text []byte
		text, err = r.data.inflate(numberKey(keyOutput, n))
		e.Output = string(text)
	}
	return e, err
}

func (r *Reader) catchUp() error {
	if r.writer == nil {
		return nil
	}
	return r.writer.updateIndex()
}

// each visits the records from one number up to another. That of a removed one
// has no ID. Outputs are walked and not looked up, at a fraction of the cost.
func (r *Reader) each(from, to uint32, output bool, visit func(n uint32, record *session.Record) (more bool)) error {
	more := true
	var readErr error
	// reach visits the records up to n, which alone has the stored output.
	reach := func(n uint32, stored []byte) bool {
		for ; from <= n && from < to && more; from++ {
			var e entry
			if e, readErr = r.entry(from, false); readErr == nil && output && e.outputStored > 0 {
				var text []byte
				if key := numberKey(keyOutput, from); from < n {
					readErr = errLost(key)
				} else {
					text, readErr = inflate(key, stored)
				}
				e.Output = string(text)
			}
			more = readErr == nil && visit(from, &e.Record)
		}
		return more && from < to
	}
	if output {
		err := r.data.walk([]byte{keyOutput}, numberKey(keyOutput, from), false, func(key, stored []byte) bool {
			return reach(binary.BigEndian.Uint32(key[1:]), stored)
		})
		if err != nil {
			return err
		}
	}
	reach(to, nil)
	return readErr
}
