package cmdline

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

var parsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.KeepComments(true)) }}

// maxBrackets bounds the parser's recursion, which costs a kilobyte a level.
const maxBrackets = 1000

// Parse returns the simple commands and the comments of text.
func Parse(text string) Line {
	if strings.Count(text, "(")+strings.Count(text, "{") > maxBrackets {
		return split(text)
	}
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	for _, dialect := range [...]syntax.LangVariant{syntax.LangBash, syntax.LangZsh} {
		syntax.Variant(dialect)(parser)
		if line, ok := parse(parser, text); ok {
			return line
		}
	}
	return split(text)
}

func parse(parser *syntax.Parser, text string) (line Line, ok bool) {
	// The zsh grammar is young, and a recorder must outlive any line.
	defer func() {
		if recover() != nil {
			ok = false
		}
	}()
	file, err := parser.Parse(strings.NewReader(text), "")
	if err != nil {
		return line, false
	}
	r := reader{text: text}
	r.nested(file, place{})
	slices.SortStableFunc(r.line.Commands, func(a, b Command) int { return cmp.Compare(a.Start, b.Start) })
	if strings.Contains(text, "#") {
		r.comments(file)
	}
	return r.line, true
}

type reader struct {
	text      string
	line      Line
	pipelines int
}

// place is what a statement inherits from the constructs around it.
type place struct {
	pipeline                                         int
	pipedIn, pipedOut, captured, background, defined bool
	redirects                                        []Redirect
	wrappers                                         []Wrapper
}

// nested reads the outermost statements and substitutions below node.
func (r *reader) nested(node syntax.Node, at place) {
	syntax.Walk(node, func(n syntax.Node) bool {
		var captured []*syntax.Stmt
		switch n := n.(type) {
		case *syntax.Stmt:
			r.statement(n, at)
			return false
		case *syntax.CmdSubst:
			captured = n.Stmts
		case *syntax.ProcSubst:
			captured = n.Stmts
		default:
			return true
		}
		for _, s := range captured {
			r.statement(s, place{captured: true, defined: at.defined})
		}
		return false
	})
}

func (r *reader) statement(s *syntax.Stmt, at place) {
	at.background = at.background || s.Background
	var own []Redirect
	for _, redirect := range s.Redirs {
		own = append(own, r.redirect(redirect))
		r.nested(redirect, at)
	}
	at.redirects = append(own, at.redirects...)

	switch cmd := s.Cmd.(type) {
	case nil:
		r.add(Command{}, nil, s, at)
	case *syntax.CallExpr:
		var c Command
		for _, a := range cmd.Assigns {
			c.Assigns = append(c.Assigns, r.assign(a))
		}
		words := make([]Word, len(cmd.Args))
		for i, arg := range cmd.Args {
			words[i] = r.word(arg)
		}
		r.add(c, words, s, at)
		r.nested(cmd, at)
	case *syntax.DeclClause:
		words := []Word{r.typed(cmd.Variant)}
		for _, a := range cmd.Args {
			words = append(words, r.declared(a))
		}
		r.add(Command{}, words, s, at)
		r.nested(cmd, at)
	case *syntax.BinaryCmd:
		left, right := at, at
		if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
			left.pipeline = r.pipelineOf(at)
			right.pipeline = left.pipeline
			left.pipedOut, right.pipedIn = true, true
		}
		r.statement(cmd.X, left)
		r.statement(cmd.Y, right)
	case *syntax.TimeClause:
		at.wrappers = append(slices.Clip(at.wrappers), Wrapper{Name: "time"})
		r.nested(cmd, at)
	case *syntax.FuncDecl:
		at.defined = true
		r.nested(cmd, at)
	default:
		r.nested(cmd, at)
	}
}

func (r *reader) pipelineOf(at place) int {
	if at.pipeline != 0 {
		return at.pipeline
	}
	r.pipelines++
	return r.pipelines
}

