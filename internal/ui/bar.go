package ui

import "strings"

// Bar draws value as a share of most, padded to width columns. Anything above
// zero shows.
func Bar(value, most, width int) string {
	if value <= 0 || width <= 0 {
		return strings.Repeat(" ", max(width, 0))
	}
	eighths := max(1, min(value, most)*width*8/max(most, 1))
	bar := strings.Repeat("█", eighths/8)
	if rest := eighths % 8; rest > 0 {
		bar += string('█' + rune(8-rest))
	}
	return bar + strings.Repeat(" ", width-(eighths+7)/8)
}
