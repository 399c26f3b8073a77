package connect

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const codexTable = "mcp_servers." + serverName

// codexServer is our table in Codex's config.toml.
type codexServer struct {
	Command string   `toml:"command"`
	Args    []string `toml:"args"`
}

// readCodexServer returns nil if the file has no table of ours.
func readCodexServer(text string) (*codexServer, error) {
	var config struct {
		Servers struct {
			Ours *codexServer `toml:"shellmem"`
		} `toml:"mcp_servers"`
	}
	err := toml.Unmarshal([]byte(text), &config)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return config.Servers.Ours, err
}

// statement is a table header or a key with its value, as the whole lines that it fills.
type statement struct {
	key      string // from the top of the file, dotted
	header   bool
	from, to int
}

// ourStatements finds what defines our table, in a file known to be valid.
func ourStatements(text string) []statement {
	var (
		found  []statement
		table  []string
		parser unstable.Parser
	)
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		e := parser.Expression()
		s, span := statement{header: e.Kind != unstable.KeyValue}, e.Raw
		if s.header {
			table = nil
		}
		key := slices.Clone(table)
		for parts := e.Key(); parts.Next(); {
			if key = append(key, string(parts.Node().Data)); s.header {
				table, span = key, parts.Node().Raw
			}
		}
		if s.key = strings.Join(key, "."); !strings.HasPrefix(s.key+".", codexTable+".") {
			continue
		}
		end := int(span.Offset + span.Length)
		s.from, s.to = strings.LastIndexByte(text[:span.Offset], '\n')+1, len(text)
		if i := strings.IndexByte(text[end:], '\n'); i >= 0 {
			s.to = end + i + 1
		}
		found = append(found, s)
	}
	return found
}

// setCodexServer sets the command and arguments, and keeps any other key of the table.
func setCodexServer(want codexServer) edit {
	holds := func(text string) (bool, error) {
		have, err := readCodexServer(text)
		return have != nil && have.Command == want.Command && slices.Equal(have.Args, want.Args), err
	}
	return func(text string) (string, error) {
		if done, err := holds(text); done || err != nil {
			return text, err
		}
		keys, err := toml.Marshal(want)
		if err != nil {
			return "", err
		}
		eol := lineEnd(text)
		body := strings.ReplaceAll(string(keys), "\n", eol)
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += eol
		}
		placed := false
		for _, s := range slices.Backward(ourStatements(text)) {
			switch {
			case s.header && s.key == codexTable:
				text, placed = text[:s.to]+body+text[s.to:], true
			case s.key == codexTable+".command", s.key == codexTable+".args", s.key == codexTable:
				text = text[:s.from] + text[s.to:]
			}
		}
		if !placed {
			if text != "" {
				text += eol
			}
			// Codex strips a server's environment down to what is named here.
			text += "[" + codexTable + "]" + eol + body + "env_vars = ['SHELLMEM_HOST']" + eol
		}
		if done, err := holds(text); !done || err != nil {
			return "", errInline
		}
		return text, nil
	}
}

var errInline = errors.New("mcp_servers is written inline or with dotted keys; write each server as a [mcp_servers.NAME] table")

func dropCodexServer(text string) (string, error) {
	if have, err := readCodexServer(text); have == nil || err != nil {
		return text, err
	}
	blank := lineEnd(text)
	for _, s := range slices.Backward(ourStatements(text)) {
		before := text[:s.from]
		if s.header && strings.HasSuffix(before, "\n"+blank) {
			before = strings.TrimSuffix(before, blank)
		}
		text = before + text[s.to:]
	}
	if have, err := readCodexServer(text); have != nil || err != nil {
		return "", errInline
	}
	return text, nil
}
