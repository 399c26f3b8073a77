package privacy

import (
	"slices"
	"strings"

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
		// ssh's preamble.
		if strings.Trim(line, "@ \n") == "" || strings.HasPrefix(line, "Warning: Permanently added") {
			continue
		}
		const longest = 1024
		configured := judgement{Filter: f}
		if len(line) <= longest && isRefusal(line) && configured.script(r.Command, r.Cwd, 0) == Keep && configured.script(r.Expanded, r.Cwd, 0) == Keep {
			return line
		}
		break
	}
	return ""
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
