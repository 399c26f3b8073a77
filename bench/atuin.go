//go:build bench

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"shellmem/internal/testhome"
)

// atuin returns the path of the peer, from $ATUIN or the PATH.
func atuin(b *testing.B) string {
	b.Helper()
	if path := os.Getenv("ATUIN"); path != "" {
		return path
	}
	path, err := exec.LookPath("atuin")
	if err != nil {
		b.Fatal("the benchmarks compare with Atuin: install it, or name it in $ATUIN")
	}
	return path
}

// equipWithAtuin puts Atuin on the user's PATH, offline. With proxy, its
// daemon and pty proxy are on, which is how it records output.
func equipWithAtuin(b *testing.B, user *testhome.Scratch, proxy bool) {
	b.Helper()
	user.Env = append(user.Env, "PATH="+filepath.Dir(atuin(b))+":"+user.Getenv("PATH"))
	config := "auto_sync = false\nupdate_check = false\n"
	if proxy {
		config += fmt.Sprintf("[daemon]\nenabled = true\nautostart = true\nsocket_path = %q\n[pty_proxy]\nenabled = true\n", user.Path("atuin.sock"))
		b.Cleanup(func() { _ = user.Command(atuin(b), "daemon", "stop").Run() })
	}
	user.Write(".config/atuin/config.toml", config)
}
