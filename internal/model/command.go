package model

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"shellmem/internal/control"
	"shellmem/internal/textfile"
	"shellmem/internal/ui"
)

// armedAssistants have no switch that takes away every tool.
const armedAssistants = "codex kiro-cli kiro q"

// geminiPolicy hides every tool from the model, built in or not.
const geminiPolicy = "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n"

func (c *Client) program() (string, error) {
	path, err := exec.LookPath(c.home.Expand(c.config.Command[0]))
	if err != nil {
		return "", fmt.Errorf("model.command: %w", err)
	}
	return filepath.Abs(path)
}

// arguments returns the configured ones, with those that take an assistant's tools away.
func (c *Client) arguments(dir string) ([]string, error) {
	args := slices.Clone(c.config.Command[1:])
	switch filepath.Base(c.config.Command[0]) {
	case "claude":
		if !slices.Contains(args, "-p") && !slices.Contains(args, "--print") {
			args = append(args, "-p")
		}
		return append(args, "--tools", "", "--strict-mcp-config", "--no-session-persistence"), nil
	case "gemini":
		policy := filepath.Join(dir, "policy.toml")
		return append(args, "--policy", policy), os.WriteFile(policy, []byte(geminiPolicy), textfile.FileMode)
	}
	return args, nil
}

// run gives the prompt to the command on its standard input, in an empty folder.
func (c *Client) run(ctx context.Context, q question) (string, error) {
	program, err := c.program()
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "shellmem-model-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	args, err := c.arguments(dir)
	if err != nil {
		return "", err
	}
	var stdout, stderr capped
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, strings.NewReader(q.prompt), &stdout, &stderr
	// Its shells and its assistant hooks must record nothing, or each summary would cause another.
	cmd.Env = append(os.Environ(), "SHELLMEM_MODE=off", control.TerminalVar+"=", "GEMINI_CLI_TRUST_WORKSPACE=true")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return "", fmt.Errorf("model.command: %w: %s", err, ui.Line(stderr.text.String(), 200))
	}
	return stdout.text.String(), nil
}

// capped is a buffer that stops a program which prints without end.
type capped struct{ text bytes.Buffer }

func (c *capped) Write(p []byte) (int, error) {
	if c.text.Len()+len(p) > longestAnswer {
		return 0, errors.New("too much output")
	}
	return c.text.Write(p)
}
