package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"shellmem/internal/home"
	"shellmem/internal/jsonl"
	"shellmem/internal/project"
	"shellmem/internal/search"
	"shellmem/internal/ui"
)

type importJSONLCmd struct {
	File string `arg:"" optional:"" default:"-" help:"The file (default: standard input)."`
}

func (*importJSONLCmd) Help() string {
	return `Each line is one JSON record with at least "session", "cwd", "command" and "started". Each session is then saved as if it had just ended at its own date. A bad line, or one over 16 MiB, is named and skipped.

  shellmem import jsonl export.jsonl
  ssh old-laptop shellmem log --all --json | shellmem import jsonl`
}

func (c *importJSONLCmd) Run(console *ui.Console, h *home.Home, projects *project.Registry) error {
	in := console.In
	name, size := "standard input", 0
	if c.File != "-" {
		if err := needFile(c.File); err != nil {
			return err
		}
		f, err := os.Open(c.File)
		if err != nil {
			return err
		}
		defer f.Close()
		if info, err := f.Stat(); err == nil {
			size = int(info.Size())
		}
		in, name = f, c.File
	} else if console.InTerminal {
		return usageError{errors.New("name a file, or pipe records in")}
	}
	// The index is built in large pieces, which the collector would otherwise double.
	debug.SetMemoryLimit(400 << 20)
	const named = 20
	refused := 0
	reading, summarizing := console.Progress("reading"), console.Progress("summarizing")
	done, err := jsonl.Import(h, projects, in, jsonl.Watcher{
		Read:       func(bytes int) { reading.Step(bytes, size) },
		Summarized: summarizing.Step,
		Refused: func(line int, why error) {
			if refused++; refused <= named {
				reading.Close()
				console.Noticef("%s:%d: %v", name, line, why)
			}
		},
	})
	reading.Close()
	summarizing.Close()
	for _, notice := range done.Saved.Notices {
		console.Noticef("%s", notice)
	}
	if err != nil && done.Added == 0 {
		return fmt.Errorf("%s: %w", name, err)
	}
	console.Sayf("Imported %s in %s%s%s.", ui.Count(done.Added, "record"), ui.Count(done.Sessions, "session"),
		also(done.Known, "already there"), also(done.Private, "left out by the privacy rules"))
	if err == nil && refused > 0 {
		err = fmt.Errorf("%s skipped\ncorrect what is named above and import again: the rest will not be doubled", ui.Count(refused, "line"))
	}
	// Years of new notes would otherwise be indexed by the next search.
	return errors.Join(err, search.IndexNotes(h), followUp(h))
}
