package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"

	"shellmem/internal/session"
)

// Writer changes the store during an [Update]. Its reads see its writes.
type Writer struct {
	*Reader
	dir          folder
	db           *writable
	before       tables // as the last close left them, if it was clean
	firstSegment uint32 // the first that this writer may make
	queue        []change
	queued       int64
	written      int64
	dirty        map[uint32]block
	orphans      [][]byte // keys to remove once the blocks no longer point to them
	saved        []byte   // the meta as last written
	sparePacked  bool     // nothing that must leave the disk is in a packed table

	unindexed      []session.Record // the latest records, unless some were replaced
	unindexedBytes int
	ids            idCache
}

func openWriter(dir folder, limit clutter) (*Writer, error) {
	if err := dir.finishSwap(); err != nil {
		return nil, err
	}
	state, before, err := dir.inspect()
	if err == nil {
		err = dir.needRoom(0)
	}
	if err == nil && state == unsealed {
		err = dir.recover()
	}
	if err == nil {
		err = dir.create()
	}
	if err != nil {
		return nil, err
	}
	if err := os.Remove(dir.path(sealFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	db, err := openWritable(dir, limit)
	if err != nil {
		return nil, err
	}
	r, err := newReader(db, db.version > 0)
	w := &Writer{Reader: r, dir: dir, db: db, before: before, firstSegment: r.meta.NextSegment, dirty: map[uint32]block{}}
	if r.writer = w; err == nil && db.version == 0 {
		err = w.commitMeta() // so that tables without it are a sign of damage
	} else if err == nil {
		w.saved, err = json.Marshal(w.meta)
	}
	if err != nil {
		return nil, errors.Join(err, db.close())
	}
	return w, nil
}

func (w *Writer) close() error {
	go w.before.close() // as after a [View]
	return w.db.close()
}

// Spent reports whether long work should go on in a new [Update]. All that this
// one wrote stays mapped, in tables that every read must ask. It waits for a
// moment when no record is unindexed, so as to leave no small segment.
func (w *Writer) Spent() bool { return w.written > hurried.loose && len(w.unindexed) == 0 }

func (w *Writer) set(key, value []byte) {
	w.queue, w.queued = append(w.queue, change{key, value}), w.queued+int64(len(key)+len(value))
}

func (w *Writer) remove(key []byte) { w.set(key, nil) }

// stream is set for more than should be held in memory.
func (w *Writer) stream(key, value []byte) error {
	if w.set(key, value); w.queued < 1<<20 {
		return nil
	}
	return w.commit()
}

// removeFrom removes the keys with the prefix that are not before from.
func (w *Writer) removeFrom(prefix, from []byte) error {
	return w.data.walk(prefix, from, false, func(key, _ []byte) bool {
		w.remove(bytes.Clone(key))
		return true
	})
}

// commit writes the changed blocks and the queue, in order.
func (w *Writer) commit() error {
	for n, b := range w.dirty {
		w.set(numberKey(keyBlock, n), b.encode())
		delete(w.dirty, n)
	}
	for _, key := range w.orphans {
		w.remove(key)
	}
	w.orphans = nil
	if len(w.queue) == 0 {
		return nil
	}
	// Each byte goes to the log and then to a table, as do those still in memory.
	if err := w.dir.needRoom(2*w.queued + min(w.written, memTableSize)); err != nil {
		return err
	}
	err := w.db.apply(w.queue)
	clear(w.queue)
	w.written, w.meta.Loose, w.queue, w.queued = w.written+w.queued, w.meta.Loose+w.queued, w.queue[:0], 0
	return err
}

// commitMeta makes what was written so far part of the store.
func (w *Writer) commitMeta() error {
	if err := w.commit(); err != nil {
		return err
	}
	data, err := json.Marshal(w.meta)
	if err != nil || bytes.Equal(data, w.saved) {
		return err
	}
	loose := w.meta.Loose
	w.set([]byte{keyMeta}, data)
	err = w.commit()
	w.saved, w.meta.Loose = data, loose
	return err
}

// sweep removes what a crash left beyond the meta, and indexes what it left within.
func (w *Writer) sweep() error {
	blocks := (w.meta.Records + blockRecords - 1) / blockRecords
	err := errors.Join(
		w.removeFrom([]byte{keyOutput}, numberKey(keyOutput, w.meta.Records)),
		w.removeFrom([]byte{keyBlock}, numberKey(keyBlock, blocks)),
		w.removeFrom([]byte{keySegment}, numberKey(keySegment, w.meta.NextSegment)),
	)
	if err != nil {
		return err
	}
	if used := int(w.meta.Records % blockRecords); used > 0 {
		last, err := w.block(blocks - 1)
		if err != nil {
			return err
		}
		if len(last) > used {
			w.blocks[blocks-1], w.dirty[blocks-1] = last[:used], last[:used]
		}
	}
	if err := w.commit(); err != nil {
		return err
	}
	return w.updateIndex()
}

// removeStrays removes the segments that a crash left between the listed ones.
func (w *Writer) removeStrays() error {
	var listed []uint32
	for _, s := range w.meta.allSegments() {
		listed = append(listed, s.ID)
	}
	slices.Sort(listed)
	var from uint32
	for _, id := range append(listed, w.meta.NextSegment) {
		end := numberKey(keySegment, id)
		err := w.data.walk([]byte{keySegment}, numberKey(keySegment, from), false, func(key, _ []byte) (stray bool) {
			if stray = bytes.Compare(key, end) < 0; stray {
				w.remove(bytes.Clone(key))
			}
			return stray
		})
		if from = id + 1; err != nil {
			return err
		}
	}
	return w.commit()
}

func (w *Writer) finish(maxOutput int64) error {
	if err := w.boundOutput(maxOutput); err != nil {
		return err
	}
	if err := w.updateIndex(); err != nil || !w.meta.Remnants {
		return err
	}
	return w.removeStrays()
}
