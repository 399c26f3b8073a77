package stamp

import (
	"errors"

	"golang.org/x/sys/unix"
)

// A Watch learns from the kernel that nothing in some folders has changed. The
// kernel notes a change before the call that made it returns, so asking is
// enough, and nothing runs in between. It holds no file open, nor any folder.
type Watch struct{ events, mounts int }

// NewWatch fails where the kernel cannot tell, or the user has used up their watches.
func NewWatch() (*Watch, error) {
	mounts, err := unix.Open("/proc/self/mounts", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	events, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil, errors.Join(err, unix.Close(mounts))
	}
	return &Watch{events, mounts}, nil
}

// Add watches a folder and the files in it. It reports false if a change
// could go unseen, as one that another machine or a FUSE program makes.
func (w *Watch) Add(dir string) bool {
	const zfs = 0x2fc12fc1
	var disk unix.Statfs_t
	if unix.Statfs(dir, &disk) != nil {
		return false
	}
	switch uint32(disk.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfs:
	default:
		return false
	}
	const changes = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE | unix.IN_DELETE_SELF | unix.IN_MOVE_SELF
	_, err := unix.InotifyAddWatch(w.events, dir, changes)
	return err == nil
}

// Changed reports whether anything has changed, or been mounted, since it was
// last asked. That the kernel has dropped events is an event too.
func (w *Watch) Changed() bool {
	ready, err := unix.Poll([]unix.PollFd{{Fd: int32(w.events), Events: unix.POLLIN}, {Fd: int32(w.mounts), Events: unix.POLLPRI}}, 0)
	if ready == 0 && err == nil {
		return false
	}
	for events := make([]byte, 16<<10); ; {
		if n, _ := unix.Read(w.events, events); n < len(events)/2 {
			return true
		}
	}
}

// Close gives the watches back.
func (w *Watch) Close() error { return errors.Join(unix.Close(w.events), unix.Close(w.mounts)) }
