package memory

import (
	"fmt"
	"os"
	"testing"
)

func TestDoctorFindsEntriesLeftInTheFormerGlobalFile(t *testing.T) {
	m := newMachine(t, "laptop")
	m.addTask(Global, "rotate the keys")
	m.remember(Global, "the office closes early")
	former := m.Home().GlobalFile
	has(t, fmt.Sprint(Check(m.Home())), "!nothing reads")

	m.Write(".kiro/memory.md", handwritten())
	m.Write(".config/shellmem/config.toml", "[memory]\nglobal = \"~/.kiro/memory.md\"\n")
	m.save()
	has(t, fmt.Sprint(Check(m.Home())), "nothing reads", "shellmem import kiro")

	must(m.book().ImportKiro(Global, former, mask))
	if err := os.Remove(former); err != nil {
		t.Fatal(err)
	}
	m.save()
	has(t, m.file(Global), "rotate the keys", "the office closes early")
	has(t, fmt.Sprint(Check(m.Home())), "!nothing reads", "and ~/.kiro/memory.md")
}
