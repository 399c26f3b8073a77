package process

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const getModes, setModes = unix.TCGETS, unix.TCSETS

func proc(pid int, file string) string { return "/proc/" + strconv.Itoa(pid) + "/" + file }

// Launched returns how the process was started.
func Launched(pid int) (Launch, error) {
	path, err1 := os.Readlink(proc(pid, "exe"))
	args, err2 := os.ReadFile(proc(pid, "cmdline"))
	env, err3 := os.ReadFile(proc(pid, "environ"))
	return Launch{Path: strings.TrimSuffix(path, " (deleted)"), Args: splitNUL(args), Env: splitNUL(env)}, errors.Join(err1, err2, err3)
}

// Parent returns the process's parent, or 0 if it cannot be told.
func Parent(pid int) int {
	stat, _ := os.ReadFile(proc(pid, "stat"))
	var state string
	var parent int
	// The name before these fields may itself hold spaces and brackets.
	_, _ = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent)
	return parent
}

// Path returns the name of the file that is open as fd.
func Path(fd int) (string, error) { return os.Readlink("/proc/self/fd/" + strconv.Itoa(fd)) }

// GrowPipe asks for a pipe to hold size bytes. A refusal leaves it as it was.
func GrowPipe(fd, size int) { _, _ = unix.FcntlInt(uintptr(fd), unix.F_SETPIPE_SZ, size) }

func waitForExit(pid int) error {
	fd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	for {
		if _, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, -1); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// ShedCode unmaps the pages of this program's code and constants. Start-up
// touches those of every library; a process that stays takes back only its own.
func ShedCode() {
	maps, _ := os.ReadFile("/proc/self/maps")
	self, _ := os.Readlink("/proc/self/exe")
	for line := range strings.Lines(string(maps)) {
		var from, to uintptr
		var access string
		if !strings.HasSuffix(line, " "+self+"\n") {
			return
		}
		// A position-independent build has patched its constants, so only code is safe to drop there.
		if _, err := fmt.Sscanf(line, "%x-%x %s", &from, &to, &access); err == nil && (access == "r-xp" || access == "r--p" && uint64(from) < 1<<32) {
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, from, to-from, unix.MADV_DONTNEED)
		}
	}
}
