//go:build !linux

package stamp

import "errors"

// A Watch needs Linux: elsewhere, word of a change comes late or takes an open file for each file.
type Watch struct{}

// NewWatch always fails.
func NewWatch() (*Watch, error) { return nil, errors.ErrUnsupported }

// Add watches nothing.
func (*Watch) Add(string) bool { return false }

// Changed cannot rule a change out.
func (*Watch) Changed() bool { return true }

// Close has nothing to give back.
func (*Watch) Close() error { return nil }
