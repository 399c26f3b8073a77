package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/dustin/go-humanize"
	"golang.org/x/sys/unix"

	"shellmem/internal/home"
	"shellmem/internal/textfile"
)

// folder is the directory of one Badger database, with two files of ours: the
// format version, which is read before Badger may touch anything, and the seal.
type folder string

const (
	formatFile   = "FORMAT"
	manifestFile = "MANIFEST"
	tableSuffix  = ".sst"
)

// errUnreadable marks the errors that mean damage.
var errUnreadable = errors.New("unreadable")

func locate(h *home.Home) folder { return folder(h.Data("store")) }

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

// A repack writes the next folder, and then swaps it for the current one.
func (f folder) next() folder     { return f + ".next" }
func (f folder) previous() folder { return f + ".previous" }

func (f folder) has(name string) bool {
	_, err := os.Lstat(f.path(name))
	return err == nil
}

func (f folder) checkFormat() error {
	data, err := textfile.Read(f.path(formatFile))
	if errors.Is(err, fs.ErrNotExist) && !f.has(manifestFile) {
		return nil // a crash came before the first write
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	switch n, _ := strconv.Atoi(strings.TrimSpace(string(data))); {
	case n > Format:
		return fmt.Errorf("%s: format %d: %w", f, n, ErrNewer)
	case n < Format:
		return fmt.Errorf("%w: %s holds no version", errUnreadable, formatFile)
	}
	return nil
}

func (f folder) create() error {
	if f.has(formatFile) {
		return nil
	}
	return textfile.Write(f.path(formatFile), fmt.Appendln(nil, Format))
}

// files returns the tables and the manifest.
func (f folder) files() ([]fs.FileInfo, error) {
	entries, err := os.ReadDir(string(f))
	var files []fs.FileInfo
	for _, e := range entries {
		if e.Name() == manifestFile || strings.HasSuffix(e.Name(), tableSuffix) {
			info, err := e.Info()
			if err != nil {
				return nil, err
			}
			files = append(files, info)
		}
	}
	return files, err
}

func (f folder) size() (total int64) {
	files, _ := f.files()
	for _, file := range files {
		total += file.Size()
	}
	return total
}

// sync makes the folder's entries outlast a power cut.
func (f folder) sync() error {
	dir, err := os.Open(string(f))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// needRoom fails unless n more bytes fit with some to spare. Badger writes
// through mapped files, where a full disk is SIGBUS and not an error.
func (f folder) needRoom(n int64) error {
	const spare = 4 << 20
	var disk unix.Statfs_t
	if err := unix.Statfs(filepath.Dir(string(f)), &disk); err != nil {
		return err
	}
	if free := disk.Bavail * uint64(disk.Bsize); disk.Blocks > 0 && free < uint64(n+spare) {
		return fmt.Errorf("%s needs %s free and has %s: %w", f, humanize.Bytes(uint64(n+spare)), humanize.Bytes(free), syscall.ENOSPC)
	}
	return nil
}

// finishSwap completes or abandons a repack that a crash interrupted.
func (f folder) finishSwap() error {
	if !f.has("") && f.next().has(sealFile) {
		if err := os.Rename(string(f.next()), string(f)); err != nil {
			return err
		}
	}
	return errors.Join(os.RemoveAll(string(f.next())), os.RemoveAll(string(f.previous())))
}

// swap replaces the folder with the next one, which is sealed.
func (f folder) swap() error {
	if err := os.Rename(string(f), string(f.previous())); err != nil {
		return err
	}
	return f.finishSwap()
}
