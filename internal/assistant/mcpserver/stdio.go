package mcpserver

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// stdio is the SDK's transport, except that it answers what it was asked before
// its input ended. The SDK would drop those calls, a last write among them.
type stdio struct {
	mcp.Connection
	unanswered sync.Map // by request ID, a channel that closes on the answer
}

func (s *stdio) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	s.Connection, err = new(mcp.StdioTransport).Connect(ctx)
	return s, err
}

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
