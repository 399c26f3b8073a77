package summarize

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/internal/session"
	"shellmem/internal/ui"
)

// showed says in a few words what a step's output showed.
func (s *step) showed() string {
	c := s.main
	if c.inner != nil {
		c = c.inner
	}
	var text string
	if c.tool.read != nil && s.Output != "" {
		text = c.tool.read(c, s.Output)
	}
	switch {
	case text != "":
	case s.outcome == saidNo && strings.TrimSpace(s.Output) == "":
		text = "nothing found"
		if cmdline.Among(c.Name, "test [ [[") {
			text = "no"
		}
	case c.effect == look && strings.Contains(c.verb, "log") && c.family != "git":
		text = readLog(c, s.Output)
	case c.effect == check && s.outcome == passed && c.verb != "plan":
		text = "passed"
	case c.effect == look:
		text = readAny(s.Output)
	case c.effect == run || c.effect == change && c.tool.reach != "":
		// A program that we cannot read tends to end with its verdict.
		if lines := edges(s.Output, 0, 2); len(lines) > 0 && len(alphanumerics(lines[len(lines)-1])) > 0 {
			text = lines[len(lines)-1]
		}
	}
	return short(text, detailWidth)
}

// readAny describes output by its shape: a brief answer, JSON, a table or many lines.
func readAny(output string) string {
	const briefLines = 3
	output = strings.TrimSpace(output)
	count := strings.Count(output, "\n") + 1
	if output == "" {
		return ""
	}
	if table := readTable(output); table != "" {
		return table
	}
	if brief := strings.Join(strings.Fields(session.Prefix(output, 1024)), " "); len(output) < 1024 && len(brief) <= detailWidth/2 && (output[0] == '{' || output[0] == '[') {
		return brief
	}
	if count <= briefLines && len(output) <= detailWidth || count == 1 {
		return strings.ReplaceAll(output, "\n", ", ")
	}
	if output[0] == '{' || output[0] == '[' {
		if states := readStates(output); states != "" {
			return states
		}
	}
	return ui.Count(count, "line")
}

// readTable counts the rows of a table with a heading in capitals, by status if it has one.
func readTable(output string) string {
	lines := edges(output, 2000, 0)
	heading := strings.Fields(lines[0])
	if len(heading) < 2 || len(lines) < 2 || strings.ToUpper(lines[0]) != lines[0] || !isLetter(heading[0][0]) {
		return ""
	}
	rows := lines[1:]
	column := max(strings.Index(lines[0], " STATUS"), strings.Index(lines[0], " STATE"))
	if column < 0 {
		if len(rows) == 1 {
			return rows[0]
		}
		return ui.Count(len(rows), "row")
	}
	var states []string
	for _, row := range rows {
		fields := strings.Fields(row)
		// Columns line up on a terminal; elsewhere only their order is sure.
		if i := slices.IndexFunc(heading, func(h string) bool { return h == "STATUS" || h == "STATE" }); column < len(row) && row[column] == ' ' && i > 2 {
			fields = strings.Fields(row[column:])
		} else if i >= 0 {
			fields = fields[min(i, len(fields)):]
		}
		if len(fields) > 0 {
			states = append(states, fields[0])
		}
	}
	well := func(state string) bool {
		return cmdline.Among(strings.ToLower(state), "running ready active bound deployed")
	}
	i := slices.IndexFunc(states, well)
	if i < 0 {
		return tally(states)
	}
	good := strings.ToLower(states[i])
	others := slices.DeleteFunc(slices.Clone(states), well)
	return joined(", ", fmt.Sprintf("%d of %d %s", len(states)-len(others), len(states), good), tally(others))
}

// readStates counts the values of the fields that cloud APIs keep a status in.
func readStates(output string) string {
	var states []string
	inState := false // EC2 has "State": {"Code": 16, "Name": "running"}
	for _, line := range edges(output, 2000, 0) {
		inState = strings.Contains(line, `"State": {`) || inState && !strings.Contains(line, "}")
		key, value, ok := strings.Cut(line, `": "`)
		if key = strings.ToLower(key); ok && (inState || strings.HasSuffix(key, "status") || strings.HasSuffix(key, "state")) {
			states = append(states, strings.TrimRight(value, `", `))
		}
	}
	if len(states) == 1 {
		return states[0]
	}
	return tally(states)
}

// readLog gives the error that a log shows, if any.
func readLog(_ *call, output string) string {
	lines := edges(output, 0, 300)
	var worst complaint
	for _, line := range lines {
		if !suspect(line) {
			continue
		}
		if c := judge(line); c.score >= max(worst.score, 2) {
			worst = c
		}
	}
	switch {
	case worst.line != "":
		// Drop the date, host and process that syslog puts first.
		_, message, _ := strings.Cut(worst.line, "]: ")
		return cmp.Or(message, worst.line)
	case len(lines) <= 1:
		return readAny(output)
	}
	return "no errors in the last " + ui.Count(len(lines), "line")
}

func readFile(c *call, output string) string {
	if strings.Contains(c.operand(0), "log") && !c.PipedOut {
		return readLog(c, output)
	}
	return ""
}

func readSearch(c *call, output string) string {
	lines := edges(output, 1, 0)
	switch n := strings.Count(strings.TrimSpace(output), "\n") + 1; {
	case c.Name == "diff":
		return "they differ"
	case n > 1 && len(lines) > 0:
		return ui.Count(n, "line") + ", first: " + lines[0]
	}
	return ""
}

// tally writes "2 configured, 1 unchanged", in order of appearance.
func tally(words []string) string {
	counts := map[string]int{}
	var order []string
	for _, word := range words {
		if counts[word]++; counts[word] == 1 {
			order = append(order, word)
		}
	}
	for i, word := range order {
		order[i] = fmt.Sprintf("%d %s", counts[word], word)
	}
	return strings.Join(order, ", ")
}
