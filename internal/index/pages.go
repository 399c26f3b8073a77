package index

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"

	"shellmem/internal/words"
)

// ErrCorrupt means that a segment lacks a key or holds bytes that we did not write.
var ErrCorrupt = errors.New("unreadable index")

// Source is where a segment's keys are read from. Its values last as long as it does.
type Source interface {
	// Get returns nil for a missing key.
	Get(key []byte) ([]byte, error)
	// Scan yields in order the values whose keys have the prefix and are not before from.
	Scan(prefix, from []byte, yield func(value []byte) bool) error
}

// Sink takes a segment's keys, and may keep the slices.
type Sink func(key, value []byte) error

const pageSize = 2 << 10

// Pages packs many small sorted entries into a few keys, each named after the
// last entry that it holds. A key for each would cost more than the entries.
type Pages struct {
	Prefix []byte
	Sink   Sink

	page, last []byte
}

// Add appends an entry, which must sort after the one before.
func (p *Pages) Add(name string, value []byte) error {
	shared := 0
	if len(p.page) > 0 {
		shared = words.CommonStart(name, p.last)
	}
	p.page = binary.AppendUvarint(p.page, uint64(shared))
	p.page = append(binary.AppendUvarint(p.page, uint64(len(name)-shared)), name[shared:]...)
	p.page = append(binary.AppendUvarint(p.page, uint64(len(value))), value...)
	if p.last = append(p.last[:0], name...); len(p.page) < pageSize {
		return nil
	}
	return p.Flush()
}

// Flush writes the last page.
func (p *Pages) Flush() error {
	if len(p.page) == 0 {
		return nil
	}
	page := bytes.Clone(p.page)
	p.page = p.page[:0]
	return p.Sink(slices.Concat(p.Prefix, p.last), page)
}

// ScanPages yields the entries written by [Pages] whose names begin with start.
// The name is valid only during the call.
func ScanPages(src Source, prefix []byte, start string, yield func(name, value []byte) bool) error {
	var name []byte // nil until start is reached
	var bad error
	want, same := []byte(start), 0 // of the last name passed over, the bytes that are start's
	err := src.Scan(prefix, slices.Concat(prefix, want), func(page []byte) bool {
		for in := (Decoder{Data: page}); len(in.Data) > 0; {
			shared, own, value := in.Uint(), in.Bytes(), in.Bytes()
			if bad = in.Err; bad != nil {
				return false
			}
			if name == nil {
				if shared > uint64(same) {
					continue // it has the byte that put the last one before start
				} else if rest := want[shared:]; bytes.Compare(own, rest) < 0 {
					same = int(shared) + words.CommonStart(own, rest)
					continue
				}
				name = append(make([]byte, 0, 32), want[:shared]...)
			}
			name = append(name[:min(shared, uint64(len(name)))], own...)
			if !bytes.HasPrefix(name, want) || !yield(name, value) {
				return false
			}
		}
		return true
	})
	return errors.Join(err, bad)
}

// Decoder reads varints and counted bytes. After an error it returns zeros.
type Decoder struct {
	Data []byte
	Err  error
}

// Uint reads an unsigned varint.
func (d *Decoder) Uint() uint64 {
	if len(d.Data) > 0 && d.Data[0] < 0x80 {
		n := d.Data[0]
		d.Data = d.Data[1:]
		return uint64(n)
	}
	n, size := binary.Uvarint(d.Data)
	if size <= 0 {
		d.Data, d.Err = nil, ErrCorrupt
		return 0
	}
	d.Data = d.Data[size:]
	return n
}

// Int reads a signed varint.
func (d *Decoder) Int() int64 {
	n := d.Uint()
	return int64(n>>1) ^ -int64(n&1)
}

// Bytes reads a length and that many bytes.
func (d *Decoder) Bytes() []byte {
	n := d.Uint()
	if n > uint64(len(d.Data)) {
		d.Data, d.Err = nil, ErrCorrupt
		return nil
	}
	b := d.Data[:n:n]
	d.Data = d.Data[n:]
	return b
}
