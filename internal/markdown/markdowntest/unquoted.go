// Package markdowntest lets tests read Markdown as a real parser does.
package markdowntest

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
)

// Unquoted returns the text that stands outside code spans and code blocks.
func Unquoted(markdown string) string {
	var out strings.Builder
	source := []byte(markdown)
	_ = ast.Walk(parser.New().Parse(source), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		switch n := n.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			if entering {
				out.Write(n.Value.Bytes(source))
			}
		default:
			out.WriteString("\n")
		}
		return ast.WalkContinue, nil // so Walk cannot fail
	})
	return out.String()
}
