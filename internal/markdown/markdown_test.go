package markdown

import (
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"pgregory.net/rapid"

	"shellmem/internal/ui"
)

func TestOrdinaryTextIsUntouched(t *testing.T) {
	for _, s := range []string{
		"Fix SNS/SES integration [GLPI#456]", "ip_forward() in ~/work/api and ~/.ssh", "2 * 3 < 7 && a > b",
		`C:\Users\ana`, "costs $5, 100% sure", "PR #123, merged", "--force is needed", "dns: ops@10.0.0.50", "https://a.test/x?a=1&b=2",
	} {
		if got := Text(s); got != s {
			t.Errorf("Text(%q) = %q", s, got)
		}
	}
}

func TestObsidianMarkupIsEscaped(t *testing.T) {
	for in, want := range map[string]string{
		"see #prod and #1a": `see \#prod and \#1a`, "![[Note]]": `!\[\[Note]]`, "%%hidden%%": `\%\%hidden\%\%`,
		"==hot==": `\=\=hot\=\=`, "$a and $b": `\$a and $b`, "end ^id": `end \^id`, "[x] done": `\[x] done`, "[!note] hi": `\[!note] hi`,
	} {
		if got := Text(in); got != want {
			t.Errorf("Text(%q) = %q, want %q", in, got, want)
		}
	}
}

func kinds(source string) []string {
	var found []string
	doc := parser.New(parser.WithExtensions(extension.NewGFMParser())).Parse([]byte(source))
	_ = ast.Walk(doc, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if k := n.Kind(); entering && k != ast.KindText && k != ast.KindCodeSpan && k != ast.KindDocument {
			found = append(found, k.String())
		}
		return ast.WalkContinue, nil
	})
	return found
}

func staysText(t interface{ Fatalf(string, ...any) }, s string) {
	line := ui.Line(s, 0)
	if line == "" {
		return
	}
	if Plain(Inline(s)) != line || Plain(Text(s)) != line || ui.Line(Plain(Code(s)), 0) != line {
		t.Fatalf("%q does not come back from %q, %q or %q", line, Inline(s), Text(s), Code(s))
	}
	row := Row(Inline(s), Code(s))
	if got := Cells(row); !slices.Equal(got, []string{Inline(s), Code(s)}) {
		t.Fatalf("Cells(%q) = %q", row, got)
	}
	for source, want := range map[string]string{
		"- " + Inline(s):               "List ListItem Paragraph",
		"- " + Code(s):                 "List ListItem Paragraph",
		"| a | b |\n|-|-|\n" + row:     "Table TableHeader TableCell TableCell TableBody TableRow TableCell TableCell",
		Fence("text", s) + "afterward": "CodeBlock Paragraph",
	} {
		if got := strings.Join(kinds(source), " "); got != want {
			t.Fatalf("%q parses as %s", source, got)
		}
	}
}

func TestAnyTextStaysText(t *testing.T) {
	pieces := append(strings.Split("\\`*_#[]()<>&;~$=%^|-+!:.1aé \n\t", ""), " ", "```", "http://a.test", "a@b.test", "<b>", "&amp;", "\x1b[1m", "~/")
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			staysText(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 12).Draw(t, "text"), ""))
		}
	})
}

func FuzzStaysText(f *testing.F) {
	f.Add("# a `b` [c](d) | <e>")
	f.Fuzz(func(t *testing.T, s string) { staysText(t, s) })
}
