package config

// Model turns on the optional model: an OpenAI-compatible endpoint, or a command.
type Model struct {
	Endpoint       string   `toml:"endpoint"`
	Name           string   `toml:"name"`
	APIKeyEnv      string   `toml:"api_key_env"`
	Command        []string `toml:"command"`
	Window         int      `toml:"window"` // tokens
	TimeoutSeconds int      `toml:"timeout_seconds"`
	DailyCalls     int      `toml:"daily_calls"`
}

func defaultModel() Model { return Model{Window: 4096, TimeoutSeconds: 120, DailyCalls: 50} }
