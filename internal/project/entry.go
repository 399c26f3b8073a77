package project

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"shellmem/internal/session"
)

// entry is what one host knows about a project.
type entry struct {
	ID     session.ProjectID
	Name   string // as it was enrolled; see [family] for the one in use
	Since  string // when, in a form that sorts
	Remote string
	Paths  []string // the latest last
	Marks  []string // see [Checkout.marks]
	Folder string   // which folder on disk the latest path is
	Added  string   // a folder registered by hand
}

// isFolder reports whether the entry is of this very folder on this disk. Then
// another host's entry was written by this machine, under a name that it had
// before: containers and laptops change theirs.
func (e entry) isFolder(path, inode string) bool {
	return inode != "" && e.Folder == inode && last(e.Paths) == path
}

// A registry file has a line for each project, of tab-separated key=value
// pairs. Every command reads it, and JSON took a millisecond for 200 projects.

func (e entry) appendTo(data []byte) []byte {
	data = fmt.Appendf(data, "id=%s", e.ID)
	escape := strings.NewReplacer("%", "%25", "\t", "%09", "\n", "%0A", "\r", "%0D")
	add := func(key string, values ...string) {
		for _, value := range values {
			if value != "" {
				data = fmt.Appendf(data, "\t%s=%s", key, escape.Replace(value))
			}
		}
	}
	add("name", e.Name)
	add("since", e.Since)
	add("remote", e.Remote)
	add("path", e.Paths...)
	add("mark", e.Marks...)
	add("folder", e.Folder)
	add("added", e.Added)
	return append(data, '\n')
}

// parseEntries returns the entries that it can read, and an error for the first that it cannot.
func parseEntries(text string) (entries []entry, failed error) {
	entries = make([]entry, 0, strings.Count(text, "\n"))
	number := 0
	for line := range strings.Lines(text) {
		var e entry
		number++
		escaped := strings.Contains(line, "%")
		for pair := range strings.SplitSeq(strings.TrimRight(line, "\r\n"), "\t") {
			key, value, _ := strings.Cut(pair, "=")
			if escaped {
				value, _ = url.PathUnescape(value)
			}
			switch key {
			case "id":
				e.ID = session.ProjectID(value)
			case "name":
				e.Name = value
			case "since":
				e.Since = value
			case "remote":
				e.Remote = value
			case "path":
				e.Paths = append(e.Paths, value)
			case "mark":
				e.Marks = append(e.Marks, value)
			case "folder":
				e.Folder = value
			case "added":
				e.Added = value
			}
		}
		// The id names files, and this line may come from another machine.
		if e.ID != "" && e.Name != "" && !strings.ContainsAny(string(e.ID), "/.") {
			entries = append(entries, e)
		} else if strings.TrimSpace(line) != "" {
			failed = cmp.Or(failed, fmt.Errorf("line %d is not a project; correct or delete it", number))
		}
	}
	return entries, failed
}

func last(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return list[len(list)-1]
}
