package recorder

import (
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"shellmem/internal/home"
	"shellmem/internal/privacy"
	"shellmem/internal/project"
)

// rehearsalLife is how long a greeting is taken to be still true. A startup
// file that takes longer may have waited for a person.
const rehearsalLife = time.Second

// rehearsal is the first greeting, worked out on another core while the shell
// starts. It writes nothing, since the startup file may yet name other paths.
type rehearsal struct {
	dir   string
	width int
	began time.Time
	text  chan string // closed empty if there is none
}

// rehearse must be called while standard input is still the terminal.
func rehearse(advise func(*home.Home) Advisor) *rehearsal {
	r := &rehearsal{began: time.Now(), text: make(chan string, 1)}
	r.dir, _ = os.Getwd()
	r.width, _, _ = term.GetSize(0)
	go func() {
		defer close(r.text)
		defer survive(func(error) {})
		if h, err := home.Open(os.Getenv); err == nil && h.Config.Prompt.Greeting && privacy.New(h).Judge("cd", r.dir) != privacy.Drop {
			projects, _ := project.Open(h)
			r.text <- advise(h).Greeting(projects, r.dir, "", r.width)
		}
	}()
	return r
}

// greeting gives up the text, once, if the startup file changed nothing that it rests on.
func (r *rehearsal) greeting(env environment, dir string, width int) (text string, ok bool) {
	if dir != r.dir || width != r.width || time.Since(r.began) > rehearsalLife {
		return "", false
	}
	for name := range strings.FieldsSeq(setupVariables) {
		if name != "PATH" && env[name] != os.Getenv(name) {
			return "", false
		}
	}
	text, ok = <-r.text
	return text, ok
}
