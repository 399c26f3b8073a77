package store

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"os"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/pb"
	"github.com/dgraph-io/ristretto/v2/z"

	"shellmem/internal/home"
	"shellmem/internal/lock"
)

// Every update leaves a small table and a line in the manifest, and both slow
// each later open. Small tables are merged as they gather. Only a copy into a
// new database shortens the manifest, or takes removed bytes off the disk.
const (
	smallTables = 4
	smallTable  = 256 << 10
	maxManifest = 8 << 10
	maxLoose    = 16 << 20
)

// crowded reports whether the next close should merge the small tables.
func (f folder) crowded() bool {
	files, _ := f.files()
	small := 0
	for _, file := range files {
		if file.Name() != manifestFile && file.Size() < smallTable {
			small++
		}
	}
	return small >= smallTables && f.needRoom(min(f.size(), 4*maxLoose)) == nil
}

func (w *Writer) wantsRepack() bool {
	if info, err := os.Stat(w.dir.path(manifestFile)); w.meta.Remnants || err == nil && info.Size() > maxManifest {
		return true
	}
	// Large updates in a row must not each copy all that came before.
	return w.meta.Loose > maxLoose && (w.written < smallTable || w.meta.Loose > w.dir.size()/4)
}

// repack needs the writers' lock. Readers are shut out only for the swap.
func repack(h *home.Home) error {
	dir := locate(h)
	if err := dir.copyToNext(); err != nil {
		return errors.Join(err, os.RemoveAll(string(dir.next())))
	}
	release, err := lock.Exclusive(filesLock(h), wait)
	if err != nil {
		return errors.Join(err, os.RemoveAll(string(dir.next())))
	}
	defer release()
	return dir.swap()
}

func (f folder) copyToNext() error {
	if err := f.needRoom(f.size()); err != nil {
		return err
	}
	// Badger takes a block that fails its checksum for the end of the data.
	if err := f.verify(); err != nil {
		return err
	}
	r, err := openReader(f, true)
	if err != nil {
		return err
	}
	defer r.close()
	live := map[uint32]bool{}
	for _, s := range r.meta.allSegments() {
		live[s.ID] = true
	}
	r.meta.Loose, r.meta.Remnants = 0, false
	meta, err := json.Marshal(r.meta)
	if err != nil {
		return err
	}
	return f.next().fill(func(add func(key, value []byte) bool) error {
		return r.data.walk(nil, nil, false, func(key, value []byte) bool {
			switch {
			case key[0] == keySegment && !live[binary.BigEndian.Uint32(key[1:])]:
				return true
			case key[0] == keyMeta:
				value = meta
			}
			return add(key, value)
		})
	})
}

// fill creates a sealed database from keys that come in order.
func (f folder) fill(source func(add func(key, value []byte) bool) error) error {
	if err := f.create(); err != nil {
		return err
	}
	o := settings(f)
	o.BaseTableSize = 1 << 20 // doubled five times on the way to the last level
	data, err := openDatabase(o)
	if err != nil {
		return err
	}
	if err := errors.Join(load(data.db, source), data.close()); err != nil {
		return err
	}
	return f.seal()
}

func load(db *badger.DB, source func(add func(key, value []byte) bool) error) error {
	const batch = 1 << 20
	stream := db.NewStreamWriter()
	if err := stream.Prepare(); err != nil {
		return err
	}
	buf := z.NewBuffer(batch, "repack")
	defer func() { _ = buf.Release() }()
	var writeErr error
	err := source(func(key, value []byte) bool {
		if badger.KVToBuffer(&pb.KV{Key: key, Value: value, Version: 1}, buf); buf.LenNoPadding() >= batch {
			writeErr = stream.Write(buf)
			buf.Reset()
		}
		return writeErr == nil
	})
	if err := errors.Join(err, writeErr, stream.Write(buf)); err != nil {
		stream.Cancel()
		return err
	}
	return stream.Flush()
}
