// Package kiwi finds the folders that Kiwi's memory files are named after.
package kiwi

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/memory/wording"
)

const nameLength = 60

func nameOf(dir string) string {
	return strings.Trim(strings.Map(func(r rune) rune {
		if r < 0x80 && (wording.IsLetter(byte(r)) || strings.ContainsRune(wording.Digits+"._", r)) {
			return r
		}
		return '-'
	}, dir), "-")
}

func hashOfFolder(dir string) string {
	sum := sha256.Sum256([]byte(dir))
	return hex.EncodeToString(sum[:4])
}

// KeyOf returns the part of a file's name that says which folder it is for.
func KeyOf(path string) (hash string, ok bool) {
	name, isMarkdown := strings.CutSuffix(filepath.Base(path), ".md")
	_, hash, _ = strings.CutLast(name, "-")
	return hash, isMarkdown && len(hash) == 8 && strings.Trim(hash, wording.Digits+"abcdef") == ""
}

// Folders finds the folders behind Kiwi's file names. A name has lost its
// slashes and perhaps its start, so folders are tried until the hash agrees.
// The result is by [KeyOf].
func Folders(files, known []string) map[string]string {
	found := map[string]string{}
	missing := map[string]string{} // hash to name
	for _, file := range files {
		if hash, ok := KeyOf(file); ok {
			missing[hash] = strings.TrimSuffix(filepath.Base(file), "-"+hash+".md")
		}
	}
	try := func(dir string) {
		if hash := hashOfFolder(dir); missing[hash] != "" {
			found[hash] = dir
			delete(missing, hash)
		}
	}
	queue := slices.Clone(known)
	// From the root, a whole name leads the way.
	var follow func(dir, name string)
	follow = func(dir, name string) {
		try(dir)
		for _, sub := range subfolders(dir) {
			if strings.HasPrefix(name, nameOf(sub)) && strings.Count(sub, "/") <= nameLength {
				follow(sub, name)
			}
		}
	}
	for _, name := range missing {
		follow("/", name)
	}
	// A name that was cut is looked for near the folders that we know, nearest first.
	const patience = 100_000
	queued := map[string]bool{}
	for _, dir := range queue {
		if parent := filepath.Dir(dir); parent != "/" && parent != "/home" && parent != "/Users" {
			queue = append(queue, parent)
		}
	}
	for i := 0; i < len(queue) && i < patience && len(missing) > 0; i++ {
		dir := queue[i]
		if try(dir); !queued[dir] && dir != "/" && !cmdline.Among(filepath.Base(dir), ".git node_modules .cache .venv .terraform Library") && cutName(missing) {
			queued[dir], queue = true, append(queue, subfolders(dir)...)
		}
	}
	return found
}

func cutName(names map[string]string) bool {
	for _, name := range names {
		if len(name) >= nameLength {
			return true
		}
	}
	return false
}

func subfolders(dir string) []string {
	var found []string
	entries, _ := os.ReadDir(dir) // one that cannot be read is not the person's
	for _, e := range entries {
		path := filepath.Join(dir, e.Name())
		if e.IsDir() || e.Type()&os.ModeSymlink != 0 && leadsToFolder(path) {
			found = append(found, path)
		}
	}
	return found
}

func leadsToFolder(link string) bool {
	info, err := os.Stat(link)
	return err == nil && info.IsDir()
}
