package recorder

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"shellmem/internal/ambient"
	"shellmem/internal/process"
	"shellmem/internal/textfile"
)

// setupVariables are sent once: the recorder starts before the user's startup
// files have set them, and the background save needs them too.
const setupVariables = "HOME PATH XDG_CONFIG_HOME XDG_DATA_HOME TMPDIR TZ LANG LANGUAGE LC_ALL LC_MESSAGES NO_COLOR SHELLMEM_HOST " +
	"SSL_CERT_FILE SSL_CERT_DIR HTTPS_PROXY HTTP_PROXY NO_PROXY https_proxy http_proxy no_proxy"

const (
	pipeSize = 256 << 10 // twice the longest event
	// maxReply is what every system's pipe takes whole, with room to spare.
	maxReply = 3 << 10
	// maxSocketDir keeps the control socket's path within what the kernel allows.
	maxSocketDir = 50
)

// terminal is the private folder through which hooks and commands reach the
// recorder. No recorded text is ever a file in it.
//
//	tty      a link to the shell's terminal, by which a nested shell knows the folder is its own
//	info     the mode and our pid, then two lines naming the variables to send
//	revised  present if info names more variables than it did before the first prompt
//	events   a pipe from the hooks
//	replies  a pipe to the hooks
//	control  a socket for shellmem's commands
//	marks    present while the hooks may write marks to the terminal
//	off      present while recording is turned off
type terminal struct {
	dir, tty        string
	mode            Mode
	events, replies int
	lock            *os.File
}

func terminalPrefix(pid int) string { return "shellmem-" + strconv.Itoa(pid) + "-" }

func newTerminal(mode Mode, tty string) (*terminal, error) {
	// Not XDG_RUNTIME_DIR: that goes at logout, from under a tmux that stays.
	parent := os.TempDir()
	if len(parent) > maxSocketDir || !filepath.IsAbs(parent) {
		parent = "/tmp"
	}
	dir, err := os.MkdirTemp(parent, terminalPrefix(os.Getpid()))
	if err != nil {
		return nil, err
	}
	t := &terminal{dir: dir, tty: tty, mode: mode}
	var eventsErr, repliesErr error
	t.events, eventsErr = t.pipe("events")
	t.replies, repliesErr = t.pipe("replies")
	if err := errors.Join(eventsErr, repliesErr, t.describe(nil), os.Symlink(tty, t.path("tty"))); err != nil {
		t.remove()
		return nil, err
	}
	process.GrowPipe(t.events, pipeSize)
	// systemd-tmpfiles spares a folder that is locked, however old.
	if t.lock, err = os.Open(dir); err == nil {
		_ = unix.Flock(int(t.lock.Fd()), unix.LOCK_SH|unix.LOCK_NB)
	}
	return t, nil
}

func (t *terminal) path(name string) string { return filepath.Join(t.dir, name) }

// token is the random end of the folder's name. It keeps a log or a remote
// shell that prints marks from being taken for our hooks.
func (t *terminal) token() string { return t.dir[strings.LastIndexByte(t.dir, '-')+1:] }

// pipe is opened read-write, so that it sees no end of file between writers.
func (t *terminal) pipe(name string) (int, error) {
	if err := unix.Mkfifo(t.path(name), uint32(textfile.FileMode)); err != nil {
		return 0, err
	}
	return unix.Open(t.path(name), unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
}

// describe writes info. extra names more variables to send with each command.
func (t *terminal) describe(extra []string) error {
	each := strings.Join(append([]string{ambient.Variables}, extra...), " ")
	return os.WriteFile(t.path("info"), fmt.Appendf(nil, "%s %d\n%s\n%s\n", t.mode, os.Getpid(), setupVariables, each), textfile.FileMode)
}

// flag creates or removes an empty file that the hooks test for.
func (t *terminal) flag(name string, present bool) {
	if present {
		_ = os.WriteFile(t.path(name), nil, textfile.FileMode)
	} else {
		_ = os.Remove(t.path(name))
	}
}

// reply answers a hook, on one line. If nobody reads, it is lost, not waited on.
func (t *terminal) reply(key, text string) {
	if key == "" {
		return
	}
	if len(text) > maxReply {
		text = text[:strings.LastIndexByte(text[:maxReply], '\n')+1]
	}
	_, _ = unix.Write(t.replies, []byte(key+" "+strings.ReplaceAll(text, "\n", "\x1f")+"\n"))
}

// inspect opens the shell's terminal for a moment: held open, it would outlive the shell.
func (t *terminal) inspect(look func(fd int)) {
	if fd, err := unix.Open(t.tty, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0); err == nil {
		look(fd)
		unix.Close(fd)
	}
}

func (t *terminal) size() (width, height int) {
	t.inspect(func(fd int) {
		if size, err := unix.IoctlGetWinsize(fd, unix.TIOCGWINSZ); err == nil {
			width, height = int(size.Col), int(size.Row)
		}
	})
	return width, height
}

// readsKeys reports whether a program is taking its input key by key.
func (t *terminal) readsKeys() (raw bool) {
	t.inspect(func(fd int) {
		modes, err := process.Modes(fd)
		raw = err == nil && modes.Lflag&unix.ICANON == 0
	})
	return raw
}

func (t *terminal) remove() { _ = os.RemoveAll(t.dir) }

// sweep removes the folders of this user's recorders that were killed. One that
// was off stays, since it is what keeps its shell from starting another.
func (t *terminal) sweep() {
	parent := filepath.Dir(t.dir)
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		var pid, token uint32
		if _, err := fmt.Sscanf(entry.Name()+"\n", "shellmem-%d-%d\n", &pid, &token); err != nil || !entry.IsDir() || !errors.Is(unix.Kill(int(pid), 0), unix.ESRCH) {
			continue
		}
		if other := (terminal{dir: filepath.Join(parent, entry.Name())}); other.abandoned() {
			other.remove()
		}
	}
}

// abandoned asks the lock, as the pid may belong to a container that shares this folder.
func (t *terminal) abandoned() bool {
	dir, err := os.Open(t.dir)
	if err != nil {
		return false
	}
	defer dir.Close()
	var events unix.Stat_t
	return unix.Lstat(t.path("events"), &events) == nil && events.Mode&unix.S_IFMT == unix.S_IFIFO && int(events.Uid) == os.Getuid() &&
		unix.Access(t.path("off"), unix.F_OK) != nil && unix.Flock(int(dir.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil
}
