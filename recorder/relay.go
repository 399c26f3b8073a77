package recorder

import (
	"cmp"
	"errors"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// maxDrain bounds what is relayed after the shell has ended, since a job left
// in the background may never stop printing.
const maxDrain = 512 << 10

// stream reads a terminal's output into a capture.
type stream struct {
	source  int // non-blocking
	capture *capture
	forward func([]byte)

	mu  sync.Mutex
	buf [64 << 10]byte
}

// run returns at the end of the stream, which a Linux pty reports as EIO.
func (s *stream) run() {
	for await(s.source, unix.POLLIN) == nil {
		s.mu.Lock()
		_, err := s.pump()
		s.mu.Unlock()
		if err != nil {
			return
		}
	}
}

// pump passes on one read. Gathering several would leave the terminal idle
// meanwhile, and then the command waiting: a pty holds only about 12 KiB.
func (s *stream) pump() (int, error) {
	n, err := unix.Read(s.source, s.buf[:])
	switch {
	case errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR):
		return 0, nil
	case n <= 0:
		return 0, cmp.Or(err, os.ErrClosed)
	}
	s.capture.scan(s.buf[:n], s.forward)
	return n, nil
}

// drain passes on what is left and stops the stream for good. It does not wait
// for the end, which a background job can put off for ever.
func (s *stream) drain() {
	s.mu.Lock()
	for left := maxDrain; left > 0; {
		n, _ := s.pump()
		if n == 0 {
			return
		}
		left -= n
	}
}

// relay copies between the real terminal and our pty. Input is never looked at.
type relay struct {
	*stream
	tty, master int
	hungUp      chan struct{}
}

func startRelay(tty, master int, c *capture) *relay {
	_ = unix.SetNonblock(master, true)
	r := &relay{tty: tty, master: master, hungUp: make(chan struct{})}
	// After a hang-up the write fails, and the output is still captured.
	r.stream = &stream{source: master, capture: c, forward: func(p []byte) { _ = writeAll(tty, p) }}
	go r.run()
	go r.copyInput()
	return r
}

func (r *relay) copyInput() {
	buf := make([]byte, 4<<10)
	for {
		n, err := unix.Read(r.tty, buf)
		if errors.Is(err, unix.EINTR) {
			continue
		} else if n <= 0 {
			close(r.hungUp)
			return
		}
		_ = writeAll(r.master, buf[:n]) // fails only once the shell is gone
	}
}

func writeAll(fd int, p []byte) error {
	for len(p) > 0 {
		n, err := unix.Write(fd, p)
		if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR) {
			err = await(fd, unix.POLLOUT)
		}
		if err != nil {
			return err
		}
		p = p[max(n, 0):]
	}
	return nil
}

// await blocks until fd is ready, or can never be. It asks the kernel directly:
// Go's poller would add a thread's wake-up to every keystroke. So would an
// [os.File] for fd, which that poller watches whether it is read or not.
func await(fd int, event int16) error {
	fds := [1]unix.PollFd{{Fd: int32(fd), Events: event}}
	for {
		switch _, err := unix.Poll(fds[:], -1); {
		case errors.Is(err, unix.EINTR):
		case err == nil && fds[0].Revents&event == 0:
			return os.ErrClosed
		default:
			return err
		}
	}
}
