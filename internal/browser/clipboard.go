package browser

import (
	"os/exec"
	"strings"

	tea "charm.land/bubbletea/v2"
)

// copyText asks the terminal to copy text, which works over ssh too. Terminals
// may ignore that without a word, so every clipboard program at hand gets it as well.
func copyText(getenv func(string) string, text string) tea.Cmd {
	return tea.Batch(tea.SetClipboard(text), func() tea.Msg {
		notice := "Sent to the terminal's clipboard, if it allows that."
		for _, program := range []struct{ needs, line string }{
			{"TMUX", "tmux load-buffer -w -"},
			{"HOME", "pbcopy"},
			{"WAYLAND_DISPLAY", "wl-copy"},
			{"DISPLAY", "xclip -selection clipboard"},
			{"DISPLAY", "xsel --clipboard --input"},
			{"WSL_DISTRO_NAME", "clip.exe"},
		} {
			argv := strings.Fields(program.line)
			cmd := exec.Command(argv[0], argv[1:]...)
			cmd.Stdin = strings.NewReader(text)
			if getenv(program.needs) != "" && cmd.Run() == nil {
				notice = "Copied."
			}
		}
		return noticed{text: notice}
	})
}
