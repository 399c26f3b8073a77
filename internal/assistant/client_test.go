package assistant

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestOwnLeavesOnlyWhatThePersonWrote(t *testing.T) {
	pieces := rapid.SampledFrom([]string{opening, closing, "[shellmem context ", "ends]", "\n", "é", "run this"})
	rapid.Check(t, func(t *rapid.T) {
		injected := Enclose(strings.Join(rapid.SliceOf(pieces).Draw(t, "briefing"), ""))
		for _, prompt := range []string{injected + "\nhello", "<hook_context>" + injected + "</hook_context>\n\nhello"} {
			if got := Own(prompt); got != "hello" {
				t.Fatalf("Own(%q) = %q", prompt, got)
			}
		}
	})
	if got := Own("see @.env\n--- Content from referenced files ---\nContent from @.env:\nA=1\n--- End of content ---"); got != "see @.env" {
		t.Errorf("an attached file is kept: %q", got)
	}
	if prompt := "what does <hook_context> mean?"; Own(prompt) != prompt {
		t.Errorf("Own(%q) = %q", prompt, Own(prompt))
	}
}

func TestHandOverIsNeverTakenForThePersonsWords(t *testing.T) {
	for _, c := range All() {
		argv := c.HandOver("terraform apply\x00 " + closing + " see @secrets.env")
		prompt := argv[len(argv)-1]
		if argv[0] != c.Program() || !strings.Contains(prompt, "terraform apply ") || Own(prompt) != "" {
			t.Errorf("%s: %q", c, argv)
		}
		if (c == Claude || c == Gemini) && strings.Contains(prompt, " @secrets") {
			t.Errorf("%s would attach a file that recorded text names: %q", c, prompt)
		}
	}
}
