package session

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Gap is the line that stands where n bytes of output were left out.
func Gap(n int64) string { return fmt.Sprintf("[… %d bytes omitted …]\n", n) }

// Clip cuts the record to the limits. Redact first: a cut can split a secret
// so that no rule knows it. Clipping twice changes nothing.
func (r *Record) Clip() {
	r.Command, r.Expanded = Prefix(r.Command, MaxCommand), Prefix(r.Expanded, MaxCommand)
	if over := len(r.Output) - OutputHead - OutputTail; over <= 0 || over <= len(Gap(r.OmittedBytes)) {
		return
	}
	head := Prefix(r.Output, OutputHead)
	if i := strings.LastIndexByte(head, '\n'); i >= 0 {
		head = head[:i+1]
	}
	from := len(r.Output) - OutputTail
	if i := strings.IndexByte(r.Output[from-1:len(r.Output)-1], '\n'); i >= 0 {
		from += i
	}
	for from < len(r.Output) && !utf8.RuneStart(r.Output[from]) {
		from++
	}
	// An earlier, wider cut left a gap line of its own, which was never output.
	r.OmittedBytes += int64(len(strings.Replace(r.Output[len(head):from], Gap(r.OmittedBytes), "", 1)))
	r.Output = head + Gap(r.OmittedBytes) + r.Output[from:]
}

// Prefix returns at most the first n bytes of s, never half a character.
func Prefix(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}
