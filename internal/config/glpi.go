package config

// GLPI names the help desk whose tickets become tasks. Tokens never stand in
// the file: they come from the environment, or from these commands.
type GLPI struct {
	URL              string   `toml:"url"`
	UserTokenCommand []string `toml:"user_token_command"`
	AppTokenCommand  []string `toml:"app_token_command"`
	TimeoutSeconds   int      `toml:"timeout_seconds"` // for one request or token command; 0 means 20
}
