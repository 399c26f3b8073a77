package digest

import (
	"encoding/binary"
	"path/filepath"
	"sync"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/unix"

	"shellmem/internal/stamp"
)

// unsettled is the stamp of sources that could change again without a sign.
const unsettled = 0

// look is what the file system says of one source.
type look struct {
	stamp   uint64
	size    int64
	settled bool
}

func lookOf(st *unix.Stat_t) look {
	sum, settled := stamp.Of(st)
	return look{sum, st.Size, settled}
}

func lookAt(fd int, name string) look {
	var st unix.Stat_t
	if unix.Fstatat(fd, name, &st, 0) != nil {
		st = unix.Stat_t{}
	}
	return lookOf(&st)
}

// A stamper keeps folders open: most of the cost of a stat is the walk down its path.
type stamper struct {
	watcher *Watcher

	mu      sync.Mutex
	folders map[string]folder
}

type folder struct {
	fd      int // not above zero for one that is not open
	watched *watched
}

func (s *stamper) look(path string) look {
	dir, name := filepath.Split(path)
	switch f := s.folder(dir); {
	case f.fd <= 0:
		return lookAt(unix.AT_FDCWD, path)
	case f.watched == nil:
		return lookAt(f.fd, name)
	default:
		return f.watched.look(f.fd, name)
	}
}

// folder opens one only when it is asked about a second time.
func (s *stamper) folder(dir string) folder {
	const mostFolders = 32
	s.mu.Lock()
	defer s.mu.Unlock()
	f, seen := s.folders[dir]
	if seen && f.fd == 0 {
		f.watched = s.watcher.folder(dir)
		f.fd, _ = unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		s.folders[dir] = f
	} else if !seen && len(s.folders) < mostFolders {
		if s.folders == nil {
			s.folders = map[string]folder{}
		}
		s.folders[dir] = f
	}
	return f
}

// close also has the next question asked anew.
func (s *stamper) close() {
	for _, f := range s.folders {
		if f.fd > 0 {
			_ = unix.Close(f.fd) // nothing was written to it
		}
	}
	s.folders = nil
}

// of returns a number that changes when any of the files does, and their size.
func (s *stamper) of(paths []string) (sum uint64, size int64) {
	var room [64]byte
	seen, allSettled := room[:0], true
	for _, path := range paths {
		one := s.look(path)
		seen, size, allSettled = binary.LittleEndian.AppendUint64(seen, one.stamp), size+one.size, allSettled && one.settled
	}
	if !allSettled {
		return unsettled, size
	}
	return xxhash.Sum64(seen), size
}
