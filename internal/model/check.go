package model

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"

	"shellmem/internal/cmdline"
	"shellmem/internal/config"
	"shellmem/internal/health"
	"shellmem/internal/home"
)

// smallestWindow holds the instructions, a few commands and an answer.
const smallestWindow = 1024

func validate(cfg config.Model) error {
	endpoint, err := url.Parse(cfg.Endpoint)
	switch {
	case cfg.Endpoint != "" && len(cfg.Command) > 0:
		return errors.New("set model.endpoint or model.command, not both")
	case cfg.Endpoint != "" && (err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https"):
		return errors.New("model.endpoint must be a URL such as http://localhost:11434/v1")
	case len(cfg.Command) > 0 && cmdline.Among(filepath.Base(cfg.Command[0]), armedAssistants):
		return fmt.Errorf("model.command cannot be %s, whose tools cannot all be turned off; use claude, gemini or model.endpoint", filepath.Base(cfg.Command[0]))
	case cfg.Window < smallestWindow:
		return fmt.Errorf("model.window must be at least %d tokens", smallestWindow)
	case cfg.TimeoutSeconds < 1:
		return errors.New("model.timeout_seconds must be at least 1")
	}
	return nil
}

// Check reports on the configuration for doctor. It does not call the model.
func Check(h *home.Home) []health.Finding {
	c := New(h)
	if c == nil {
		return nil
	}
	finding := health.Finding{Check: "model"}
	err := validate(c.config)
	if err == nil && len(c.config.Command) > 0 {
		_, err = c.program()
	} else if err == nil {
		_, err = c.apiKey()
	}
	_, calls, usageErr := callsToday(h)
	if err = errors.Join(err, usageErr); err != nil {
		finding.Detail, finding.Fix = err.Error(), "correct [model] in "+h.Abbreviate(h.ConfigFile())
	} else {
		finding.Detail = fmt.Sprintf("%d of %d calls made today", calls, c.config.DailyCalls)
	}
	return []health.Finding{finding}
}
