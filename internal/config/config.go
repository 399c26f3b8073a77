// Package config reads config.toml. The file is optional; a key that it does
// not know is an error, because a misspelt privacy rule must not pass unseen.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"shellmem/internal/textfile"
)

// Config is the whole file.
type Config struct {
	Record     Record     `toml:"record"`
	Redact     Redact     `toml:"redact"`
	Prompt     Prompt     `toml:"prompt"`
	Save       Save       `toml:"save"`
	Memory     Memory     `toml:"memory"`
	Archive    Archive    `toml:"archive"`
	Store      Store      `toml:"store"`
	Model      Model      `toml:"model"`
	Embeddings Embeddings `toml:"embeddings"`
	GLPI       GLPI       `toml:"glpi"`
}

// Save says when an open terminal is saved.
type Save struct {
	IdleSeconds uint32 `toml:"idle_seconds"`
}

// Variables names the environment variables that hold the credentials of the
// services that are configured.
func (c *Config) Variables() []string {
	names := []string{c.Model.APIKeyEnv, c.Embeddings.APIKeyEnv}
	if c.GLPI.URL != "" {
		names = append(names, GLPIUserTokenVar, GLPIAppTokenVar)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// The variables from which GLPI's tokens are read.
const (
	GLPIUserTokenVar = "GLPI_USER_TOKEN"
	GLPIAppTokenVar  = "GLPI_APP_TOKEN"
)

// Default is the configuration of someone who has no file.
func Default() Config {
	return Config{
		Prompt:  Prompt{Greeting: true, Hints: true},
		Save:    Save{IdleSeconds: 300},
		Archive: defaultArchive(),
		Store:   defaultStore(),
		Model:   defaultModel(),
	}
}

// Load reads the file at path over the defaults.
func Load(path string) (Config, error) {
	cfg := Default()
	data, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return cfg, nil
	} else if err != nil {
		return cfg, err
	}
	err = toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&cfg)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return cfg, fmt.Errorf("%s:%d: unknown key %q: correct or remove that line", path, line, strings.Join(unknown.Errors[0].Key(), "."))
	} else if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return cfg, fmt.Errorf("%s:%d: %w", path, line, err)
	} else if err != nil {
		return cfg, fmt.Errorf("%s: %w", path, err)
	}
	return cfg, nil
}
