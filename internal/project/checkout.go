package project

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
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

var remoteURL = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?mi)^\s*\[remote "([^"]+)"\][^\[]*?^\s*url\s*=\s*"?([^"\r\n]+)`)
})

// Remote is origin's address, else the first remote's, in [NormalRemote] form.
func (c Checkout) Remote() string {
	config, _ := os.ReadFile(filepath.Join(c.commonDir, "config"))
	if !strings.Contains(string(config), "[remote") {
		return ""
	}
	var address string
	for _, m := range remoteURL().FindAllSubmatch(config, -1) {
		if address == "" || string(m[1]) == "origin" {
			address = string(m[2])
		}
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
	dir, err1 := os.Stat(c.commonDir)
	// Inode numbers are reused; the file that git init wrote dates this one.
	made, err2 := os.Stat(filepath.Join(c.commonDir, "description"))
	if err1 == nil && err2 == nil {
		if stat, ok := dir.Sys().(*syscall.Stat_t); ok {
			marks = append(marks, digest(fmt.Sprint(stat.Ino, made.ModTime().UnixNano())))
		}
	}
	return marks
}

func firstLine(path string) string {
	f, err := os.Open(path)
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
