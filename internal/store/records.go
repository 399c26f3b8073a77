package store

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"time"

	"shellmem/internal/parallel"
	"shellmem/internal/session"
)

// Query selects records or summaries. Its zero value is all, oldest first.
type Query struct {
	Session      session.ID
	Project      session.ProjectID
	Since, Until time.Time // Since is included and Until is not
	Ticket       string    // only the summaries that name a ticket with this number
	Backward     bool
	Output       bool // read each record's output too
	// Line, if set, is asked from several goroutines about each [session.Record.Effective],
	// and spares the records that it refuses from being decoded.
	Line   func(string) bool
	Within int // how many records are looked at, if not all
}

func (q Query) admits(id session.ID, project session.ProjectID, at time.Time) bool {
	return (q.Session == "" || q.Session == id) && (q.Project == "" || q.Project == project) &&
		(q.Since.IsZero() || !at.Before(q.Since)) && (q.Until.IsZero() || at.Before(q.Until))
}

// span is the query's times in microseconds, both included.
func (q Query) span() (from, to int64) {
	from, to = math.MinInt64, math.MaxInt64
	if !q.Since.IsZero() {
		from = q.Since.UnixMicro()
	}
	if !q.Until.IsZero() {
		to = q.Until.UnixMicro()
	}
	return from, to
}

// Records yields records in the order they started, then in the order they were put.
func (r *Reader) Records(q Query) iter.Seq2[session.Record, error] {
	return func(yield func(session.Record, error) bool) {
		if err := r.entries(q, func(_ uint32, e entry) bool { return yield(e.Record, nil) }); err != nil {
			yield(session.Record{}, err)
		}
	}
}

func (r *Reader) entries(q Query, yield func(n uint32, e entry) bool) error {
	moments := r.timeline
	if q.Session != "" {
		moments = r.sessionMoments
	}
	// A long read takes ever more at a time, on every processor; a short one wastes nothing.
	const widest = 512
	var numbers []uint32
	var batch []entry
	var readErr error
	more, seen := true, 0
	flush := func() {
		batch = slices.Grow(batch[:0], len(numbers))[:len(numbers)]
		readErr = parallel.Each((len(numbers)+blockRecords-1)/blockRecords, func(_, part int) (err error) {
			for i := part * blockRecords; i < min(len(numbers), (part+1)*blockRecords) && err == nil; i++ {
				batch[i], err = r.entryIf(numbers[i], q.Output, q.Line)
			}
			return err
		})
		for i := 0; i < len(batch) && more && readErr == nil; i++ {
			e := &batch[i]
			more = e.ID == "" || !q.admits(e.Session, e.ProjectID, e.Started) || yield(numbers[i], *e)
		}
		numbers = numbers[:0]
	}
	err := moments(q, func(m moment) bool {
		if numbers, seen = append(numbers, m.number), seen+1; len(numbers) > min(max(seen, q.Within)/8, widest) {
			flush()
		}
		return more && readErr == nil && seen != q.Within
	})
	if len(numbers) > 0 && err == nil {
		flush()
	}
	return cmp.Or(err, readErr)
}

// moment places a record in time.
type moment struct {
	micros int64
	number uint32
}

func (m moment) compare(other moment) int {
	return cmp.Or(cmp.Compare(m.micros, other.micros), cmp.Compare(m.number, other.number))
}

func (r *Reader) sessionNumbers(id session.ID) ([]uint32, error) {
	data, err := r.data.Get(textKey(keySession, string(id)))
	if err != nil {
		return nil, err
	}
	return decodeNumbers(data)
}

func (r *Reader) sessionMoments(q Query, yield func(moment) bool) error {
	numbers, err := r.sessionNumbers(q.Session)
	if err != nil {
		return err
	}
	var moments []moment
	for _, n := range numbers {
		e, err := r.entry(n, false)
		if err != nil {
			return err
		}
		if q.admits(e.Session, e.ProjectID, e.Started) {
			moments = append(moments, moment{e.Started.UnixMicro(), n})
		}
	}
	if slices.SortFunc(moments, moment.compare); q.Backward {
		slices.Reverse(moments)
	}
	slices.Values(moments)(yield)
	return nil
}
