package history

import (
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// stamp reads Unix seconds as milliseconds. A shorter number is no date that a shell wrote.
func stamp(text string) (int64, bool) {
	if len(text) < 9 || len(text) > 10 {
		return 0, false
	}
	seconds, err := strconv.ParseUint(text, 10, 64)
	return int64(seconds) * 1000, err == nil
}

func bashStamp(line string) (int64, bool) {
	if digits, ok := strings.CutPrefix(line, "#"); ok {
		return stamp(strings.TrimSpace(digits))
	}
	return 0, false
}

// readBash takes each line as an entry until a stamp appears. An entry then
// runs to the next stamp.
func (h *History) readBash(text string) {
	var started int64
	from, at, first, number := 0, 0, 1, 0
	for line := range strings.Lines(text) {
		number++
		if next, ok := bashStamp(line); ok {
			h.addBashBlock(first, text[from:at], started, true)
			started, from, first = next, at+len(line), number+1
		}
		at += len(line)
	}
	h.addBashBlock(first, text[from:], started, false)
}

// addBashBlock adds the lines between two stamps. Many lines, or those after
// the last stamp, are more likely from a shell that wrote no stamps, and are
// split wherever a command is complete.
func (h *History) addBashBlock(number int, block string, started int64, closed bool) {
	const longestEntry, longestGuess = 20, 500
	if lines := strings.Count(block, "\n"); started != 0 && (lines <= 1 || closed && lines <= longestEntry) {
		h.add(number, entry{command: block, started: started})
		return
	}
	for block != "" {
		length, lines := 0, 0
		for line := range strings.Lines(block) {
			if length, lines = length+len(line), lines+1; started == 0 || lines == longestGuess || !incomplete(block[:length]) {
				break
			}
		}
		h.add(number, entry{command: block[:length], started: started})
		block, number, started = block[length:], number+lines, 0
	}
}

func incomplete(script string) bool {
	// Only this dialect minds a here-document that is left open.
	_, err := syntax.NewParser(syntax.Variant(syntax.LangMirBSDKorn)).Parse(strings.NewReader(script), "")
	return syntax.IsIncomplete(err) || err != nil && strings.Contains(err.Error(), "here-document") || strings.HasSuffix(script, "\\\n")
}

// cutZshStamp reads ": START:SECONDS;COMMAND".
func cutZshStamp(line string) (entry, bool) {
	rest, ok := strings.CutPrefix(line, ": ")
	if !ok {
		return entry{}, false
	}
	times, command, found := strings.Cut(rest, ";")
	start, elapsed, _ := strings.Cut(times, ":")
	started, ok := stamp(strings.TrimSpace(start))
	seconds, err := strconv.ParseInt(elapsed, 10, 32)
	return entry{command: command, started: started, durationMS: max(seconds, 0) * 1000}, found && ok && err == nil
}

func (h *History) readZsh(text string) {
	for number := 1; text != ""; {
		length, lines := 0, 0
		for line := range strings.Lines(text) {
			if length, lines = length+len(line), lines+1; !strings.HasSuffix(line, "\\\n") {
				break
			}
		}
		command := strings.TrimSuffix(unmetafy(text[:length]), "\n")
		if lines > 1 {
			command = strings.ReplaceAll(command, "\\\n", "\n")
		}
		// zsh puts a space after a last backslash, to keep it from continuing the line.
		if strings.HasSuffix(strings.TrimRight(command, " "), `\`) {
			command = strings.TrimSuffix(command, " ")
		}
		e, ok := cutZshStamp(command)
		if !ok {
			e = entry{command: command}
		}
		h.add(number, e)
		text, number = text[length:], number+lines
	}
}

// unmetafy undoes zsh's escaping of the bytes that it uses as tokens.
func unmetafy(text string) string {
	const meta, flip = 0x83, 0x20
	if strings.IndexByte(text, meta) < 0 {
		return text
	}
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] != meta {
			plain = append(plain, text[i])
		} else if i++; i < len(text) {
			plain = append(plain, text[i]^flip)
		}
	}
	if !utf8.Valid(plain) && utf8.ValidString(text) {
		return text // another program wrote it, in UTF-8
	}
	return string(plain)
}

const fishCommand = "- cmd: "

func (h *History) readFish(text string) {
	unescape := strings.NewReplacer(`\\`, `\`, `\n`, "\n")
	var e entry
	var number, first int
	for line := range strings.Lines(text) {
		number++
		if command, ok := strings.CutPrefix(line, fishCommand); ok {
			h.add(first, e)
			e, first = entry{command: unescape.Replace(command)}, number
		} else if when, ok := strings.CutPrefix(strings.TrimSpace(line), "when: "); ok {
			e.started, _ = stamp(when)
		} else if line[0] != ' ' && line[0] != '#' && strings.TrimSpace(line) != "" {
			h.add(first, e)
			h.refuse(number, errors.New("it does not start with "+strconv.Quote(fishCommand)))
			e = entry{}
		}
	}
	h.add(first, e)
}
