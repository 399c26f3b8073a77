package remedy

import (
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/summarize/fault"
	"shellmem/summarize/lex"
	"shellmem/summarize/step"
	"shellmem/summarize/tool"
)

// isTypo reports whether c differs from the failed call by a slip of the
// fingers in one word, which the error did not know.
func isTypo(f *step.Step, c *tool.Call) bool {
	before, after := f.Main.Words(), c.Words()
	gone, added := lex.Without(before, after), lex.Without(after, before)
	if len(gone) == 0 || len(added) == 0 || len(gone) > 2 || len(added) > 2 {
		return false
	}
	wrong, right := strings.Join(gone, ""), strings.Join(added, "")
	switch symptom := f.Complaint.Symptom; {
	case len(gone) != len(added):
		return wrong == right // a space lost or gained
	case len(gone) > 1, symptom == fault.Busy, symptom == fault.Denied, symptom == fault.Stale:
		return false
	case strings.TrimRight(right, "0123456789.") == wrong && wrong == f.Main.Name:
		return false // python3 for python is a fact about the machine
	case len(wrong) == 2 && wrong[0] == '-':
		return symptom == fault.Misuse
	case lex.IsNumber(wrong), len(before) > 1 && symptom > fault.Missing && !strings.Contains(f.Complaint.Line, lex.HostOf(wrong)):
		return false
	}
	return lex.Resembles(strings.ToLower(wrong), strings.ToLower(right))
}

// replacesProgram reports whether c gives the same arguments to another
// program, after the first was not found or could not run.
func replacesProgram(f *step.Step, c *tool.Call) bool {
	return fault.MissingProgram(f.Complaint.Line) == f.Main.Name && len(f.Main.Args) > 0 && c.Effect == f.Main.Effect &&
		lex.HasAll(c.Argv(), f.Main.Argv()) && len(c.Args) <= len(f.Main.Args)+1 && c.Effect != tool.Look
}

// rewords reports whether c is the failed call put another way: as the error
// itself proposed, or with a small change where the wording was at fault.
func rewords(f *step.Step, c *tool.Call) bool {
	before, after := f.Main.Words(), c.Words()
	gone, added := lex.Without(before, after), lex.Without(after, before)
	if len(added) > 0 && len(added) <= 2 && superseded(f, c) {
		return true
	}
	switch f.Complaint.Symptom {
	case fault.Misuse:
		return len(gone)+len(added) < len(before)+1 && (c.Effect == f.Main.Effect || f.Main.Verb == "" || !f.Main.Tool.Knows(f.Main.Verb))
	case fault.LoggedOut, fault.Denied:
		return len(gone) == 1 && len(added) == 1 && strings.Contains(added[0], "@") && lex.HostOf(gone[0]) == lex.HostOf(added[0])
	case fault.Busy:
		return len(gone) == 1 && len(added) == 1 && c.Verb == f.Main.Verb && lex.IsID(gone[0]) && lex.IsID(added[0])
	}
	return false
}

// superseded reports whether the error said to use c in place of the failed call.
func superseded(f *step.Step, c *tool.Call) bool {
	advice := lex.LineWith(f.Output, c.Name+" "+c.Verb)
	return c.Verb != "" && c.Verb != f.Main.Verb && lex.HasAll(c.Targets, f.Main.Targets) && len(c.Targets) > 0 &&
		lex.ContainsAny(strings.ToLower(advice), "instead", "replaced", "use ", "renamed")
}

// longestCorrection is how many new words make a different command of it.
const longestCorrection = 5

// correction reports whether c changed the failed command in a way that could
// be why it passed, as more output or another pod's name could not.
func correction(f *step.Step, c *tool.Call) bool {
	before, after := f.Main.Words(), c.Words()
	var narrowed []string // doing only the part that failed is a retry, and so is asking for another form of output
	if part, ok := c.Flag("--limit", "-l", "--start-at-task"); ok && c.Tool.Tag == "ansible" {
		narrowed = []string{"--limit", "-l", "--start-at-task", part}
	}
	if form, ok := c.Flag("-o", "--output", "--format", "--log-level", "--loglevel"); ok && !strings.ContainsAny(form, "/.") && c.Tool.Tag != "ssh" && c.Name != "mount" {
		narrowed = append(narrowed, form)
	}
	added := slices.DeleteFunc(lex.Without(after, before), func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		return cmdline.Among(name, "-v -vv -vvv --verbose --debug -debug -q --quiet -s -sS --silent --detach -o --output --format --log-level --loglevel -no-color "+
			"--no-pager time TF_LOG DEBUG -auto-approve -m -am") || slices.Contains(narrowed, word) || f.Main.Verb == "commit" && !strings.HasPrefix(word, "-") ||
			f.Main.Family == "kubectl" && lex.IsID(word) || f.Main.Family == "docker" && word == "-d"
	})
	switch symptom := f.Complaint.Symptom; {
	case symptom == fault.Bug, fault.MissingProgram(f.Complaint.Line) != "" && c.Name == f.Main.Name && len(c.Wrappers) < len(f.Main.Wrappers), symptom == fault.Transient && !answersDelay(f, added):
		return false
	case len(added) == 0:
		return false
	case symptom <= fault.Missing && len(lex.Without(before, after)) > 0 && fault.MissingProgram(f.Complaint.Line) != f.Main.Name && !superseded(f, c):
		// Words were swapped until the syntax was right.
		return f.Main.Tool.Reach != "" && symptom != fault.Misuse || strings.Contains(f.Output, " "+added[0]) && symptom != fault.Misuse
	case symptom <= fault.Missing && c.PipedIn && f.Main.Tool.Tag == "":
		return false
	}
	return len(added) <= longestCorrection
}

// answersDelay reports whether the words added to a command could have to do with
// an error that may as well have passed by itself.
func answersDelay(f *step.Step, added []string) bool {
	said := tellingWords(f.Complaint.Line)
	return slices.ContainsFunc(added, func(word string) bool {
		option, _, _ := strings.Cut(word, "=")
		parts := tellingWords(option)
		return strings.Contains(strings.ToLower(word), "time") || strings.HasPrefix(word, "--") && len(parts) > 0 && lex.HasAll(said, parts)
	})
}

// addsOptions reports whether c is the failed call with more options. Of a program
// that we do not know, their values cannot be told from its verb and operands.
func addsOptions(tried, c *tool.Call) bool {
	added := lex.Without(c.Argv(), tried.Argv())
	return c.Effect == tried.Effect && len(tried.Args) > 0 && len(added) > 0 && lex.HasAll(c.Argv(), tried.Argv()) && strings.HasPrefix(added[0], "-") &&
		strings.HasSuffix(c.Verb, tried.Verb[strings.LastIndexByte(tried.Verb, ' ')+1:])
}

// heedsAdvice reports whether c adds to the failed call an option that the error spoke of.
func heedsAdvice(f *step.Step, c *tool.Call) bool {
	return slices.ContainsFunc(lex.Without(c.Words(), f.Main.Words()), func(word string) bool {
		option, _, _ := strings.Cut(word, "=")
		return len(option) > 3 && (option[0] == '-' || option != word) && strings.Contains(f.Output, option)
	})
}
