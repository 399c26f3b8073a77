package cmdline

import "strings"

// split reads a line that does not parse: a typo, a line cut short, or zsh
// syntax that the parser lacks. It knows only quotes, operators and comments.
func split(text string) Line {
	line := Line{Loose: true}
	c := Command{Pipeline: 1}
	var words []Word
	end := func(piped bool) {
		next := Command{Pipeline: c.Pipeline + 1}
		if piped {
			c.PipedOut, next = true, Command{Pipeline: c.Pipeline, PipedIn: true}
		}
		for len(words) > 0 && Among(words[0].Text, "if then elif else fi while until do done esac ! { }") {
			words = words[1:]
		}
		if len(words) > 0 {
			c.Start, c.End = words[0].Start, max(c.End, words[len(words)-1].End)
			c.unwrap(c.takeAssigns(words, text), text)
			line.Commands = append(line.Commands, c)
		}
		c, words = next, nil
	}
	for i := 0; i < len(text); {
		switch rest := text[i:]; {
		case rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\r':
			i++
		case strings.HasPrefix(rest, "\\\n"):
			i += 2
		case rest[0] == '#':
			comment, _, _ := strings.Cut(rest, "\n")
			line.Comments = append(line.Comments, Comment{Text: strings.TrimSpace(comment[1:]), Start: i, End: i + len(comment)})
			i += len(comment)
		case rest[0] == '<' || rest[0] == '>' || strings.HasPrefix(rest, "&>"):
			target := strings.TrimLeft(rest, "<>&")
			redirect := Redirect{Op: rest[:len(rest)-len(target)]}
			if n := len(words) - 1; n >= 0 && words[n].End == i && Among(words[n].Text, "0 1 2") {
				redirect.Fd, words = words[n].Text, words[:n]
			}
			redirect.Target = looseWord(text, len(text)-len(strings.TrimLeft(target, " \t")))
			c.Redirects = append(c.Redirects, redirect)
			i, c.End = redirect.Target.End, redirect.Target.End
		case strings.HasPrefix(rest, "||"):
			end(false)
			i += 2
		case strings.IndexByte(operators, rest[0]) >= 0:
			end(rest[0] == '|')
			i++
		default:
			words = append(words, looseWord(text, i))
			i = words[len(words)-1].End
		}
	}
	end(false)
	return line
}

const operators = "\n;&|()`"

// looseWord reads the word at start. A quote that is never closed is a letter,
// as in a sentence typed by mistake.
func looseWord(text string, start int) Word {
	var b strings.Builder
	word := Word{Start: start}
	i := start
	for ; i < len(text) && strings.IndexByte(operators+" \t\r<>", text[i]) < 0; i++ {
		switch c := text[i]; c {
		case '\\':
			if i+1 < len(text) {
				i++
			}
			b.WriteByte(text[i])
		case '\'', '"':
			quoted, _, closed := strings.Cut(text[i+1:], text[i:i+1])
			if !closed {
				b.WriteByte(c)
				continue
			}
			b.WriteString(quoted)
			word.Expands = word.Expands || c == '"' && strings.ContainsAny(quoted, "$`")
			i += len(quoted) + 1
		default:
			word.Expands = word.Expands || c == '$'
			b.WriteByte(c)
		}
	}
	word.Text, word.End = b.String(), i
	return word
}
