package session

import "unicode/utf8"

// Tokens estimates what text costs in a model's window. It errs high for
// prose, because paths, flags and hashes split finer than words do. The
// estimate of a whole is never more than the sum of its parts'.
func Tokens(text string) int {
	const whole, ascii, other = 35, 10, 14 // 3.5 and 2.5 bytes a token
	weight := 0
	for i := range len(text) {
		if text[i] < utf8.RuneSelf {
			weight += ascii
		} else {
			weight += other
		}
	}
	return (weight + whole - 1) / whole
}
