//go:build bench

package bench

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

// takeTurns runs each contender once a round, so that a busy moment hits all
// alike, and returns each one's median. The first round only warms caches.
func takeTurns(rounds int, contenders ...func() time.Duration) []time.Duration {
	samples := make([][]time.Duration, len(contenders))
	for round := range rounds + 1 {
		for i, run := range contenders {
			if took := run(); round > 0 {
				samples[i] = append(samples[i], took)
			}
		}
	}
	medians := make([]time.Duration, len(contenders))
	for i := range samples {
		medians[i] = median(samples[i])
	}
	return medians
}

func median(samples []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(samples))[len(samples)/2]
}

// timed runs a whole process, which must succeed.
func timed(b *testing.B, cmd *exec.Cmd) time.Duration {
	b.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return time.Since(start)
}

// ms writes a duration in milliseconds, to about three figures.
func ms(d time.Duration) string {
	value := float64(d) / float64(time.Millisecond)
	switch {
	case value >= 100:
		return fmt.Sprintf("%.0f", value)
	case value >= 2:
		return fmt.Sprintf("%.1f", value)
	}
	return fmt.Sprintf("%.2f", value)
}

// verdict says whether a target was met.
func verdict(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}

// table prints Markdown. The first row is the header.
func table(title string, rows ...[]string) {
	fmt.Printf("\n%s\n\n", title)
	for i, row := range rows {
		fmt.Printf("| %s |\n", strings.Join(row, " | "))
		if i == 0 {
			fmt.Println("|" + strings.Repeat("---|", len(row)))
		}
	}
}
