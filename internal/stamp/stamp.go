// Package stamp tells whether files have changed, without reading them.
package stamp

import (
	"encoding/binary"
	"time"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/unix"
)

// Of returns a number that changes when a file or folder does. Until it has
// settled, it could change again and keep that number.
func Of(st *unix.Stat_t) (stamp uint64, settled bool) {
	// Some file systems count in whole seconds, and FAT in twos. The rest count
	// in clock ticks, within which a folder can gain a file and keep its size.
	coarse, inode := st.Ctim.Nsec == 0, st.Ino
	if coarse {
		inode = 0 // FAT and sshfs make theirs up anew at each mount
	}
	seen := make([]byte, 0, 32)
	// The time of change catches an edit whose modification time was put back.
	for _, n := range [...]uint64{inode, uint64(st.Size), uint64(st.Mtim.Nano()), uint64(st.Ctim.Nano())} {
		seen = binary.LittleEndian.AppendUint64(seen, n)
	}
	fine := !coarse && st.Mode&unix.S_IFMT != unix.S_IFDIR
	return xxhash.Sum64(seen), fine || time.Since(time.Unix(st.Ctim.Unix())).Abs() > 3*time.Second
}
