//go:build bench

package bench

import (
	"bufio"
	"cmp"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/store"
	"shellmem/internal/testhome"
)

const historySeed, searchRounds = 6, 15

// cachedUser has a HOME that outlives the run, if $SHELLMEM_BENCH_CACHE names a folder for it.
func cachedUser(b *testing.B, name string) *testhome.Scratch {
	user := testhome.New(b)
	if cache := os.Getenv("SHELLMEM_BENCH_CACHE"); cache != "" {
		user.Dir = filepath.Join(cache, name)
		user.Env = testhome.Env(user.Dir)
	}
	user.Write(".keep", "")
	return user
}

// once returns the figure that measure gave when this user was first set up.
func once(user *testhome.Scratch, measure func() cost) (c cost) {
	if data, err := os.ReadFile(user.Path("cost")); err == nil {
		if _, err := fmt.Sscan(string(data), &c.took, &c.resident, &c.disk); err == nil {
			return c
		}
	}
	c = measure()
	user.Write("cost", fmt.Sprintln(int64(c.took), c.resident, c.disk))
	return c
}

type cost struct {
	took           time.Duration
	resident, disk int64 // bytes
}

func costOf(b *testing.B, user *testhome.Scratch, cmd *exec.Cmd) cost {
	// On Linux a child starts with its parent's peak, unless that is reset.
	runtime.GC() // what a sync.Pool holds outlasts one collection
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0o600)
	c := cost{took: timed(b, cmd), resident: cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss}
	if runtime.GOOS == "linux" {
		c.resident <<= 10
	}
	_ = filepath.WalkDir(user.Dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				c.disk += info.Size()
			}
		}
		return nil
	})
	return c
}

func mb(bytes int64) string { return fmt.Sprintf("%.0f", float64(bytes)/1e6) }

// writeHistory writes n commands as zsh would, and returns words that few of them have.
func writeHistory(b *testing.B, path string, n int) (rare []string) {
	f, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	defer f.Close()
	out, i := bufio.NewWriter(f), 0
	for r := range workHistory(historySeed, n, "/work") {
		fmt.Fprintf(out, ": %d:%d;%s\n", r.Started.Unix(), r.DurationMS/1000, r.Command)
		if i++; len(rare) < searchRounds && i > n/2 && strings.HasPrefix(r.Command, "grep") && len(strings.Fields(r.Command)[2]) == 8 && r.Command[len("grep -rn ")+1] == 'u' {
			rare = append(rare, strings.Fields(r.Command)[2])
		}
	}
	if err := out.Flush(); err != nil {
		b.Fatal(err)
	}
	return rare
}

// fillWithOutput stores the same commands with their output, as saves would have.
func fillWithOutput(b *testing.B, user *testhome.Scratch, n int) {
	h := user.Home()
	projects, err := project.Open(h)
	if err == nil {
		err = store.Update(h, func(w *store.Writer) error {
			var batch []session.Record
			for r := range workHistory(historySeed, n, user.Path("work")) {
				if r.ProjectID = projects.At(r.Project).ID; len(batch) == 1000 {
					if _, err := w.Put(batch...); err != nil {
						return err
					}
					batch = batch[:0]
				}
				batch = append(batch, r)
			}
			_, err := w.Put(batch...)
			return err
		})
	}
	if err != nil {
		b.Fatal(err)
	}
}

// BenchmarkSearch compares import and search with Atuin's on one history.
// $SHELLMEM_BENCH_SIZES narrows the sizes. With $SHELLMEM_BENCH_CACHE, Atuin's
// import and the store with output are made once, and kept there.
func BenchmarkSearch(b *testing.B) {
	imports := [][]string{{"commands", "seconds", "Atuin", "disk, MB", "Atuin", "resident, MB", "target at 1M: ≥ 5 ×, ≤ 1/3, ≤ 500"}}
	searches := [][]string{{"commands", "query", "ms", "Atuin", "× faster", "with output, ms", "resident, MB", "target"}}
	for size := range strings.FieldsSeq(cmp.Or(os.Getenv("SHELLMEM_BENCH_SIZES"), "10000 100000 1000000")) {
		n, err := strconv.Atoi(size)
		if err != nil {
			b.Fatal(err)
		}
		bare, peer, full := testhome.New(b), cachedUser(b, "atuin-"+size), cachedUser(b, "output-"+size)
		file := filepath.Join(b.TempDir(), "history")
		rare := writeHistory(b, file, n)
		equipWithAtuin(b, peer, false)
		peer.Env = append(peer.Env, "ATUIN_SESSION=x", "HISTFILE="+file)
		binary := testhome.Binary(b)
		ours := costOf(b, bare, bare.Command(binary, "import", "zsh", file))
		theirs := once(peer, func() cost { return costOf(b, peer, peer.Command(atuin(b), "import", "zsh")) })
		once(full, func() cost { fillWithOutput(b, full, n); return cost{} })
		row := []string{size, fmt.Sprintf("%.2f", ours.took.Seconds()), fmt.Sprintf("%.2f", theirs.took.Seconds()), mb(ours.disk), mb(theirs.disk), mb(ours.resident), ""}
		if n >= 1e6 {
			row[6] = verdict(5*ours.took <= theirs.took && 3*ours.disk <= theirs.disk && ours.resident <= 500e6)
		}
		imports = append(imports, row)
		searches = append(searches, compareSearches(b, n, rare, bare, peer, full)...)
	}
	table("Import of a zsh history", imports...)
	table("Search, whole process, 20 hits", searches...)
}

func compareSearches(b *testing.B, n int, rare []string, bare, peer, full *testhome.Scratch) (rows [][]string) {
	binary, product := testhome.Binary(b), 1.0
	// What a rare word costs Atuin varies twentyfold with its letters, so each round has another.
	queries := []struct {
		name  string
		texts []string
	}{{"common word", []string{"git"}}, {"rare word", rare}, {"two words", []string{"kubectl logs"}}, {"no match", []string{"zzqxjv"}}}
	for _, q := range queries {
		var args []string
		var resident int64
		round := 0
		times := takeTurns(searchRounds,
			func() time.Duration {
				round++
				args = slices.Concat([]string{"search", "--limit", "20"}, strings.Fields(q.texts[round%len(q.texts)]))
				return timed(b, bare.Command(binary, args...))
			},
			func() time.Duration {
				cmd, start := peer.Command(atuin(b), args...), time.Now()
				if err := cmd.Run(); (err != nil) != (q.name == "no match") { // Atuin exits with 1 on none
					b.Fatalf("%s: %v", cmd, err)
				}
				return time.Since(start)
			},
			func() time.Duration {
				c := costOf(b, full, full.Command(binary, args...))
				resident = max(resident, c.resident)
				return c.took
			})
		faster := float64(times[1]) / float64(times[0])
		product *= faster
		rows = append(rows, []string{
			strconv.Itoa(n), q.name, ms(times[0]), ms(times[1]), fmt.Sprintf("%.1f", faster), ms(times[2]), mb(resident),
			verdict(faster >= 1 && times[2] <= 2*times[0] && resident <= 100e6),
		})
	}
	mean := math.Pow(product, 1/float64(len(queries)))
	return append(rows, []string{strconv.Itoa(n), "geometric mean", "", "", fmt.Sprintf("%.1f", mean), "", "", verdict(mean >= 4 || n < 1e6 && mean >= 1)})
}
