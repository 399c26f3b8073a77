package process

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

const getModes, setModes = unix.TIOCGETA, unix.TIOCSETA

// Launched returns how the process was started.
func Launched(pid int) (Launch, error) {
	// The layout is argc, the path, padding, the arguments, then the environment.
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return Launch{}, errors.Join(err, errors.New("the shell's arguments cannot be read"))
	}
	argc := int(binary.NativeEndian.Uint32(data))
	path, rest, _ := bytes.Cut(data[4:], []byte{0})
	words := splitNUL(bytes.TrimLeft(rest, "\x00"))
	if len(words) <= argc || words[argc] == "" {
		return Launch{}, errors.New("the shell's environment cannot be read")
	}
	env := words[argc:]
	if end := slices.Index(env, ""); end >= 0 {
		env = env[:end]
	}
	return Launch{Path: string(path), Args: words[:argc], Env: env}, nil
}

// Parent returns the process's parent, or 0 if it cannot be told.
func Parent(pid int) int {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return 0
	}
	return int(info.Eproc.Ppid)
}

// Path returns the name of the terminal that is open as fd.
func Path(fd int) (string, error) {
	var open unix.Stat_t
	if err := unix.Fstat(fd, &open); err != nil {
		return "", err
	}
	devices, err := os.ReadDir("/dev")
	for _, device := range devices {
		if !bytes.HasPrefix([]byte(device.Name()), []byte("ttys")) {
			continue
		}
		if info, err := device.Info(); err == nil {
			if stat, ok := info.Sys().(*syscall.Stat_t); ok && stat.Rdev == open.Rdev {
				return "/dev/" + device.Name(), nil
			}
		}
	}
	return "", errors.Join(err, errors.New("not a terminal"))
}

// GrowPipe does nothing: macOS sizes pipes by itself.
func GrowPipe(_, _ int) {}

func waitForExit(pid int) error {
	queue, err := unix.Kqueue()
	if err != nil {
		return err
	}
	defer unix.Close(queue)
	watch := []unix.Kevent_t{{Ident: uint64(pid), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD, Fflags: unix.NOTE_EXIT}}
	for {
		if _, err := unix.Kevent(queue, watch, make([]unix.Kevent_t, 1), nil); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// ShedCode does nothing: macOS does not charge a process for its code.
func ShedCode() {}
