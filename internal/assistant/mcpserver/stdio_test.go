package mcpserver

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"shellmem/internal/testhome"
)

func TestInputIsPolledUnlessTheOutputSharesIt(t *testing.T) {
	ends := testhome.Must(unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0))
	ours, theirs := os.NewFile(uintptr(ends[0]), "ours"), os.NewFile(uintptr(ends[1]), "theirs")
	defer ours.Close()
	defer theirs.Close()
	blocks := func() bool {
		return testhome.Must(unix.FcntlInt(uintptr(ends[0]), unix.F_GETFL, 0))&unix.O_NONBLOCK == 0
	}
	if polled(ours, ours); !blocks() {
		t.Error("a long answer would fail with EAGAIN")
	}
	input, restore := polled(ours, os.Stdout)
	defer input.Close()
	testhome.Must(theirs.WriteString("x"))
	if n := testhome.Must(input.Read(make([]byte, 2))); n != 1 || blocks() {
		t.Errorf("read %d bytes, blocking %v", n, blocks())
	}
	if restore(); !blocks() {
		t.Error("the next reader would fail with EAGAIN")
	}
}
