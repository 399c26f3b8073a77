package glpi

import (
	"cmp"
	"encoding/json"
	"html"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"shellmem/internal/ui"
)

type ticket struct {
	title    string // plain text on one line
	priority int    // GLPI's: 1 is very low, 6 major
	standing standing
}

// newTicket gives the ticket the standing ifOpen, unless it is solved or closed.
func newTicket(title, priority, status cell, ifOpen standing) ticket {
	t := ticket{plain(string(title)), priority.number(), ifOpen}
	if n := status.number(); n == 5 || n == 6 {
		t.standing = solved
	}
	return t
}

// cell is a value as GLPI sends it: a string, a number, null, or a list, of
// which the first counts.
type cell string

func (c *cell) UnmarshalJSON(data []byte) error {
	var list []cell
	switch data[0] {
	case '"':
		return json.Unmarshal(data, (*string)(c))
	case '[':
		if err := json.Unmarshal(data, &list); err != nil || len(list) == 0 {
			return err
		}
		*c = list[0]
	case 'n', '{':
	default:
		*c = cell(data)
	}
	return nil
}

func (c cell) number() int {
	n, _ := strconv.Atoi(string(c))
	return n
}

var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)</?(p|div|br|span|a|b|i|u|em|strong|code|font)(\s[^<>]*)?/?>`)
})

// plain undoes the encoding that GLPI 9 and 10 give all text. A title is text,
// so "<timeout>" stays; only one that closes a formatting tag is taken for HTML.
func plain(title string) string {
	if !strings.Contains(title, "<") {
		title = html.UnescapeString(title)
	}
	if tags := strings.Join(markup().FindAllString(title, -1), ""); strings.Contains(tags, "</") {
		title = html.UnescapeString(markup().ReplaceAllString(title, " "))
	}
	return cmp.Or(ui.Line(title, 255), "(no title)")
}
