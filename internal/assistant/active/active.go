// Package active tells an assistant's MCP server what only its hooks are told:
// which session is at work, whether it is in plan mode, and the secrets that
// it has shown.
//
// It also tells the hooks whether recording is off.
//
// Where a client reports modes, a hook runs just before each of our tools, so
// the session noted last for a client and project is the one about to call.
package active

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"shellmem/internal/assistant"
	"shellmem/internal/home"
	"shellmem/internal/session"
	"shellmem/internal/textfile"
)

// forgottenAfter lifts the plan mode of a client that died in it.
const forgottenAfter = 6 * time.Hour

// Session is a client's latest in one project. The zero value means none.
type Session struct {
	ID       session.ID `json:"session"`
	Planning bool       `json:"planning,omitempty"`
	Vault    Vault      `json:"vault,omitzero"`
}

// Set notes the session that client runs in the project at root.
func Set(h *home.Home, client assistant.Client, root string, s Session) error {
	path := file(h, client, root)
	if err := os.MkdirAll(filepath.Dir(path), textfile.DirMode); err != nil {
		return err
	}
	// Written over in one piece and never truncated, so a reader sees old or new.
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, textfile.FileMode)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(f).Encode(s), f.Close())
}

// Get returns what was noted last.
func Get(h *home.Home, client assistant.Client, root string) (s Session) {
	path := file(h, client, root)
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) < forgottenAfter {
		data, _ := os.ReadFile(path)
		_ = json.NewDecoder(bytes.NewReader(data)).Decode(&s) // the rest of a longer one may follow
	}
	return s
}

// End forgets a session, unless another has been noted since.
func End(h *home.Home, client assistant.Client, root string, id session.ID) error {
	if Get(h, client, root).ID != id {
		return nil
	}
	return os.Remove(file(h, client, root))
}

func file(h *home.Home, client assistant.Client, root string) string {
	return filepath.Join(h.Data("assistants"), "active", fmt.Sprintf("%s-%.8x", client, sha256.Sum256([]byte(root))))
}
