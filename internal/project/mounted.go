package project

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shellmem/internal/home"
	"shellmem/internal/textfile"
)

// Mounted refuses to go on if a configured memory folder, once in use, is now
// missing. It may be on a disk that is not mounted, and writing would create
// the mount point and start a second memory in it.
func Mounted(h *home.Home) error {
	var inUse []string
	data, _ := os.ReadFile(h.Data("memory-used")) // without it, none was in use
	for _, dir := range slices.Compact([]string{h.MemoryDir, filepath.Dir(h.GlobalFile)}) {
		switch {
		case within(dir, h.DataDir):
		case inode(dir) != "":
			inUse = append(inUse, dir)
		case slices.Contains(strings.Split(string(data), "\n"), dir):
			return fmt.Errorf("the memory folder %s is missing\nmount it or, to start afresh, create it; recorded sessions wait until then", h.Abbreviate(dir))
		}
	}
	if now := strings.Join(inUse, "\n"); now != string(data) {
		return textfile.Write(h.Data("memory-used"), []byte(now))
	}
	return nil
}
