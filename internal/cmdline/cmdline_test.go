package cmdline

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// outline writes each command as wrapper>NAME=VALUE>name(args) and its place.
func outline(line Line) string {
	var commands []string
	for _, c := range line.Commands {
		var b strings.Builder
		for _, w := range c.Wrappers {
			b.WriteString(w.Name + ">")
		}
		for _, a := range c.Assigns {
			b.WriteString(a.Name + "=" + a.Value.Text + ">")
		}
		b.WriteString(c.Name + "(" + strings.Join(c.Argv(), ",") + ")")
		for _, r := range c.Redirects {
			b.WriteString(r.Fd + r.Op + r.Target.Text)
		}
		for i, is := range []bool{c.PipedOut, c.Captured, c.Background, c.Defined} {
			if is {
				b.WriteByte("|$&f"[i])
			}
		}
		commands = append(commands, b.String())
	}
	for _, c := range line.Comments {
		commands = append(commands, "#"+c.Text)
	}
	return strings.Join(commands, " ")
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		``:                                      ``,
		`/bin/ls -l "a b" c\ d 'e'$'\t'`:        "ls(-l,a b,c d,e\t)",
		`a | b |& c && (d; e) > f &`:            `a()|& b()|& c()& d()>f& e()>f&`,
		`X=1 sudo -iu pg env -u A Y="2 3" psql`: `sudo>env>X=1>Y=2 3>psql()`,
		`sudo -i`:                               `sudo(-i)`,
		`time timeout -s KILL 5 make 2>&1`:      `time>timeout>make()2>&1`,
		`aws-vault exec prod -- terraform plan`: `aws-vault>terraform(plan)`,
		`aws-vault exec prod -d 1h aws s3 ls`:   `aws-vault>aws(s3,ls)`,
		`aws-vault exec prod`:                   `aws-vault(exec,prod)`,
		`command -v git`:                        `command(-v,git)`,
		`export A="$(pass show x)" B`:           `A=$(pass show x)>export(A=$(pass show x),B) pass(show,x)$`,
		`diff <(a) b`:                           `diff(<(a),b) a()$`,
		`f() { env; }`:                          `env()f`,
		`for h in a b; do ping $h; done`:        `ping($h)`,
		"cat <<EOF\nhi $USER\nEOF":              "cat()<<hi $USER\n",
		"cat <<'EOF' | wc\nhi\nEOF\n":           "cat()<<hi\n| wc()",
		`make # todo: it's > x; y`:              `make() #todo: it's > x; y`,
		`# note: only`:                          `#note: only`,
		`echo a#b "# c"`:                        `echo(a#b,# c)`,
		`echo ${(U)x} | =grep A`:                `echo(${(U)x})| grep(A)`,
		`sudo echo it's | wc 2>err # note: x`:   `sudo>echo(it's)| wc()2>err #note: x`,
		`if true; then A=b mysql -px`:           `true() A=b>mysql(-px)`,
	} {
		if got := outline(Parse(text)); got != want {
			t.Errorf("Parse(%q)\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestInnerCommands(t *testing.T) {
	for text, want := range map[string]Remote{
		`ssh -p 22 -i k ops@h`:                        {"ops@h", ""},
		`ssh h -t 'cat a | wc' -l`:                    {"h", "cat a | wc -l"},
		`docker compose -f x exec -e A=b db psql -l`:  {"db", "psql -l"},
		`kubectl -n x exec -it p -c c -- sh -c 'a b'`: {"p", "sh -c 'a b'"},
	} {
		if got, _ := Parse(text).Commands[0].Remote(); got != want {
			t.Errorf("Remote of %q = %q, want %q", text, got, want)
		}
	}
	for _, text := range []string{`sudo bash -lc 'a b'`, `su - pg -c "a b"`, `eval a b`, `watch -n 1 'a b'`} {
		if got, _ := Parse(text).Commands[0].Script(); got != "a b" {
			t.Errorf("Script of %q = %q", text, got)
		}
	}
}

func TestArguments(t *testing.T) {
	c := Parse(`kubectl -n prod get --context=eks pods -oyaml >out`).Commands[0]
	if got := c.Operands(KubectlValued); !slices.Equal(got, []string{"get", "pods"}) {
		t.Errorf("Operands = %q", got)
	}
	for flag, want := range map[string]string{"-n": "prod", "--context": "eks", "-o": "yaml", "--con": ""} {
		if got, _ := c.Flag(flag); got != want {
			t.Errorf("Flag(%s) = %q, want %q", flag, got, want)
		}
	}
	if file, _ := c.Stdout(); file != "out" || !c.Has("--context") || c.Has("-x") {
		t.Errorf("Stdout = %q, Has(--context) = %v, Has(-x) = %v", file, c.Has("--context"), c.Has("-x"))
	}
}

func checkPositions(t interface{ Fatalf(string, ...any) }, text string) {
	for _, c := range Parse(text).Commands {
		words := append([]Word{c.Program, {Start: c.Start, End: c.End}}, c.Args...)
		for _, a := range c.Assigns {
			words = append(words, a.Value)
		}
		for _, r := range c.Redirects {
			words = append(words, r.Target)
		}
		for _, w := range words {
			if w.Start < 0 || w.Start > w.End || w.End > len(text) {
				t.Fatalf("%q: word %+v lies outside the text", text, w)
			}
		}
		c.Script()
		c.Remote()
	}
}

func TestPositionsLieInTheText(t *testing.T) {
	pieces := strings.Split("sudo ,env ,ssh ,timeout ,aws-vault ,exec ,export ,-u ,-- ,A=,a,é, ,\n,',\",\\,$(,),`,|,&,;,<<E,E,>,#,{,}", ",")
	rapid.Check(t, func(t *rapid.T) {
		checkPositions(t, strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), ""))
	})
}

func FuzzParse(f *testing.F) {
	f.Add("A=1 sudo -u x ssh h \"a $(b)\" <<E | c # d\ne\nE")
	f.Fuzz(func(t *testing.T, text string) { checkPositions(t, text) })
}
