package redact

import (
	"encoding/base64"
	"slices"
	"strings"

	"shellmem/internal/cmdline"
)

// A random string of minRandom characters is masked whatever marks lie in it,
// and no vendor's token is shorter than minToken.
const minToken, minRandom = 16, 32

// identifying lists words that say that a random string is a name for something.
const identifying = "id ids uid uuid guid requestid hostid sha hash digest checksum etag fingerprint thumbprint integrity public pub " +
	"pubkey publickey peer next continuation marker cursor version verification nonce md request req trace span correlation serial revision " +
	"node cluster name kid jti sub aud ref challenge state list"

func inToken(c byte) bool { return inBase64(c) || c == '_' || c == '-' || c == '.' || c == '~' }

// look masks the run of characters around i if its own look makes it a secret.
func (s *scanner) look(i int) {
	if i < s.lookedTo {
		return
	}
	start := i
	for start > s.lookedTo && inToken(s.text[start-1]) {
		start--
	}
	end := s.while(i, inToken)
	s.lookedTo = end
	for len(s.public) > 0 && s.public[0].end <= start {
		s.public = s.public[1:]
	}
	if len(s.public) > 0 && s.public[0].start <= start {
		return
	}
	run := s.text[start:end]
	if padded := s.skip(end, "="); padded == len(s.text) || !isAlnum(s.text[padded]) {
		end = padded
	}
	if isPasswordHash(run, s.before(start)) {
		s.add(start, end)
		return
	}
	if len(run) >= minToken && hasNoise(run) {
		if s.noisy = true; s.glance {
			return
		}
		s.alert(start)
		if s.random(start, end) {
			return
		}
		s.vendor(start, end)
	}
	s.short(start, end)
}

// isPasswordHash knows the hashes that PostgreSQL, MySQL and GRUB keep of passwords.
func isPasswordHash(run string, before byte) bool {
	hash, postgres := strings.CutPrefix(run, "md5")
	return (postgres && len(hash) == 32 || before == '*' && len(hash) == 40 && !some(hash, isLower)) && all(hash, isHex) ||
		strings.HasPrefix(run, "grub.pbkdf2.") && len(run) > minRandom
}

// short masks the word around the run at text[start:end] if it is a password
// by its look, or base64 that hides text, and stands by itself. Any other word is left to its command.
func (s *scanner) short(start, end int) {
	const longest = 128
	for end-start <= longest && inWord(s.before(start)) {
		start--
	}
	for end-start <= longest && end < len(s.text) && s.text[end-1] != '=' && inWord(s.text[end]) {
		end++
	}
	word := strings.TrimRight(s.text[start:end], ".")
	if len(word) > longest || s.before(start) == '[' && strings.HasPrefix(s.text[end:], "]") || s.before(start) == '\\' {
		return
	}
	if !striking(word) && !hidesText(word) {
		s.operand(start, start+len(word))
		return
	}
	before := s.lineBefore(start)
	inURL := s.before(start) == '=' && strings.Contains(before[strings.LastIndexByte(before, ' ')+1:], "://")
	isID := all(word, func(c byte) bool { return inBase64(c) || c == '=' }) && (inURL || isPublic(word, before) || isShortUUID(word))
	if !isID && !strings.HasPrefix(s.text[end:], "(") {
		s.add(start, start+len(word))
	}
}

func inWord(c byte) bool {
	return inToken(c) || c == '!' || c == '@' || c == '#' || c == '$' || c == '%' || c == '^' || c == '&' || c == '*' || c == '?'
}

// hidesText reports whether a word is the base64 of some text.
func hidesText(word string) bool {
	var buffer [128]byte
	if len(word) < 12 || len(word)%4 != 0 || !isMixed(word) {
		return false
	}
	n, err := base64.StdEncoding.Strict().Decode(buffer[:], []byte(word))
	return err == nil && !slices.ContainsFunc(buffer[:n], func(c byte) bool { return (c < ' ' || c > '~') && c != '\n' })
}

// isShortUUID reports whether a word is 128 bits in base64, as Elasticsearch and Kafka write their ids.
func isShortUUID(word string) bool {
	return len(word) == 22 && strings.IndexByte("AQgw", word[21]) >= 0
}

// hasNoise reports whether a run holds a stretch that is no word or number, and
// is more than a hash or a UUID. It spares paths and names the rules that follow.
func hasNoise(run string) bool {
	if all(run, func(c byte) bool { return isHex(c) || c == '-' }) {
		return false
	}
	for i := 0; i < len(run); i++ {
		start := i
		for i < len(run) && isAlnum(run[i]) {
			i++
		}
		// The suffixes of pods and the like are shorter, and have no capitals.
		part := run[start:i]
		if len(part) >= 24 || len(part) >= 14 && !all(part, isHex) && wordy(part) < 0.7 || len(part) >= 6 && isMixed(part) && surprise(part) > 0 {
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
	return n >= minRandom && upper*8 >= n && lower*8 >= n && marks*5 <= n && humps*10 >= n && surprise(piece) > 5 && !isConstant(piece)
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
		return cmdline.Among(word, identifying)
	})
}
