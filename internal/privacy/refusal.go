package privacy

import (
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/internal/session"
)

// refusal returns the one line worth keeping of output that a built-in rule
// drops: the error of a client that failed before it showed anything else, and
// so never reached a prompt or a secret.
func (f *Filter) refusal(r *session.Record) string {
	if !r.Failed() {
		return ""
	}
	for line := range strings.Lines(r.Output) {
		// ssh's preamble, and a prompt that echoed nothing.
		if strings.Trim(line, "@ \n") == "" || strings.TrimSpace(line) == "Password:" || strings.HasPrefix(line, "Warning: Permanently added") {
			continue
		}
		const longest = 1024
		configured := judgement{Filter: f}
		if len(line) <= longest && (isRefusal(line) || isOwnError(r, line)) && configured.script(r.Command, r.Cwd, 0) == Keep && configured.script(r.Expanded, r.Cwd, 0) == Keep {
			return line
		}
		break
	}
	return ""
}

// isOwnError reports whether a client that we have no phrases for failed with an
// error of its own. It never holds for a command that may have shown a secret.
func isOwnError(r *session.Record, line string) bool {
	commands := cmdline.Parse(r.Effective()).Commands
	if len(commands) != 1 {
		return false // any of them may have spoken
	}
	c := &commands[0]
	first, rest, _ := strings.Cut(line, " ")
	labelled := rest != "" && (first == c.Name+":" || strings.HasSuffix(first, "Error:") || cmdline.Among(strings.ToLower(strings.Trim(first, "[]:!")), "error fatal failed"))
	if printsSecrets(c) {
		// What openssl is told to write to a file does not reach the screen.
		file, _ := c.Flag("-out")
		return labelled && c.Name == "openssl" && file != "" && file != "-" && !strings.ContainsAny(file, "$`") && !strings.Contains(file, "dev/") && !strings.Contains(file, "proc/")
	}
	// A client that said one thing never had its prompt. Those that have none echo what is typed at once.
	_, after, _ := strings.Cut(r.Output, line)
	return isInteractive(c) && strings.TrimSpace(after) == "" && !cmdline.Among(c.Name, "nc ncat netcat telnet cu minicom picocom fg") && !strings.HasPrefix(c.Name, "%") &&
		(labelled || strings.HasPrefix(rest, "is not found") || strings.HasPrefix(rest, "is not installed"))
}

func isRefusal(line string) bool {
	starts := []string{
		"ssh: ", "kex_exchange_identification: ", "Host key verification failed", "Unable to negotiate with ", "Received disconnect from ",
		"@ WARNING: ", "@    WARNING: ", "@         WARNING: ", "psql: ", "ERROR 1045 ", "ERROR 200", "Could not connect to Redis", "MongoNetworkError",
		"MongoServerSelectionError", "Error from server", "error: You must be logged in", "error: unable to upgrade connection",
		"Unable to connect to the server", "The connection to the server", "Error response from daemon", "Cannot connect to the Docker daemon",
		"An error occurred (", "Unable to locate credentials", "Error when retrieving token", "Error making API request", "Error reading ",
		"ERROR: (gcloud.", "aws-vault: error",
	}
	return strings.Contains(line, ": Permission denied (") || slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(line, start) })
}
