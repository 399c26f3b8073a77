package history

import "slices"

// places returns the signs that show where in a history the command is.
func (g gap) places() []gap {
	return []gap{
		// The shell and the recorder may read the clock on either side of a tick.
		{Second: g.Second}, {Second: g.Second - 1, Length: g.Length}, {Second: g.Second + 1, Length: g.Length},
		{Length: g.Length, Before: g.Before, After: g.After},
		{Length: g.Length, Before: fileEdge, After: g.After},
		{Length: g.Length, Before: g.Before, After: fileEdge},
	}
}

// signs returns the parts of the gaps, any one of which tells a forgotten command.
func (g *Gaps) signs() map[gap]bool {
	signs := map[gap]bool{}
	for _, one := range g.list {
		for _, sign := range one.places() {
			signs[sign] = true
		}
		// One hash is reason enough, while a length needs the other side too.
		if one.Before >= hashed {
			signs[gap{Length: one.Length, Before: one.Before}] = true
		}
		if one.After >= hashed {
			signs[gap{Length: one.Length, After: one.After}] = true
		}
	}
	return signs
}

// mark finds the entries, already redacted, that fit a gap.
func (g *Gaps) mark(entries []entry) {
	if len(g.list) == 0 {
		return
	}
	signs, met := g.signs(), map[gap]bool{}
	before, after := neighbours(len(entries), func(i int) string { return entries[i].command })
	likenesses := func(i int) [3]likeness {
		if i < 0 {
			return [3]likeness{anything, fileEdge}
		}
		return [3]likeness{anything, lengthOf(entries[i].command), hashOf(entries[i].command)}
	}
	for i := range entries {
		e := &entries[i]
		length := lengthOf(e.command)
		try := func(sign gap) {
			if signs[sign] {
				e.forgotten, met[sign] = true, true
			}
		}
		if !e.undated {
			try(gap{Second: e.started / 1000})
			try(gap{Second: e.started / 1000, Length: length})
			continue
		}
		for _, left := range likenesses(before[i]) {
			for _, right := range likenesses(after[i]) {
				try(gap{Length: length, Before: left, After: right})
			}
		}
	}
	markAstray(entries, slices.DeleteFunc(slices.Clone(g.list), func(one gap) bool {
		// A whole session or project has every length, and would leave nothing to import.
		singledOut := one.Before >= hashed || one.After >= hashed
		return !singledOut || slices.ContainsFunc(one.places(), func(sign gap) bool { return met[sign] })
	}))
}

// markAstray is for the gaps that fit nowhere. A shell that erases repeats,
// ignores some commands or mixes its terminals gives a line other neighbours, so
// it may be any of its length before the last run of what followed it.
func markAstray(entries []entry, astray []gap) {
	if len(astray) == 0 {
		return
	}
	lastRun := map[likeness]int{}
	for _, one := range astray {
		lastRun[one.After] = len(entries)
	}
	for i, e := range entries {
		for _, like := range [...]likeness{lengthOf(e.command), hashOf(e.command)} {
			if _, wanted := lastRun[like]; wanted && like != anything {
				lastRun[like] = i
			}
		}
	}
	until := map[likeness]int{}
	for _, one := range astray {
		until[one.Length] = max(until[one.Length], lastRun[one.After])
	}
	for i := range entries {
		e := &entries[i]
		e.forgotten = e.forgotten || e.undated && i < until[lengthOf(e.command)]
	}
}
