package redact

import (
	"slices"
	"strings"

	"shellmem/internal/cmdline"
)

// A string this long that is plainly random is masked even with no name on it.
const minRandom = 32

func inToken(c byte) bool { return inBase64(c) || c == '_' || c == '-' || c == '.' || c == '~' }

// tokens masks secrets that are known by their own look.
func (s *scanner) tokens() {
	const shortest = 16
	public := s.public
	for i := 0; i+shortest <= len(s.text); {
		if !inToken(s.text[i]) {
			i++
			continue
		}
		start := i
		i = s.while(i, inToken)
		for len(public) > 0 && public[0].end <= start {
			public = public[1:]
		}
		run := s.text[start:i]
		if len(run) < shortest || len(public) > 0 && public[0].start <= start || !hasNoise(run) {
			continue
		}
		if padded := s.skip(i, "="); padded == len(s.text) || !isAlnum(s.text[padded]) {
			i = padded
		}
		if !s.random(start, i) {
			s.vendor(start, i)
		}
	}
}

// hasNoise reports whether a run holds a stretch that is no word or number, and
// is more than a hash or a UUID. It spares paths and names the rules that follow.
func hasNoise(run string) bool {
	if all(run, func(c byte) bool { return isHex(c) || c == '-' }) {
		return false
	}
	const stretch = 8
	for i := 0; i < len(run); i++ {
		start := i
		for i < len(run) && isAlnum(run[i]) {
			i++
		}
		if part := run[start:i]; len(part) >= stretch && (wordy(part) < 0.7 && !all(part, isDigit) || len(part) >= 3*stretch) {
			return true
		}
	}
	return false
}

// random masks the run at text[start:end] if it is a long random string that
// nothing marks as a digest, an id or a public key.
func (s *scanner) random(start, end int) bool {
	run := strings.TrimRight(s.text[start:end], ".")
	if len(run) < minRandom || !slices.ContainsFunc(betweenWords(run), isRandom) {
		return false
	}
	if s.before(start) == ':' && strings.HasPrefix(run, "//") || isPath(run) || isPublic(run, s.lineBefore(start)) {
		return false
	}
	if s.before(start) == '\\' && run[0] == 'n' {
		start, run = start+1, run[1:]
	}
	s.add(start, start+len(run))
	return true
}

// betweenWords cuts a run at dots and at the words that dashes, underscores and
// slashes set apart, so that a name with a short random suffix is not one long string.
func betweenWords(run string) []string {
	var pieces []string
	from := 0
	for i := 0; i < len(run); i++ {
		start := i
		for i < len(run) && strings.IndexByte("-_/.", run[i]) < 0 {
			i++
		}
		if part := run[start:i]; len(part) >= 5 && wordy(part) >= 0.7 {
			pieces, from = append(pieces, run[from:start]), min(i+1, len(run))
		} else if i < len(run) && run[i] == '.' {
			pieces, from = append(pieces, run[from:i]), i+1
		}
	}
	return append(pieces, run[from:])
}

func isRandom(piece string) bool {
	upper, lower, marks, humps := 0, 0, 0, 0
	for i := range len(piece) {
		switch c := piece[i]; {
		case isUpper(c):
			if upper++; i > 0 && !isUpper(piece[i-1]) {
				humps++
			}
		case isLower(c):
			lower++
		case !isDigit(c):
			marks++
		}
	}
	n := len(piece)
	return n >= minRandom && upper*8 >= n && lower*8 >= n && marks*5 <= n && humps*10 >= n && wordy(piece) < 0.42 && !isConstant(piece)
}

// isConstant reports whether most of a piece is parts of one letter case, as in TLS_RSA_WITH_AES_128.
func isConstant(piece string) bool {
	uniform := 0
	for part := range strings.FieldsFuncSeq(piece, func(r rune) bool { return r == '_' || r == '-' }) {
		if !some(part, isLower) || !some(part, isUpper) {
			uniform += len(part)
		}
	}
	return uniform*2 > len(piece)
}

// isPublic reports whether a random string is, by its start or by the words
// before it on its line, something that people want remembered.
func isPublic(run, before string) bool {
	if hasAny(run, strings.HasPrefix, "AAAAB3Nza AAAAC3Nza AAAAE2Vj sha1- sha256- sha384- sha512- LS0tLS1CRUdJTiBDRVJU LS0tLS1CRUdJTiBQVUJM") {
		return true
	}
	before = strings.TrimRight(before, " \t\"'\\:=|([")
	if strings.HasSuffix(before, "h1") {
		return true
	}
	var buffer [12]string
	words := splitName(buffer[:0], before[max(0, len(before)-24):])
	return slices.ContainsFunc(words[max(0, len(words)-2):], func(word string) bool {
		return cmdline.Among(word, "id ids requestid hostid sha hash digest checksum etag fingerprint thumbprint integrity public pub "+
			"pubkey publickey peer next continuation marker cursor version verification nonce md")
	})
}

func isUUID(value string) bool {
	return len(value) == 36 && strings.Count(value, "-") == 4 && all(value, func(c byte) bool { return isHex(c) || c == '-' })
}
