package redact

import (
	"iter"
	"strings"

	"shellmem/internal/cmdline"
)

// pairedValue handles a name that is itself a value, with its own value beside it:
// "name: DB_PASSWORD, value: x" in any syntax.
func (s *scanner) pairedValue(name label) bool {
	at := s.skip(name.end, "\\\"', \t\r\n")
	// A diff or a plan marks each line, and Helm sets each field with an option.
	if marked := s.skip(at, "+~-"); marked == at+1 && strings.HasPrefix(s.text[marked:], " ") {
		at = s.skip(marked, " \"")
	} else if option := s.while(at, inName); cmdline.Among(s.text[at:option], "--set --set-string") {
		at = s.skip(option, " \"'")
	}
	if path := s.text[at:s.until(at, "= \n")]; strings.HasSuffix(path, "].value") {
		at += len(path) - len("value")
	}
	if strings.HasPrefix(s.text[at:], `Type": "SecureString"`) {
		at = s.skip(at+len(`Type": "SecureString"`), "\", \t\r\n")
	}
	end := s.while(at, inName)
	if at == name.end || !cmdline.Among(strings.ToLower(s.text[at:end]), "value --value parametervalue") {
		s.valueBefore(name)
		return false
	}
	value := s.skip(s.skip(end, `\"`), " :=")
	if value == end || s.before(value) == '"' || name.is("key") {
		return false
	}
	s.assigned(name, value, false)
	return true
}

// valueBefore is pairedValue for JSON or options that have the value first.
func (s *scanner) valueBefore(name label) {
	from := max(0, name.start-reach/8)
	before := s.text[from:name.start]
	if line := s.lineBefore(name.start); strings.HasSuffix(line[:strings.LastIndexByte(line, ' ')+1], " --name ") {
		if at := strings.LastIndex(line, " --value "); at >= 0 {
			s.assigned(name, name.start-len(line)+at+len(" --value "), false)
		}
	}
	if !strings.HasSuffix(strings.ToLower(strings.TrimRight(before, `": `)), `"name`) {
		return
	}
	if at := strings.LastIndex(before, `"value":`); at > strings.LastIndexAny(before, "{}") {
		s.assigned(name, s.skip(from+at+len(`"value":`), " "), false)
	}
}

// substituted masks what sed puts in the place of a name: s/DB_PASSWORD/…/.
func (s *scanner) substituted(name label) {
	before := s.lineBefore(name.start)
	if !strings.Contains(before, "sed ") || !strings.HasSuffix(before[:strings.LastIndexByte(before, '/')+1], "s/") {
		return
	}
	if end := s.until(name.end+1, "/\n"); chosen(s.text[name.end+1 : end]) {
		s.accept(name, name.end+1, end)
	}
}

// object masks the value or default inside the braces that open before i, as
// in Terraform's outputs and variables.
func (s *scanner) object(name label, i int) {
	body := s.text[i:s.until(i, "{}")]
	for _, field := range [...]string{`"value":`, " default ", " value "} {
		if at := strings.Index(body, field); at >= 0 {
			if start, end, quoted := s.value(s.skip(i+at+len(field), " =")); quoted {
				s.accept(name, start, end)
			}
		}
	}
}

// block masks the YAML lines below a name, whose own line ends at i. Without a
// block mark they may be a mapping or a message, and only lone values count.
func (s *scanner) block(name label, i int, unmarked bool) {
	if name.class < secret {
		return
	}
	for start, end := range s.indented(name.start, i) {
		line := s.text[start:end]
		if item := strings.TrimPrefix(line, "- "); unmarked && chosen(item) && !strings.HasSuffix(item, ":") {
			s.literal(end-len(item), end)
		} else if unmarked {
			return
		} else if !strings.HasPrefix(line, "-----") {
			s.literal(start, end)
		}
	}
}

// secretManifests masks the data of Kubernetes Secrets, whatever its keys are called.
func (s *scanner) secretManifests() {
	patches := strings.Contains(s.text, "patch secret")
	if !patches && !strings.Contains(s.text, "Secret") {
		return
	}
	start := 0
	for document := range strings.SplitAfterSeq(s.text, "\n---") {
		if patches || strings.Contains(document, "kind: Secret\n") || strings.HasSuffix(document, "kind: Secret") ||
			strings.Contains(document, "kind: Secret\r") || hasAny(strings.ReplaceAll(document, `": "`, `":"`), strings.Contains, `"kind":"Secret"`) {
			s.secretData(start, document)
		}
		start += len(document)
	}
}

func (s *scanner) secretData(i int, document string) {
	for line := range strings.Lines(document) {
		if key := strings.Trim(line, " \t\r\n\":{"); key == "data" || key == "stringData" {
			for start, end := range s.indented(i+strings.Index(line, key), i+len(strings.TrimRight(line, "\r\n"))) {
				if colon := strings.Index(s.text[start:end], ": "); colon >= 0 {
					start, end, _ = s.value(s.skip(start+colon+1, " "))
				}
				s.unremembered(start, end)
			}
		}
		// kubectl apply keeps a copy on one line, in an annotation.
		for _, key := range [...]string{`"data":{`, `"stringData":{`} {
			if at := strings.Index(line, key); at >= 0 {
				start := i + at + len(key)
				s.unremembered(start, s.until(start, "}\n"))
			}
		}
		i += len(line)
	}
}

// unremembered is literal for a value that may as well be an everyday word.
func (s *scanner) unremembered(start, end int) {
	switch value := s.text[start:end]; {
	case generated(value):
		s.literal(start, end)
	case value != "" && !standsIn(value, 0):
		s.spans = append(s.spans, span{start: start, end: end})
	}
}

// indented yields the extent of each line, after the one that ends at i, that
// is indented further than the key at position key.
func (s *scanner) indented(key, i int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		column := len(s.lineBefore(key))
		for i = s.until(i, "\n"); i < len(s.text) && s.text[i] == '\n'; {
			start := s.skip(i+1, " \t")
			if start-i-1 <= column || !yield(start, start+len(s.lineAfter(start))) {
				return
			}
			i = s.until(start, "\n")
		}
	}
}
