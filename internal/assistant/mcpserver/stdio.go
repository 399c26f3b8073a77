package mcpserver

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sys/unix"
)

// stdio is the SDK's transport, except that it answers what it was asked before
// its input ended. The SDK would drop those calls, a last write among them.
type stdio struct {
	mcp.Connection
	input      *os.File
	unanswered sync.Map // by request ID, a channel that closes on the answer
}

func (s *stdio) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	s.Connection, err = (&mcp.IOTransport{Reader: s.input, Writer: keptOpen{os.Stdout}}).Connect(ctx)
	return s, err
}

// polled returns input such that waiting for it takes no processor: a blocking
// read keeps one from a search for up to 10 ms. What a shell or the output
// shares, such as a terminal, stays as it is.
func polled(input, output *os.File) (_ *os.File, restore func()) {
	in, inErr := input.Stat()
	out, outErr := output.Stat()
	if inErr != nil || outErr != nil || in.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 || os.SameFile(in, out) {
		return input, func() {}
	}
	original := input.Fd()
	fd, err := unix.FcntlInt(original, unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return input, func() {}
	}
	_ = unix.SetNonblock(fd, true) // it is read either way
	return os.NewFile(uintptr(fd), input.Name()), func() { _ = unix.SetNonblock(int(original), false) }
}

// keptOpen is the output, which the SDK would close.
type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }

func (s *stdio) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := s.Connection.Read(ctx)
	// A subscription is answered only when it ends.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		s.unanswered.LoadOrStore(request.ID, make(chan struct{}))
	}
	if errors.Is(err, io.EOF) {
		ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
		defer cancel()
		for _, answered := range s.unanswered.Range {
			select {
			case <-answered.(chan struct{}):
			case <-ctx.Done():
			}
		}
	}
	return message, err
}

func (s *stdio) Write(ctx context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		defer func() {
			if answered, ok := s.unanswered.LoadAndDelete(response.ID); ok {
				close(answered.(chan struct{}))
			}
		}()
	}
	return s.Connection.Write(ctx, message)
}
