package instructions

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"shellmem/internal/assistant"
	"shellmem/internal/home"
)

// Missing returns those of files that client, started in dir, does not load by
// itself. Texts are compared, so a link or a copy counts as loaded.
func Missing(files []File, h *home.Home, client assistant.Client, dir string) []File {
	if len(files) == 0 {
		return nil
	}
	var loaded []string
	for _, path := range ownFiles(h, client, lineage(h, dir)) {
		text, _ := read(path)
		loaded = append(loaded, text)
		if client != assistant.Claude && client != assistant.Gemini {
			continue
		}
		for word := range strings.FieldsSeq(text) {
			if imported, ok := strings.CutPrefix(word, "@"); ok {
				if imported = h.Expand(imported); !filepath.IsAbs(imported) {
					imported = filepath.Join(filepath.Dir(path), imported)
				}
				text, _ := read(imported)
				loaded = append(loaded, text)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(f File) bool { return slices.Contains(loaded, f.Text) })
}

// ownFiles lists what a client looks for when started in the last of dirs.
func ownFiles(h *home.Home, client assistant.Client, dirs []string) []string {
	config, here := client.Dir(h), dirs[len(dirs)-1]
	switch client {
	case assistant.Claude:
		// Any file of its own, in a folder however far up, makes it skip AGENTS.md.
		users, above := filepath.Join(config, "CLAUDE.md"), between("/", here)
		own := slices.DeleteFunc(existing(above, "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"), func(path string) bool { return path == users })
		if len(own) == 0 {
			own = existing(dirs, agentsFile)
		}
		return append(own, users)
	case assistant.Codex:
		return existing(append(dirs, config), agentsFile)
	case assistant.Gemini:
		return existing(append(dirs, config), geminiNames(config, filepath.Join(here, ".gemini"))...)
	default:
		return slices.Concat(existing([]string{here}, agentsFile),
			markdownIn(filepath.Join(config, "steering")), markdownIn(filepath.Join(here, ".kiro", "steering")))
	}
}

// geminiNames reads context.fileName, a name or a list. Later folders win.
func geminiNames(configs ...string) []string {
	names := []string{"GEMINI.md"}
	for _, dir := range configs {
		text, _ := read(filepath.Join(dir, "settings.json"))
		data, _ := hujson.Standardize([]byte(text + "\n"))
		var settings struct {
			Context struct{ FileName json.RawMessage }
		}
		_ = json.Unmarshal(data, &settings) // Gemini reports its own broken settings
		var one string
		var many []string
		if json.Unmarshal(settings.Context.FileName, &one) == nil && one != "" {
			names = []string{one}
		} else if json.Unmarshal(settings.Context.FileName, &many) == nil && len(many) > 0 {
			names = many
		}
	}
	return names
}

func existing(dirs []string, names ...string) []string {
	var paths []string
	for _, dir := range dirs {
		for _, name := range names {
			path := filepath.Join(dir, name)
			if _, err := os.Stat(path); err == nil {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
