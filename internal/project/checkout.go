package project

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"shellmem/internal/textfile"
)

// Checkout is a Git working tree, read from its files: running git would cost
// more than a prompt may.
type Checkout struct {
	Dir  string // the top of this working tree
	Root string // the main working tree, which linked worktrees share

	gitDir, commonDir string
}

// FindCheckout returns the nearest working tree that encloses dir. One at
// userDir, as kept for dotfiles, covers only userDir itself.
func FindCheckout(dir, userDir string) (Checkout, bool) {
	for at := dir; ; at = filepath.Dir(at) {
		if at == userDir && at != dir {
			return Checkout{}, false
		}
		if c, ok := checkoutAt(at); ok {
			return c, true
		}
		if at == filepath.Dir(at) {
			return Checkout{}, false
		}
	}
}

func checkoutAt(dir string) (Checkout, bool) {
	c := Checkout{Dir: dir, Root: dir, gitDir: filepath.Join(dir, ".git")}
	info, err := os.Stat(c.gitDir)
	if err != nil {
		return c, false
	}
	c.commonDir = c.gitDir
	if info.IsDir() {
		return c, true
	}
	target, ok := strings.CutPrefix(firstLine(c.gitDir), "gitdir: ")
	c.gitDir = under(dir, target)
	c.commonDir = c.gitDir
	if common := firstLine(filepath.Join(c.gitDir, "commondir")); common != "" {
		c.commonDir = under(c.gitDir, common)
		c.Root = c.commonDir // a bare repository has no main working tree
		if strings.HasPrefix(filepath.Base(c.Root), ".") {
			c.Root = filepath.Dir(c.Root)
		}
	}
	return c, ok
}

// Branch is the checked-out branch, or the short hash of a detached HEAD.
func (c Checkout) Branch() string {
	head := firstLine(filepath.Join(c.gitDir, "HEAD"))
	if branch, ok := strings.CutPrefix(head, "ref: refs/heads/"); ok {
		return branch
	}
	return head[:min(len(head), 7)]
}

// Merging reports whether a merge, or one of its kind, has stopped half-way.
func (c Checkout) Merging() bool {
	return slices.ContainsFunc([]string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "rebase-merge", "rebase-apply"}, func(name string) bool {
		return inode(filepath.Join(c.gitDir, name)) != ""
	})
}

// LastMerge is when the latest merge, pull or rebase began, or zero if none has.
func (c Checkout) LastMerge() time.Time {
	info, err := os.Stat(filepath.Join(c.gitDir, "ORIG_HEAD"))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// Remote is origin's address, else the first remote's, in [NormalRemote] form.
func (c Checkout) Remote() string {
	config, _ := textfile.Raw(filepath.Join(c.commonDir, "config"))
	var section, address string
	for line := range strings.Lines(config) {
		key, value, _ := strings.Cut(line, "=")
		if key = strings.ToLower(strings.TrimSpace(key)); strings.HasPrefix(key, "[") {
			section = key
		} else if key == "url" && strings.HasPrefix(section, `[remote "`) && (address == "" || section == `[remote "origin"]`) {
			address, section = strings.Trim(value, " \t\r\n\""), "" // a second url is a mirror
		}
	}
	if strings.HasPrefix(address, ".") {
		address = under(c.Root, address)
	}
	return NormalRemote(address)
}

// marks identify a repository that has moved: what its first reflog line says,
// and, since a new one has none, which folder it is on disk.
func (c Checkout) marks() []string {
	var marks []string
	if born := firstLine(filepath.Join(c.commonDir, "logs", "HEAD")); born != "" {
		marks = append(marks, digest(born))
	}
	// Inode numbers are reused; the file that git init wrote dates this one.
	if made, err := os.Stat(filepath.Join(c.commonDir, "description")); err == nil {
		marks = append(marks, digest(fmt.Sprint(inode(c.commonDir), made.ModTime().UnixNano())))
	}
	return marks
}

// inode says which file on disk a path is, or nothing if it is missing.
func inode(path string) string {
	var stat syscall.Stat_t
	if syscall.Stat(path, &stat) != nil {
		return ""
	}
	return strconv.FormatUint(stat.Ino, 36)
}

func firstLine(path string) string {
	f, err := textfile.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, 4096))
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSpace(line)
}

func under(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:8])
}