func (r *reader) add(c Command, words []Word, s *syntax.Stmt, at place) {
	c.Start, c.End = r.span(s)
	if s.Cmd != nil {
		_, c.End = r.span(s.Cmd)
		for _, redirect := range s.Redirs {
			_, end := r.span(redirect.Word)
			c.End = max(c.End, end)
		}
	}
	c.Pipeline, c.PipedIn, c.PipedOut = r.pipelineOf(at), at.pipedIn, at.pipedOut
	c.Captured, c.Background, c.Defined = at.captured, at.background, at.defined
	c.Redirects, c.Wrappers = at.redirects, slices.Clip(at.wrappers)
	c.unwrap(words, r.text)
	r.line.Commands = append(r.line.Commands, c)
}

func (r *reader) comments(file *syntax.File) {
	syntax.Walk(file, func(n syntax.Node) bool {
		if c, ok := n.(*syntax.Comment); ok {
			start, end := r.span(c)
			r.line.Comments = append(r.line.Comments, Comment{Text: strings.TrimSpace(c.Text), Start: start, End: end})
		}
		return true
	})
	slices.SortFunc(r.line.Comments, func(a, b Comment) int { return cmp.Compare(a.Start, b.Start) })
}

func (r *reader) redirect(n *syntax.Redirect) Redirect {
	redirect := Redirect{Op: n.Op.String()}
	if n.N != nil {
		redirect.Fd = n.N.Value
	}
	if n.Hdoc == nil {
		redirect.Target = r.word(n.Word)
		return redirect
	}
	body := r.word(n.Hdoc)
	// The parser counts the closing delimiter as part of the body.
	body.End = body.Start + strings.LastIndexByte(r.text[body.Start:body.End], '\n') + 1
	body.Text = r.text[body.Start:body.End]
	redirect.Target = body
	return redirect
}

func (r *reader) assign(a *syntax.Assign) Assign {
	var assign Assign
	if a.Name != nil {
		assign.Name = a.Name.Value
	}
	switch {
	case a.Value != nil:
		assign.Value = r.word(a.Value)
	case a.Array != nil:
		assign.Value = r.typed(a.Array)
	default:
		_, end := r.span(a)
		assign.Value = Word{Start: end, End: end}
	}
	return assign
}

// declared turns an argument of export and its kind back into a word.
func (r *reader) declared(a *syntax.Assign) Word {
	word, assign := r.typed(a), r.assign(a)
	if word.Expands = assign.Value.Expands; !a.Naked {
		word.Text = assign.Name + "=" + assign.Value.Text
	}
	return word
}

func (r *reader) span(n syntax.Node) (start, end int) {
	end = min(int(n.End().Offset()), len(r.text))
	return min(int(n.Pos().Offset()), end), end
}

func (r *reader) typed(n syntax.Node) Word {
	start, end := r.span(n)
	return Word{Text: r.text[start:end], Start: start, End: end}
}

func (r *reader) word(n *syntax.Word) Word {
	word := r.typed(n)
	if !strings.ContainsAny(word.Text, "'\"\\$`(") {
		return word
	}
	var b strings.Builder
	word.Expands = r.unquote(&b, n.Parts, false)
	word.Text = b.String()
	return word
}

func (r *reader) unquote(b *strings.Builder, parts []syntax.WordPart, quoted bool) (expands bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			unescape(b, part.Value, quoted)
		case *syntax.SglQuoted:
			text := part.Value
			if part.Dollar {
				if decoded, err := strconv.Unquote(`"` + text + `"`); err == nil {
					text = decoded
				}
			}
			b.WriteString(text)
		case *syntax.DblQuoted:
			expands = r.unquote(b, part.Parts, true) || expands
		default:
			b.WriteString(r.typed(part).Text)
			expands = true
		}
	}
	return expands
}

func unescape(b *strings.Builder, s string, quoted bool) {
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && (!quoted || strings.IndexByte("\"\\$`\n", s[i+1]) >= 0) {
			if i++; s[i] == '\n' {
				continue
			}
		}
		b.WriteByte(s[i])
	}
}
