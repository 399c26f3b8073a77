package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/badger/v4/y"
	"github.com/dgraph-io/ristretto/v2/z"
	"golang.org/x/sync/errgroup"

	"shellmem/internal/lock"
	"shellmem/internal/parallel"
	"shellmem/internal/textfile"
)

// Every update leaves a small table and a line in the manifest, and both slow
// each later open. Badger merges the small tables as they gather. Only a
// repack shortens the manifest, or takes removed bytes off the disk.
const (
	smallTable  = 256 << 10
	maxManifest = 8 << 10 // and manifestEntry for each table

	manifestEntry = 16
)

// clutter is how much an update leaves for later.
type clutter struct {
	smallTables int
	loose       int64 // bytes written since the last fold
}

var (
	hurried   = clutter{smallTables: 7, loose: 64 << 20}
	unhurried = clutter{smallTables: 4, loose: 16 << 20}
)

// crowded reports whether the next close should merge the small tables.
func (f folder) crowded(limit clutter) bool {
	files, _ := f.files()
	small := 0
	for _, file := range files {
		if file.Name() != manifestFile && file.Size() < smallTable {
			small++
		}
	}
	return small >= limit.smallTables && f.needRoom(min(f.size(), hurried.loose)) == nil
}

// repacking returns the repack that the update calls for, if any.
func (w *Writer) repacking(limit clutter) func(*repacker) error {
	// A purge is waited for. A young store is cheap to fold.
	if w.meta.Loose > limit.loose && !w.meta.Remnants || w.meta.Loose > max(unhurried.loose, w.dir.size()/4) {
		return (*repacker).fold
	}
	info, err := os.Stat(w.dir.path(manifestFile))
	if w.meta.Remnants || err == nil && info.Size() > int64(maxManifest+manifestEntry*len(w.before)) {
		return func(r *repacker) error { return r.weed(w.sparePacked || !w.meta.Remnants) }
	}
	return nil
}

// A repacker makes the next folder out of a sealed one, without what was
// replaced or removed. It links the tables that need no change.
type repacker struct {
	next   folder
	levels manifest
	// packed tables are as a fold wrote them: in the last level, with one
	// version of each key and no value in a log. The others are loose.
	packed, loose tables
	meta          meta

	made   manifest
	linked tables
	jobs   errgroup.Group
	// Memory is used again, since touching fresh pages costs more than the copying.
	memory  *z.AllocatorPool
	buffers sync.Pool // of *[]byte
}

// repack needs the writers' lock. Readers are shut out only for the swap.
func (f folder) repack(filesLock string, how func(*repacker) error) error {
	state, all, err := f.inspect()
	if err != nil || state != sealed {
		return cmp.Or(err, fmt.Errorf("%s changed after it was closed", f))
	}
	// A deleted table's space is freed when it is unmapped, which nothing need wait for.
	defer func() { go all.close() }()
	err = f.fillNext(all, how)
	var release func()
	if err == nil {
		release, err = lock.Exclusive(filesLock, wait)
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(string(f.next())))
	}
	defer release()
	return f.swap()
}

func (f folder) fillNext(all tables, how func(*repacker) error) (err error) {
	r := &repacker{next: f.next(), made: manifest{}, memory: z.NewAllocatorPool(runtime.GOMAXPROCS(0))}
	defer r.memory.Release()
	r.buffers.New = func() any { return new([]byte) }
	r.jobs.SetLimit(min(runtime.GOMAXPROCS(0), 4))
	if r.levels, err = f.readManifest(); err != nil {
		return err
	}
	if r.meta, err = readMeta(database{all}, true); err != nil {
		return err
	}
	r.meta.Remnants = false
	if err := parallel.Each(len(all), func(_, i int) error { _, err := all[i].open(); return err }); err != nil {
		return err
	}
	for _, file := range all {
		if t := file.opened; r.levels[file.id] == lastLevel && t.MaxVersion() == packedVersion && int64(t.OnDiskSize()) <= t.Size() {
			r.packed = append(r.packed, file)
		} else {
			r.loose = append(r.loose, file)
		}
	}
	if err := r.next.create(); err != nil {
		return err
	}
	if err := errors.Join(how(r), r.jobs.Wait()); err != nil {
		return err
	}
	return r.finish()
}

func (r *repacker) finish() error {
	data, err := r.made.encode()
	if err == nil {
		err = textfile.Write(r.next.path(manifestFile), data)
	}
	if err == nil {
		err = r.next.seal(r.linked)
	}
	if err != nil {
		return err
	}
	return r.next.sync()
}

// link keeps a table as it is, where the file system can.
func (r *repacker) link(file *tableFile) (done bool) {
	if os.Link(file.dir.path(file.name()), r.next.path(file.name())) != nil {
		return false
	}
	r.made[file.id], r.linked = r.levels[file.id], append(r.linked, file)
	return true
}

// pair is an entry of a new table.
type pair struct {
	key   []byte // with its version
	value []byte // nil for a key that is removed
}

func (r *repacker) pair(key []byte, version uint64, value []byte) pair {
	if key[0] == keyMeta {
		value, _ = json.Marshal(r.meta) // it has just been decoded
	}
	return pair{y.KeyWithTs(key, version), value}
}

func (p pair) size() int { return len(p.key) + len(p.value) }

// write starts writing a table. The pairs are in order.
func (r *repacker) write(id uint64, level uint8, pairs []pair) {
	if len(pairs) == 0 {
		return
	}
	r.made[id] = level
	r.jobs.Go(func() error {
		builder := table.NewTableBuilder(table.Options{TableSize: smallTable, BlockSize: blockSize, AllocPool: r.memory})
		defer builder.Close()
		for _, p := range pairs {
			v := y.ValueStruct{Value: p.value}
			if p.value == nil {
				v.Meta = flagRemoved
			}
			builder.Add(p.key, v, 0)
		}
		built, buffer := builder.Done(), r.buffers.Get().(*[]byte)
		defer r.buffers.Put(buffer)
		*buffer = slices.Grow((*buffer)[:0], built.Size)[:built.Size]
		built.Copy(*buffer)
		return textfile.Write(r.next.path(table.IDToFilename(id)), *buffer)
	})
}
