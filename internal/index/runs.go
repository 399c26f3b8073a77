package index

// Tally counts runs of one command in one project.
type Tally struct {
	Latest         Row
	Runs, Failures int
	In             *Segment // has the latest
}

// Tallies counts the runs of one command, by project. Its zero value is ready.
type Tallies struct {
	List []Tally
	last int
	at   map[uint32]int // by project
}

// Count adds a segment's allowed rows of the group with the given head, other
// than those with a reference in except.
func (t *Tallies) Count(s *Segment, head string, except map[uint32]bool) error {
	if s.Empty() || s.Texts[fieldHead] == 0 {
		return nil
	}
	var first, rows int
	err := ScanPages(s.Source, key(s.Prefix, keyGroups, ""), groupName(head), func(_, value []byte) bool {
		in := Decoder{Data: value}
		first, rows = int(in.Uint()), int(in.Uint())
		for s.allowed == nil && len(except) == 0 && len(in.Data) > rowSize {
			latest := decodeRow(in.Data)
			in.Data, rows = in.Data[rowSize:], 0 // they were counted when the segment was built
			t.merge(s, latest, int(in.Uint()), int(in.Uint()))
		}
		return false
	})
	if err != nil || rows == 0 {
		return err
	}
	return s.Allowed(first, first+rows, func(_ int, row Row) {
		if !except[row.Ref] {
			t.add(s, row)
		}
	})
}

// Of returns a project's tally, or nil.
func (t *Tallies) Of(project uint32) *Tally {
	if t == nil {
		return nil
	} else if i, ok := t.at[project]; ok {
		return &t.List[i]
	}
	return nil
}

func (t *Tallies) add(s *Segment, row Row) {
	failures := 0
	if row.Failed {
		failures = 1
	}
	t.merge(s, row, 1, failures)
}

func (t *Tallies) merge(s *Segment, latest Row, runs, failures int) {
	if len(t.List) == 0 || t.List[t.last].Latest.Project != latest.Project {
		var known bool
		if t.last, known = t.at[latest.Project]; !known {
			if t.at == nil {
				t.at = map[uint32]int{}
			}
			t.at[latest.Project] = len(t.List)
			t.last, t.List = len(t.List), append(t.List, Tally{Latest: latest, In: s})
		}
	}
	sum := &t.List[t.last]
	if sum.Runs, sum.Failures = sum.Runs+runs, sum.Failures+failures; latest.Time > sum.Latest.Time {
		sum.Latest, sum.In = latest, s
	}
}
