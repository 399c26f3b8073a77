package glpi

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"shellmem/internal/config"
	"shellmem/internal/home"
)

var errNoToken = errors.New("there is no GLPI token\nset glpi.user_token_command in config.toml, or export " + config.GLPIUserTokenVar)

// tokens live only in memory, for the length of one sync.
type tokens struct{ user, app string }

func hasToken(h *home.Home) bool {
	return strings.TrimSpace(h.Getenv(config.GLPIUserTokenVar)) != "" || len(h.Config.GLPI.UserTokenCommand) > 0
}

func readTokens(ctx context.Context, h *home.Home) (t tokens, err error) {
	if t.user, err = readToken(ctx, h, config.GLPIUserTokenVar, "glpi.user_token_command", h.Config.GLPI.UserTokenCommand); err != nil {
		return t, err
	} else if t.user == "" {
		return t, errNoToken
	}
	t.app, err = readToken(ctx, h, config.GLPIAppTokenVar, "glpi.app_token_command", h.Config.GLPI.AppTokenCommand)
	return t, err
}

// readToken takes a command's first line, as "pass show" needs. No error
// repeats the command or what it printed: either may hold the token.
func readToken(ctx context.Context, h *home.Home, variable, key string, argv []string) (string, error) {
	if token := strings.TrimSpace(h.Getenv(variable)); token != "" || len(argv) == 0 {
		return token, nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeout(h))
	defer cancel()
	args := make([]string, len(argv))
	for i, arg := range argv {
		args[i] = h.Expand(arg)
	}
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.WaitDelay = time.Second // an agent that it started may hold the pipe
	out, err := cmd.Output()
	token, _, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	exit, ran := errors.AsType[*exec.ExitError](err)
	var why string
	switch {
	case ctx.Err() != nil:
		why = "timed out"
	case ran:
		why = "ended with " + exit.String()
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		why = "could not be started"
	case token == "":
		why = "printed nothing"
	default:
		return strings.TrimSpace(token), nil
	}
	return "", fmt.Errorf("%s %s\nrun it yourself to see why; it is a list of words, such as [\"pass\", \"show\", \"glpi\"]", key, why)
}

func timeout(h *home.Home) time.Duration {
	if seconds := h.Config.GLPI.TimeoutSeconds; seconds > 0 {
		return time.Duration(seconds) * time.Second
	}
	return 20 * time.Second
}
