package tool

import (
	"slices"
	"strings"
	"testing"

	"shellmem/internal/cmdline"
)

func TestMayCheckMissesNoCheck(t *testing.T) {
	programs := []string{"./run-tests.sh", "bash ci/lint.sh", "python3.12 -m pytest", "unknown"}
	arguments := []string{"", "all", "ci", "run db:test", "configtest", "--syntax-check"}
	for _, letter := range "cCnt" {
		arguments = append(arguments, "-"+string(letter))
	}
	for tool := range All {
		programs = append(programs, strings.Fields(tool.Names)...)
		arguments = append(arguments, strings.Split(tool.Verbs[Check], ", ")...)
	}
	slices.Sort(arguments)
	arguments = slices.Compact(arguments)
	for _, program := range programs {
		for _, rest := range arguments {
			line := "cd x&&" + program + " " + rest
			if slices.ContainsFunc(CallsIn(line, cmdline.Parse(line), 0), func(c *Call) bool { return c.Effect == Check }) && !MayCheck(line) {
				t.Errorf("%q is a check, and was ruled out", line)
			}
		}
	}
	for _, line := range []string{"git status", "kubectl get pods -n web", "curl https://api.acme.test/v1"} {
		if MayCheck(line) {
			t.Errorf("%q was not ruled out", line)
		}
	}
}
