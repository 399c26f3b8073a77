package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"sync"

	"github.com/dgraph-io/badger/v4/options"
	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/badger/v4/y"
	"github.com/dgraph-io/ristretto/v2/z"

	"shellmem/internal/digest"
)

// The flags that Badger gives a value in a table, and does not export.
const (
	flagRemoved = 1 << iota
	flagInLog   // the value only says where it is in a value log
)

// tableFile is one of Badger's sorted, immutable files. It is opened when
// first read, and is safe for concurrent use.
type tableFile struct {
	dir  folder
	id   uint64
	span span

	once   sync.Once
	opened *table.Table
	err    error

	mapped   sync.Once
	blocks   blocks
	mapError error

	listed   sync.Once
	segments []uint32 // see mayHold
}

func (f *tableFile) name() string { return table.IDToFilename(f.id) }

// open checks the table as Badger does before it uses one. Reading needs only [tableFile.seek].
func (f *tableFile) open() (*table.Table, error) {
	f.once.Do(func() {
		if f.opened, f.err = openTable(f.dir.path(f.name())); f.err != nil {
			f.err = diagnose(fmt.Errorf("%s: %w", f.name(), f.err))
		}
	})
	return f.opened, f.err
}

func (f *tableFile) close() {
	if f.opened != nil { // its own Close would wait for the disk, though nothing was written
		_, _ = z.Munmap(f.opened.Data), f.opened.Fd.Close()
	}
	f.blocks.data.Close()
}

// openTable turns Badger's panic on a broken table into an error. Inside
// badger.Open that panic is on another goroutine, and ends the process.
func openTable(path string) (t *table.Table, err error) {
	file, err := z.OpenMmapFile(path, os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	defer func() {
		if recover() != nil {
			err = errors.New("not a table")
		}
		if err != nil {
			_ = file.Close(-1)
		}
	}()
	return table.OpenTable(file, table.Options{ReadOnly: true, ChkMode: options.OnBlockRead})
}

// verify checks every block.
func (f *tableFile) verify() (err error) {
	t, err := f.open()
	if err != nil {
		return err
	}
	defer func() {
		if recover() != nil || err != nil {
			err = f.badBlock()
		}
	}()
	return t.VerifyChecksum()
}

func (f *tableFile) badBlock() error {
	return fmt.Errorf("%w: %s has a bad block", errUnreadable, f.name())
}

// seek returns an iterator at the first key that is not before from, or going
// backward not after it. It is nil if the table has no such key.
func (f *tableFile) seek(from []byte, backward bool) (*tableIterator, error) {
	it := &tableIterator{file: f, step: 1}
	if it.key = it.room[:0]; backward {
		it.step = -1
	}
	f.mapped.Do(func() {
		var err error
		if f.blocks.data, err = digest.Map(f.dir.path(f.name())); err != nil {
			f.mapError = diagnose(err)
		} else {
			it.move(f.blocks.readIndex)
			f.mapError = it.err
		}
	})
	if f.mapError != nil {
		return nil, f.mapError
	}
	if it.move(func() { it.find(from) }); it.ended && it.err == nil {
		return nil, nil
	}
	return it, it.err
}

// version is one form of a key's value, as a table has it.
type version struct {
	y.ValueStruct
	file *tableFile
}

func (it *tableIterator) version() version {
	v := version{file: it.file}
	v.Decode(it.value)
	v.Version = y.ParseTs(it.Key())
	return v
}

// after reports whether v was written later. One batch may fill two tables.
func (v version) after(other version) bool {
	return other.file == nil || v.Version > other.Version || v.Version == other.Version && v.file.id > other.file.id
}

// latest returns the table's latest version of key. It has no file if there is none.
func (f *tableFile) latest(key []byte) (version, error) {
	if !f.mayHold(key) {
		return version{}, nil
	}
	it, err := f.seek(key, false)
	if it == nil || err != nil || !bytes.Equal(y.ParseKey(it.Key()), key) {
		return version{}, err
	}
	return it.version(), nil
}

// value is nil for a key that was removed, or never set.
func (v version) value() ([]byte, error) {
	switch {
	case v.file == nil || v.Meta&flagRemoved != 0:
		return nil, nil
	case v.Meta&flagInLog != 0:
		return v.file.dir.loggedValue(v.Value)
	}
	return v.Value, nil
}

// loggedValue reads a value of over a megabyte. Its entry in the log is two
// bytes of flags, the lengths of key and value, an expiry, the key, the value
// and a checksum.
func (f folder) loggedValue(pointer []byte) ([]byte, error) {
	var at struct{ Log, Length, Offset uint32 }
	if _, err := binary.Decode(pointer, binary.NativeEndian, &at); err != nil {
		return nil, diagnose(err)
	}
	log, err := os.Open(f.path(fmt.Sprintf("%06d.vlog", at.Log)))
	if err != nil {
		return nil, diagnose(err)
	}
	defer log.Close()
	entry := make([]byte, at.Length)
	if _, err := log.ReadAt(entry, int64(at.Offset)); err != nil {
		return nil, diagnose(err)
	}
	end := len(entry) - crc32.Size
	if crc32.Checksum(entry[:end], y.CastagnoliCrcTable) != binary.BigEndian.Uint32(entry[end:]) {
		return nil, fmt.Errorf("%w: %s has a bad entry", errUnreadable, log.Name())
	}
	_, skip := binary.Uvarint(entry[2:])
	length, _ := binary.Uvarint(entry[2+skip:])
	return entry[end-int(length) : end], nil
}
