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

// A stamper keeps folders open: most of the cost of a stat is the walk down its path.
type stamper struct {
	mu      sync.Mutex
	folders map[string]int // not above zero for one that is not open
}

func (s *stamper) stat(path string, st *unix.Stat_t) error {
	dir, name := filepath.Split(path)
	if fd := s.folder(dir); fd > 0 {
		return unix.Fstatat(fd, name, st, 0)
	}
	return unix.Stat(path, st)
}

// folder opens one only when it is asked about a second time.
func (s *stamper) folder(dir string) int {
	const mostFolders = 32
	s.mu.Lock()
	defer s.mu.Unlock()
	fd, seen := s.folders[dir]
	if seen && fd == 0 {
		fd, _ = unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		s.folders[dir] = fd
	} else if !seen && len(s.folders) < mostFolders {
		if s.folders == nil {
			s.folders = map[string]int{}
		}
		s.folders[dir] = 0
	}
	return fd
}

func (s *stamper) close() {
	for _, fd := range s.folders {
		if fd > 0 {
			_ = unix.Close(fd) // nothing was written to it
		}
	}
}

// of returns a number that changes when any of the files does, and their size.
func (s *stamper) of(paths []string) (sum uint64, size int64) {
	var room [64]byte
	seen, allSettled := room[:0], true
	for _, path := range paths {
		var st unix.Stat_t
		if s.stat(path, &st) != nil {
			st = unix.Stat_t{}
		}
		one, settled := stamp.Of(&st)
		seen, size, allSettled = binary.LittleEndian.AppendUint64(seen, one), size+st.Size, allSettled && settled
	}
	if !allSettled {
		return unsettled, size
	}
	return xxhash.Sum64(seen), size
}
