package ambient

import (
	"io/fs"
	"os"

	"shellmem/internal/textfile"
)

// maxFile is the size past which a tool's file is not read.
const maxFile = 4 << 20

// cache holds files of one kind, parsed, for as long as they are unchanged.
type cache[T any] map[string]cached[T]

type cached[T any] struct {
	file  fs.FileInfo
	value T
}

// get returns the zero value for a file that is missing or broken: its tool
// will say so, and no context is better than a stale one.
func (c *cache[T]) get(path string, parse func([]byte, *T) error) (value T) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFile {
		return value
	}
	if old, ok := (*c)[path]; ok && os.SameFile(old.file, info) && old.file.ModTime().Equal(info.ModTime()) && old.file.Size() == info.Size() {
		return old.value
	}
	if data, err := textfile.Read(path); err == nil {
		_ = parse(data, &value)
	}
	if *c == nil {
		*c = cache[T]{}
	}
	(*c)[path] = cached[T]{info, value}
	return value
}
