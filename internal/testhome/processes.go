package testhome

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"shellmem/internal/testterm"
)

// Processes lists those that run with this user's HOME. It finds none off Linux.
func (s *Scratch) Processes() []int {
	var pids []int
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		if env, _ := os.ReadFile(file); slices.Contains(strings.Split(string(env), "\x00"), "HOME="+s.Dir) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			pids = append(pids, pid)
		}
	}
	return pids
}

// Quiet waits until no shell, recorder or background save of this user is left.
func (s *Scratch) Quiet() {
	s.t.Helper()
	// A process that is just starting another shows no environment for an instant.
	calm := 0
	testterm.Eventually(s.t, "all of the user's processes have ended", func() bool {
		if calm++; len(s.Processes()) > 0 {
			calm = 0
		}
		return calm >= 3
	})
}
