package project

import (
	"net/url"
	"strings"
)

// NormalRemote spells a Git address as host/path, so that ssh and https
// clones agree. Credentials, port and ".git" are dropped.
func NormalRemote(address string) string {
	address = strings.TrimSpace(address)
	host, path := "", address
	if _, rest, ok := strings.Cut(address, "://"); ok {
		// Not url.Parse: it rejects the odd passwords that most need dropping.
		host, path, _ = strings.Cut(rest[strings.LastIndex(rest, "@")+1:], "/")
		host, _, _ = strings.Cut(host, ":")
		path, _, _ = strings.Cut(path, "?")
		if plain, err := url.PathUnescape(path); err == nil {
			path = plain
		}
	} else if before, after, ok := strings.Cut(address, ":"); ok && !strings.Contains(before, "/") {
		host, path = before[strings.LastIndex(before, "@")+1:], after
	}
	path = strings.TrimSuffix(strings.Trim(path, "/"), ".git")
	if path == "" {
		return ""
	}
	if host == "" {
		return "/" + path
	}
	return strings.ToLower(host + "/" + path)
}
