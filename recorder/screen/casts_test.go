//go:build eval

package screen

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"shellmem/internal/testhome"
)

// TestEvalCasts renders real recordings here and in tmux. Those that end inside
// a full-screen program are counted apart, since we leave such programs out.
func TestEvalCasts(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testhome.Checkout(), "../shared/data/casts/*"))
	if len(files) == 0 {
		t.Skip("no recordings in ../shared/data/casts")
	}
	var same, fullScreen int
	for _, file := range files {
		raw, width, height := readCast(t, file)
		s := New(width, height)
		s.Write(raw)
		ours, omitted := s.Text()
		got, want := visibleLines(ours), visibleLines(inTmux(t, raw, width, height))
		switch {
		case s.alternate:
			fullScreen++
		case omitted == 0 && got == want, omitted > 0 && got[:8000] == want[:8000] && strings.HasSuffix(want, got[len(got)-8000:]):
			same++
		default:
			at := 0
			for at < min(len(got), len(want)) && got[at] == want[at] {
				at++
			}
			from := max(at-80, 0)
			t.Errorf("%s:\nours %.300q\ntmux %.300q", filepath.Base(file), got[from:], want[from:])
		}
	}
	fmt.Printf("recordings: %d the same as tmux, %d end in a full-screen program, of %d\n", same, fullScreen, len(files))
}

// visibleLines drops what cannot be seen: spaces at line ends, and blank lines at the two ends.
func visibleLines(text string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

func inTmux(t *testing.T, raw []byte, width, height int) string {
	user := testhome.New(t)
	user.Write("raw", string(raw)+"\x1b\\\x1b]2;replayed\a")
	return user.Sh(fmt.Sprintf(`t() { tmux -u -S socket "$@"; }
t -f /dev/null set -g history-limit 99999 \; new -d -x %d -y %d 'stty raw -echo; cat raw; exec cat >/dev/null'
until [ "$(t display -p '#T')" = replayed ]; do sleep 0.01; done
t capture-pane -p -J -S -; t kill-server`, width, height))
}

// readCast reads asciicast 1 to 3, or raw bytes.
func readCast(t *testing.T, file string) (raw []byte, width, height int) {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var header struct {
		Width, Height int
		Term          struct{ Cols, Rows int }
		Stdout        [][2]json.RawMessage
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	if dec.Decode(&header) != nil {
		return data, 100, 30
	}
	add := func(quoted json.RawMessage) {
		var text string
		if err := json.Unmarshal(quoted, &text); err != nil {
			t.Fatal(err)
		}
		raw = append(raw, text...)
	}
	for _, frame := range header.Stdout {
		add(frame[1])
	}
	for event := [3]json.RawMessage{}; dec.Decode(&event) == nil; {
		if string(event[1]) == `"o"` {
			add(event[2])
		}
	}
	return raw, cmp.Or(header.Width, header.Term.Cols), cmp.Or(header.Height, header.Term.Rows)
}
