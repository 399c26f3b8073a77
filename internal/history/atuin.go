package history

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"shellmem/internal/home"
	"shellmem/internal/ui"
)

const databaseMagic = "SQLite format 3\x00"

// AtuinFormat is the --format of a listing that can be imported from a file.
const AtuinFormat = `{uuid}\t{time}\t{exit}\t{duration}\t{directory}\t{command}`

func isDatabase(path string) bool {
	// Looking into a pipe would swallow what it holds.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	magic := make([]byte, len(databaseMagic))
	_, err = f.Read(magic)
	return err == nil && string(magic) == databaseMagic
}

// askAtuin has a program read Atuin's database. Atuin itself knows where that
// is. For a file that is named, sqlite3 comes first: Atuin would migrate it.
func askAtuin(h *home.Home, path string) (*History, error) {
	installed := func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	}
	history := &History{Source: Atuin, From: cmp.Or(path, "atuin"), modified: time.Now()}
	if installed("atuin") && (path == "" || !installed("sqlite3")) {
		list := exec.Command("atuin", "history", "list", "--print0", "--timezone", "+0", "--format", `{session}\t{host}\t`+AtuinFormat)
		if list.Env = append(os.Environ(), "ATUIN_SESSION="+cmp.Or(h.Getenv("ATUIN_SESSION"), "shellmem")); path != "" {
			list.Env = append(list.Env, "ATUIN_DB_PATH="+path)
		}
		text, err := output(list)
		history.readAtuin(text, true)
		return history, err
	}
	path, err := filepath.Abs(cmp.Or(path, filepath.Join(dataHome(h), "atuin", "history.db")))
	if history.From = path; err != nil || !installed("sqlite3") || !isDatabase(path) {
		return nil, fmt.Errorf("reading Atuin's history needs the atuin program, or sqlite3 and %s\n"+
			"or import a listing made with: atuin history list --print0 --timezone +0 --format '%s'", h.Abbreviate(path), AtuinFormat)
	}
	text, err := output(exec.Command("sqlite3", "-init", os.DevNull, "-readonly", path,
		`SELECT json_object('id', id, 'timestamp', timestamp, 'duration', duration, 'exit', exit, 'command', command, 'cwd', cwd,
		'session', session, 'hostname', hostname) FROM history WHERE deleted_at IS NULL ORDER BY timestamp`))
	history.readRows(text)
	return history, err
}

func output(cmd *exec.Cmd) (string, error) {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("%s: %w: %s", cmd.Args[0], err, ui.Line(stderr.String(), 300))
	}
	return stdout.String(), nil
}

func (h *History) readRows(text string) {
	number := 0
	for line := range strings.Lines(text) {
		var row struct {
			ID, Command, Cwd, Session, Hostname string
			Timestamp, Duration                 time.Duration
			Exit                                int
		}
		number++
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			h.refuse(number, err)
			continue
		}
		h.add(number, entry{
			command: row.Command, started: row.Timestamp.Milliseconds(), durationMS: max(row.Duration.Milliseconds(), 0),
			details: &details{id: row.ID, session: row.Session, cwd: row.Cwd, host: row.Hostname, exit: knownExit(row.Exit)},
		})
	}
}

func knownExit(code int) *int {
	if code < 0 {
		return nil
	}
	return &code
}

// readAtuin reads a listing in AtuinFormat, which withSession starts with two more fields.
func (h *History) readAtuin(text string, withSession bool) {
	separator := "\x00"
	if !strings.Contains(text, separator) {
		separator = "\n" // made without --print0
	}
	number := 0
	for row := range strings.SplitSeq(text, separator) {
		number++
		e, err := parseAtuin(strings.TrimLeft(row, "\n"), withSession)
		switch last := len(h.entries) - 1; {
		case err == nil:
			h.add(number, e)
		case strings.TrimSpace(row) == "":
		case separator == "\n" && last >= 0 && len(h.entries[last].command) < maxEntry/256:
			h.entries[last].command += "\n" + row
		default:
			h.refuse(number, err)
		}
	}
	slices.SortStableFunc(h.entries, func(a, b entry) int { return cmp.Compare(a.started, b.started) })
}

func parseAtuin(row string, withSession bool) (entry, error) {
	d := &details{}
	if withSession {
		d.session, row, _ = strings.Cut(row, "\t")
		d.host, row, _ = strings.Cut(row, "\t")
	}
	fields := strings.SplitN(row, "\t", 6)
	if len(fields) < 6 {
		return entry{}, errors.New("the fields are not " + AtuinFormat)
	}
	started, err := time.Parse(time.DateTime, fields[1])
	if err != nil {
		return entry{}, fmt.Errorf("the time %q is not like 2026-03-31 17:40:03", ui.Line(fields[1], 30))
	}
	if code, err := strconv.Atoi(fields[2]); err == nil {
		d.exit = knownExit(code)
	}
	d.id, d.cwd = fields[0], fields[4]
	duration, _ := time.ParseDuration(fields[3]) // zero if unknown
	if days, err := strconv.Atoi(strings.TrimSuffix(fields[3], "d")); err == nil {
		duration = time.Duration(days) * 24 * time.Hour
	}
	return entry{command: fields[5], started: started.UnixMilli(), durationMS: max(duration.Milliseconds(), 0), details: d}, nil
}
