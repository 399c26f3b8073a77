package mcpserver

import (
	"fmt"
	"strings"

	"shellmem/internal/brief"
	"shellmem/internal/markdown"
	"shellmem/internal/session"
	"shellmem/internal/ui"
)

// maxResult is about 2,500 tokens, past which Codex drops the middle of a result.
const maxResult = 9000

// cut keeps at most limit bytes, and whole lines where it can.
func cut(text string, limit int) (kept string, left int) {
	kept = session.Prefix(text, limit)
	if i := strings.LastIndexByte(kept, '\n'); len(kept) < len(text) && i > limit/2 {
		kept = kept[:i+1]
	}
	return kept, len(text) - len(kept)
}

// quote puts plain text in a block that nothing in it can leave. If it is too
// long it is cut, and more says how to get the rest.
func quote(text, more string) string {
	kept, left := cut(ui.Clean(text), maxResult)
	return brief.QuotedNotice + "\n" + markdown.Fence("text", kept) + leftOut(left, more)
}

func leftOut(bytes int, more string) string {
	if bytes == 0 {
		return ""
	}
	return fmt.Sprintf("\n%d more bytes were left out: %s.\n", bytes, more)
}

// page returns the part of text that starts at offset, and how to get the next.
func page(text string, offset, limit int) (part, next string, err error) {
	if offset < 0 || offset > len(text) {
		return "", "", fmt.Errorf("offset must be from 0 to %d", len(text))
	}
	offset = len(session.Prefix(text, offset)) // never the middle of a character
	part, left := cut(text[offset:], limit)
	return part, leftOut(left, fmt.Sprint("call again with offset=", offset+len(part))), nil
}
