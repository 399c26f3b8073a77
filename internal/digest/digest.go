// Package digest keeps what was worked out from files, so that the next command
// need not read them again.
//
// A digest is never stale: every [File.Get] asks the file system whether its
// sources have changed, unless a [Watcher] knows. It can be deleted or damaged at any time, at no cost
// but speed, and is written without a lock by whoever finds it out of date.
package digest

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"shellmem/internal/textfile"
)

// worthKeeping is how many bytes of changed sources make a reader rewrite the
// digest. Less is quicker to read again.
const worthKeeping = 48 << 10

// ErrOvertaken means that a source changed before the digest was written, so it was not.
var ErrOvertaken = errors.New("a file changed while its digest was made")

// File is an open digest. On disk it is its version, its items, and a checksum
// of both. Only [File.Get] may be called from several goroutines.
type File struct {
	path, version string
	mapped        Mapping
	stored        []item
	places        map[string]int // in stored, by name; nil if the file could not be used
	stamps        stamper

	mu     sync.Mutex
	asked  []item // which are all that a rewrite keeps
	reused int
	reread int64 // bytes of sources
}

type item struct {
	name    string
	stamp   uint64
	data    []byte
	sources []string // not stored
}

func (it *item) fields(c *Codec) {
	Text(c, &it.name)
	Hash(c, &it.stamp)
	Bytes(c, &it.data)
}

// Open reads the digest at path. One that is missing, damaged or of another
// version is empty, so version must cover all that shapes the items but their sources.
// The watcher may be nil.
func Open(path, version string, watcher *Watcher) *File {
	f := &File{path: path, version: version, stamps: stamper{watcher: watcher}}
	f.mapped, _ = Map(path)
	end := len(f.mapped) - 8
	if end < 0 || !watcher.vouches(path, func() bool { return xxhash.Sum64(f.mapped[:end]) == binary.LittleEndian.Uint64(f.mapped[end:]) }) {
		return f
	}
	c := &Codec{data: f.mapped[:end], reading: true}
	if Text(c, &version); version != f.version {
		return f
	}
	List(c, &f.stored, (*item).fields)
	f.asked, f.places = make([]item, 0, len(f.stored)), make(map[string]int, len(f.stored))
	for i, it := range f.stored {
		f.places[it.name] = i
	}
	return f
}

// Get returns what derive makes of the sources: files or folders, which need not
// exist. Derive is called only if one has changed, with the outdated data if
// there is any. The result is valid until [File.Close].
func (f *File) Get(name string, sources []string, derive func(outdated []byte) ([]byte, error)) ([]byte, error) {
	// Stamped first, so that an edit made during derive is seen next time.
	stamp, size := f.stamps.of(sources)
	var old item
	if at, ok := f.places[name]; ok {
		old = f.stored[at]
	}
	it, current := item{name, stamp, old.data, sources}, stamp == old.stamp && stamp != unsettled
	if !current {
		var err error
		if it.data, err = derive(old.data); err != nil {
			return nil, err
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.asked = append(f.asked, it); current {
		f.reused++
	} else {
		f.reread += size
	}
	return it.data, nil
}

// Save replaces the digest with the items that were asked for, if they differ from it.
func (f *File) Save() error {
	if f.reread = 0; f.reused == len(f.asked) && f.reused == len(f.stored) && (f.places != nil || f.mapped == nil) {
		return nil
	}
	// Not textfile.Write: what has a checksum and can be made again need not wait for the disk.
	dir, name := filepath.Split(f.path)
	if err := os.MkdirAll(dir, textfile.DirMode); err != nil {
		return err
	}
	draft, err := os.CreateTemp(dir, "."+name)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err = errors.Join(f.encode(draft), draft.Close()); err != nil {
		return err
	}
	// Text that was forgotten meanwhile must not be written back.
	f.stamps.close()
	for _, it := range f.asked {
		if stamp, _ := f.stamps.of(it.sources); stamp != it.stamp {
			return ErrOvertaken
		}
	}
	return os.Rename(draft.Name(), f.path)
}

// encode writes in pieces, since fresh memory for the whole costs more than the writing.
func (f *File) encode(out io.Writer) (err error) {
	const piece = 128 << 10
	c, sum := &Codec{}, xxhash.New()
	Text(c, &f.version)
	List(c, &f.asked, func(it *item, c *Codec) {
		if it.fields(c); len(c.data) >= piece && err == nil {
			_, err = io.MultiWriter(out, sum).Write(c.data)
			c.data = c.data[:0]
		}
	})
	if err == nil {
		_, _ = sum.Write(c.data) // it never fails
		_, err = out.Write(binary.LittleEndian.AppendUint64(c.data, sum.Sum64()))
	}
	return err
}

// Close first saves the digest, if that is quicker than to derive the same again.
func (f *File) Close() {
	if f.reread > worthKeeping {
		_ = f.Save() // the caller has its answer all the same
	}
	f.stamps.close()
	f.mapped.Close()
}

// RemoveLeftovers deletes what killed writes have left beside the digest at path.
func RemoveLeftovers(path string) (err error) {
	dir, name := filepath.Split(path)
	files, _ := os.ReadDir(dir) // without the folder there is nothing to remove
	for _, f := range files {
		if strings.HasPrefix(f.Name(), "."+name) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, f.Name())))
		}
	}
	return err
}
