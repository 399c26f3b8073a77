package search

import (
	"fmt"
	"strings"

	"shellmem/internal/home"
	"shellmem/internal/store"
)

// Passage returns the text around a line of a file as it was indexed, and so
// redacted: the passage that holds the line, between its neighbours. A file
// that is not indexed is not found.
func Passage(h *home.Home, source string, line int) (text string, err error) {
	err = store.View(h, func(r *store.Reader) error {
		passages, err := r.Passages(h.Expand(source))
		if err != nil {
			return err
		} else if len(passages) == 0 {
			return fmt.Errorf("%s among the indexed files: %w", source, store.ErrNotFound)
		}
		at := 0
		for at+1 < len(passages) && passages[at+1].Line <= line && passages[at].Line < line {
			at++
		}
		var texts []string
		for _, p := range passages[max(at-1, 0):min(at+2, len(passages))] {
			texts = append(texts, strings.TrimSpace(p.Text))
		}
		text = strings.Join(texts, "\n\n")
		return nil
	})
	return text, err
}
