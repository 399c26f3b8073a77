package config

// Memory places the hot files. Empty paths mean the data folder.
type Memory struct {
	Dir      string `toml:"dir"`
	Global   string `toml:"global"`
	Language string `toml:"language"` // of new files; empty follows the locale
}

// Archive places the cold notes.
type Archive struct {
	Dir  string   `toml:"dir"`
	Tags []string `toml:"tags"`
}

func defaultArchive() Archive { return Archive{Tags: []string{"shellmem"}} }
