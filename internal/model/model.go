// Package model asks the optional language model, which is off until configured.
//
// The model sees only redacted text and has no tools. What it answers is a
// proposal: a claim is kept only if it cites a source that bears it out. Time,
// retries and calls a day are capped, and an error changes nothing.
package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"shellmem/internal/config"
	"shellmem/internal/home"
	"shellmem/internal/lock"
	"shellmem/internal/privacy"
	"shellmem/internal/textfile"
)

// The errors that callers may want to tell apart.
var (
	ErrDailyLimit = errors.New("the model has been called as often today as model.daily_calls allows")
	ErrNonsense   = errors.New("the model's answer was not usable")
	errTooLong    = errors.New("the model's window is smaller than model.window")
)

// Bounds on one question.
const (
	attempts      = 2
	longestAnswer = 1 << 20 // bytes
)

// A Client reaches the configured model.
type Client struct {
	home   *home.Home
	config config.Model
	pause  time.Duration // before the second attempt
}

// New returns the client, or nil if no model is configured.
func New(h *home.Home) *Client {
	if cfg := h.Config.Model; cfg.Endpoint != "" || len(cfg.Command) > 0 {
		return &Client{home: h, config: cfg, pause: time.Second}
	}
	return nil
}

// Room is how many tokens of sources a question may hold: half of the window.
func (c *Client) Room() int { return c.config.Window / 2 }

// A question is a prompt and the JSON Schema of its answer.
type question struct {
	prompt string
	schema json.RawMessage
}

// passing marks an error that a second attempt may not meet.
type passing struct{ error }

func (p passing) Unwrap() error { return p.error }

// ask returns the model's answer, within model.timeout_seconds in all.
func (c *Client) ask(ctx context.Context, q question) (answer string, err error) {
	if err := validate(c.config); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(c.config.TimeoutSeconds)*time.Second)
	defer cancel()
	// The sources were redacted when recorded, but the rules may have grown since.
	q.prompt = privacy.New(c.home).Text(q.prompt)
	for attempt := 1; ; attempt++ {
		if err := c.spend(); err != nil {
			return "", err
		}
		if len(c.config.Command) > 0 {
			answer, err = c.run(ctx, q)
		} else {
			answer, err = c.post(ctx, q)
		}
		if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return "", fmt.Errorf("the model gave no answer in %d s (model.timeout_seconds)", c.config.TimeoutSeconds)
		}
		if _, again := errors.AsType[passing](err); !again || attempt == attempts {
			return answer, err
		}
		select {
		case <-time.After(c.pause):
		case <-ctx.Done():
			return "", err
		}
	}
}

func usageFile(h *home.Home) string { return h.Data("model-calls") }

// callsToday reads the count that [Client.spend] keeps.
func callsToday(h *home.Home) (today string, calls int, err error) {
	today = time.Now().Format(time.DateOnly)
	data, err := os.ReadFile(usageFile(h))
	if errors.Is(err, fs.ErrNotExist) {
		return today, 0, nil
	}
	var day string
	if _, scanErr := fmt.Sscan(string(data), &day, &calls); scanErr != nil || day != today {
		calls = 0
	}
	return today, calls, err
}

// spend counts a call before it is made, so that failures count too.
func (c *Client) spend() error {
	release, err := lock.Exclusive(c.home.LockFile("model-calls"), 5*time.Second)
	if err != nil {
		return err
	}
	defer release()
	today, calls, err := callsToday(c.home)
	if err != nil {
		return err
	}
	if calls >= c.config.DailyCalls {
		return ErrDailyLimit
	}
	return textfile.Write(usageFile(c.home), fmt.Appendf(nil, "%s %d\n", today, calls+1))
}
