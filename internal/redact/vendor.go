package redact

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2/unstable"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"

	"shellmem/internal/cmdline"
)

// vendorRule is one of gitleaks' rules for the tokens of some service.
type vendorRule struct {
	id, source string
	keywords   []string
	forFiles   bool
	pattern    func() *regexp.Regexp
}

type keyword struct {
	text string
	rule *vendorRule
}

// vendorKeywords lists the rules' keywords by their first byte. The rules are
// read when a text first holds something like a token, and each is compiled
// when its keyword first appears: all of them at once would take 40 ms.
var vendorKeywords = sync.OnceValue(func() *[256][]keyword {
	var index [256][]keyword
	for _, rule := range readVendorRules(gitleaks.DefaultConfig) {
		// Ids and public keys are not secrets, and our own rules do the general cases.
		if rule.forFiles || strings.HasSuffix(rule.id, "-id") && !strings.Contains(rule.id, "key") || strings.Contains(rule.id, "-pub") ||
			cmdline.Among(rule.id, "generic-api-key private-key curl-auth-header curl-auth-user hashicorp-tf-password") {
			continue
		}
		rule.pattern = sync.OnceValue(func() *regexp.Regexp {
			// The optional name in front changes no secret, and is most of the compiled size.
			return regexp.MustCompile(strings.ReplaceAll(rule.source, `[\w.-]{0,50}?`, ""))
		})
		for _, text := range rule.keywords {
			index[text[0]] = append(index[text[0]], keyword{text, rule})
		}
	}
	return &index
})

// readVendorRules streams the few fields that we use; decoding the whole file
// takes several times as long.
func readVendorRules(config string) []*vendorRule {
	var rules []*vendorRule
	var rule *vendorRule
	var parser unstable.Parser
	for parser.Reset([]byte(config)); parser.NextExpression(); {
		e := parser.Expression()
		key := e.Key()
		key.Next()
		name := string(key.Node().Data)
		switch {
		case e.Kind != unstable.KeyValue:
			if rule = nil; name == "rules" && key.IsLast() {
				rule = &vendorRule{}
				rules = append(rules, rule)
			}
		case rule == nil:
		case name == "id":
			rule.id = string(e.Value().Data)
		case name == "regex":
			rule.source = string(e.Value().Data)
		case name == "path":
			rule.forFiles = true
		case name == "keywords":
			for words := e.Value().Children(); words.Next(); {
				rule.keywords = append(rule.keywords, strings.ToLower(string(words.Node().Data)))
			}
		}
	}
	return rules
}

// vendor tries the rules whose keyword is in or just before the run at text[start:end].
func (s *scanner) vendor(start, end int) {
	const nameLength = 48
	from := start - min(len(s.lineBefore(start)), nameLength)
	window := s.text[from:min(end, start+reach)]
	lower := strings.ToLower(window)
	index := vendorKeywords()
	tried := make([]*vendorRule, 0, 8)
	for i := range len(lower) {
		for _, k := range index[lower[i]] {
			if !strings.HasPrefix(lower[i:], k.text) || slices.Contains(tried, k.rule) {
				continue
			}
			tried = append(tried, k.rule)
			for _, match := range k.rule.pattern().FindAllStringSubmatchIndex(window, -1) {
				s.vendorMatch(from, match, start, end)
			}
		}
	}
}

func (s *scanner) vendorMatch(from int, match []int, runStart, runEnd int) {
	start, end := matched(match)
	// Some rules have groups for their own reasons, around a small part of the token.
	if end-start < 10 {
		start, end = match[0], match[1]
	}
	start, end = from+start, from+end
	token := s.text[start:end]
	if end <= runStart || entropy(token) < 2.5 || wordy(token) > 0.7 || isVariable(token) && wordy(token) > 0.55 || isUUID(token) || all(token, isHex) {
		return
	}
	s.seen.add(token)
	s.spans = append(s.spans, span{start: start, end: end, exact: true})
	// Vendors lengthen their tokens faster than the rules follow.
	if end < runEnd && isAlnum(s.text[end]) {
		s.spans = append(s.spans, span{start: start, end: s.while(end, isAlnum)})
	}
}

// entropy is Shannon's, in bits a byte. It tells a token from ghp_xxxxxxxx.
func entropy(text string) float64 {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	bits := 0.0
	for _, n := range counts {
		if n > 0 {
			p := float64(n) / float64(len(text))
			bits -= p * math.Log2(p)
		}
	}
	return bits
}
