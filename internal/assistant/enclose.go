package assistant

import "strings"

// The marks hold no angle brackets, which Gemini would escape.
const (
	opening = "[shellmem context begins]"
	closing = "[shellmem context ends]"
)

// Enclose marks text as ours. Nothing inside it can close the mark early.
func Enclose(text string) string {
	text = strings.ReplaceAll(text, "[shellmem context ", "(shellmem context ")
	return opening + "\n" + strings.TrimSpace(text) + "\n" + closing
}

// Own returns a prompt or reply without what was injected into it: whatever
// [Enclose] marked, and the hook context and files that Gemini adds to a prompt.
func Own(text string) string {
	text = cutOut(text, "<hook_context>", "</hook_context>")
	text = cutOut(text, "--- Content from referenced files ---", "--- End of content ---")
	return strings.TrimSpace(cutOut(text, opening, closing))
}

func cutOut(text, from, to string) string {
	var kept strings.Builder
	for {
		before, rest, _ := strings.Cut(text, from)
		_, after, closed := strings.Cut(rest, to)
		if !closed {
			return kept.String() + text
		}
		kept.WriteString(before)
		text = after
	}
}
