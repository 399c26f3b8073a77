package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/dgraph-io/badger/v4/table"
	"golang.org/x/sync/errgroup"

	"shellmem/internal/index"
	"shellmem/internal/textfile"
)

// Copying a table to take a few entries out of it costs a thousand times their
// size, so it is overwritten in places instead. The next folder lists the
// patches, and they are applied only once that folder is the store. A crash then
// leaves the list, and whoever comes next applies it again before reading anything.
const patchesFile = "PATCHES"

// maxPatched is more than a table that a fold or Badger writes.
const maxPatched = 8 * packedTable

// A patch overwrites a range of a table with data, and the rest of the range with zeros.
type patch struct {
	table        uint64
	offset, size int64
	data         []byte
}

// promise stands in for the seal of a next folder whose tables are still to be
// patched. An empty seal says that the folder is whole, and matches no files.
func (f folder) promise(patches []patch) error {
	var list []byte
	var size int64
	for _, p := range patches {
		list = binary.AppendUvarint(binary.AppendUvarint(binary.AppendUvarint(list, p.table), uint64(p.offset)), uint64(p.size))
		list, size = appendText(list, p.data), size+p.size
	}
	// Some file systems overwrite nothing in place.
	if err := f.needRoom(size + int64(len(list))); err != nil {
		return err
	}
	if err := errors.Join(f.upgrade(), textfile.Write(f.path(patchesFile), list)); err != nil {
		return err
	}
	return os.WriteFile(f.path(sealFile), nil, textfile.FileMode)
}

// applyPatches does what was promised, if anything was.
func (f folder) applyPatches() error {
	list, err := os.ReadFile(f.path(patchesFile))
	if err != nil {
		return textfile.IgnoreMissing(err)
	}
	byTable := map[uint64][]patch{}
	in := index.Decoder{Data: list}
	for len(in.Data) > 0 {
		p := patch{table: in.Uint(), offset: int64(in.Uint()), size: int64(in.Uint()), data: in.Bytes()}
		if in.Err != nil || p.offset < 0 || p.size < int64(len(p.data)) || p.size > maxPatched {
			return fmt.Errorf("%w: %s is not a list of patches", errUnreadable, patchesFile)
		}
		byTable[p.table] = append(byTable[p.table], p)
	}
	// The folder that was replaced has the same tables, and must not come back with a power cut.
	if err := folder(filepath.Dir(string(f))).sync(); err != nil {
		return err
	}
	var jobs errgroup.Group
	for id, patches := range byTable {
		jobs.Go(func() error { return overwrite(f.path(table.IDToFilename(id)), patches) })
	}
	if err := jobs.Wait(); err != nil {
		return err
	}
	// Nor must the list, once its tables may have been replaced.
	return errors.Join(os.Remove(f.path(patchesFile)), f.sync())
}

func overwrite(path string, patches []patch) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return diagnose(err)
	}
	var padded []byte
	for _, p := range patches {
		padded = slices.Grow(padded[:0], int(p.size))[:p.size]
		clear(padded[copy(padded, p.data):])
		if _, err := file.WriteAt(padded, p.offset); err != nil {
			return errors.Join(err, file.Close())
		}
	}
	return errors.Join(file.Sync(), file.Close())
}
