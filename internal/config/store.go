package config

import "github.com/dustin/go-humanize"

// Store bounds the recordings.
type Store struct {
	MaxOutput Size `toml:"max_output"`
}

func defaultStore() Store { return Store{MaxOutput: 2 * humanize.GByte} }

// Size is a number of bytes, written like "500MB".
type Size uint64

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Size) UnmarshalText(text []byte) error {
	n, err := humanize.ParseBytes(string(text))
	*s = Size(n)
	return err
}

// Embeddings turns on search by meaning.
type Embeddings struct {
	Endpoint  string `toml:"endpoint"`
	Model     string `toml:"model"`
	APIKeyEnv string `toml:"api_key_env"`
}
