package config

import (
	"fmt"
	"strings"
)

// Memory places the hot files. Empty paths mean the data folder.
type Memory struct {
	Dir      string   `toml:"dir"`
	Global   string   `toml:"global"`
	Language Language `toml:"language"` // of new files; empty follows the locale
}

// Language is "en", "pt" or "es".
type Language struct{ Code string }

// UnmarshalText also takes a locale, such as "pt_BR".
func (l *Language) UnmarshalText(text []byte) error {
	code, _, _ := strings.Cut(strings.NewReplacer("-", "_", ".", "_").Replace(strings.ToLower(string(text))), "_")
	if code != "" && code != "en" && code != "pt" && code != "es" {
		return fmt.Errorf(`memory.language must be "en", "pt" or "es", not %q`, text)
	}
	l.Code = code
	return nil
}

// Archive places the cold notes.
type Archive struct {
	Dir  string   `toml:"dir"`
	Tags []string `toml:"tags"`
}

func defaultArchive() Archive { return Archive{Tags: []string{"shellmem"}} }
