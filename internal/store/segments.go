package store

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"shellmem/internal/index"
	"shellmem/internal/session"
)

// segment indexes a range of record numbers, or some files of a shelf. It is
// never changed: merging and mending both build a new one from the records.
type segment struct {
	index.Info
	ID    uint32 `json:"id"`
	From  uint32 `json:"from,omitempty"`
	To    uint32 `json:"to,omitempty"`
	Bytes int    `json:"bytes"` // of text
	Stale bool   `json:"stale,omitempty"`
}

// The keys that the store adds to a segment, beside those of the index.
const (
	keyHashes   = 'h' // the hash of each passage
	keyIDs      = 'i' // pages: record ID → number
	keyPassages = 'n' // block number → compressed passages
	keyTimeline = 't' // project or nothing, 0, last moment → moments
)

// A segment is built in memory, which these limits bound.
const (
	segmentRecords = 1 << 17
	segmentBytes   = 48 << 20
	// mergeWidth segments of about one size become one.
	mergeWidth = 4
)

func (s segment) prefix() []byte       { return numberKey(keySegment, s.ID) }
func (s segment) key(kind byte) []byte { return append(s.prefix(), kind) }

func textSize(r *session.Record) int { return len(r.Command) + len(r.Output) }

func (w *Writer) newSegment() segment {
	w.meta.NextSegment++
	return segment{ID: w.meta.NextSegment - 1}
}

// invalidate must come before a record changes, so that after a crash the
// index is known to be wrong.
func (w *Writer) invalidate(n uint32) error {
	i := slices.IndexFunc(w.meta.Segments, func(s segment) bool { return s.From <= n && n < s.To })
	if i < 0 {
		w.unindexed = nil
		return nil
	}
	if w.meta.Segments[i].Stale {
		return nil
	}
	w.meta.Segments[i].Stale = true
	return w.commitMeta()
}

// lags reports whether an update ended before it had indexed what it wrote.
func (m *meta) lags() bool {
	var covered uint32
	for _, s := range m.Segments {
		if covered = s.To; s.Stale {
			return true
		}
	}
	return covered < m.Records
}

// updateIndex mends the stale segments and covers the new records.
func (w *Writer) updateIndex() error {
	if err := w.commitMeta(); err != nil {
		return err
	}
	for i, s := range slices.Backward(slices.Clone(w.meta.Segments)) { // one may become several
		if s.Stale {
			if err := w.rebuild(i, i+1, s.From, s.To); err != nil {
				return err
			}
		}
	}
	end := len(w.meta.Segments)
	tail := segment{To: w.meta.Records, Bytes: w.unindexedBytes}
	if end > 0 {
		tail.From = w.meta.Segments[end-1].To
	}
	if tail.From == tail.To {
		return nil
	}
	start, tail := absorb(w.meta.Segments, tail)
	err := w.rebuild(start, end, tail.From, tail.To)
	clear(w.unindexed)
	w.unindexed, w.unindexedBytes = w.unindexed[:0], 0
	return err
}

// absorb widens a new segment over those before it, like a carry in a counter,
// so that there are few segments and a record is indexed again only a few times.
func absorb(segments []segment, tail segment) (start int, merged segment) {
	for start = len(segments); start >= mergeWidth-1; start -= mergeWidth - 1 {
		merged = tail
		for _, s := range segments[start-mergeWidth+1 : start] {
			merged.From, merged.Bytes = min(merged.From, s.From), merged.Bytes+s.Bytes
		}
		oldest, records := segments[start-mergeWidth+1], merged.To-merged.From
		// A merge holds the lock during a save, so it stays well below the limits of an import.
		if 2*(oldest.To-oldest.From) > records || records > segmentRecords/2 || merged.Bytes > segmentBytes/2 {
			break
		}
		tail = merged
	}
	return start, tail
}

// rebuild replaces Segments[start:end] with an index of the records from..to.
func (w *Writer) rebuild(start, end int, from, to uint32) error {
	var built []segment
	for from < to {
		s := w.newSegment()
		s.From = from
		records, err := w.gather(&s, to)
		if err == nil {
			err = w.writeSegment(&s, records)
		}
		if err != nil {
			return err
		}
		built, from = append(built, s), s.To
	}
	old := slices.Clone(w.meta.Segments[start:end])
	w.meta.Segments = slices.Replace(w.meta.Segments, start, end, built...)
	return w.retire(old)
}

// retire removes the keys of segments that the meta no longer lists.
func (w *Writer) retire(segments []segment) error {
	if err := w.commitMeta(); err != nil {
		return err
	}
	for _, s := range segments {
		if err := w.removeFrom(s.prefix(), s.prefix()); err != nil {
			return err
		}
	}
	return w.commit()
}

// gather reads the records of s, up to limit or until it is full.
func (w *Writer) gather(s *segment, limit uint32) ([]session.Record, error) {
	inMemory := w.meta.Records - uint32(len(w.unindexed))
	if s.From == inMemory && limit == w.meta.Records {
		s.To, s.Bytes = limit, w.unindexedBytes
		return w.unindexed, nil
	}
	var records []session.Record
	// The slack keeps a mended segment in one piece.
	for s.To = s.From; s.To < limit && len(records) < segmentRecords*9/8 && s.Bytes < segmentBytes*9/8; s.To++ {
		e, err := w.entry(s.To, true)
		if err != nil {
			return nil, err
		}
		records, s.Bytes = append(records, e.Record), s.Bytes+textSize(&e.Record)
	}
	return records, nil
}

func (w *Writer) writeSegment(s *segment, records []session.Record) (err error) {
	docs := make([]index.Doc, 0, len(records))
	moments := make([]moment, 0, len(records))
	var describer Describer
	for i := range records {
		if r := &records[i]; r.ID != "" {
			docs = append(docs, describer.Doc(s.From+uint32(i), r))
			moments = append(moments, moment{r.Started.UnixMicro(), s.From + uint32(i)})
		}
	}
	if s.Info, err = index.Build(docs, s.prefix(), w.stream); err != nil {
		return err
	}
	slices.SortFunc(moments, moment.compare)
	byProject := map[session.ProjectID][]moment{"": moments}
	for _, m := range moments {
		if project := records[m.number-s.From].ProjectID; project != "" {
			byProject[project] = append(byProject[project], m)
		}
	}
	for project, moments := range byProject {
		err = errors.Join(err, s.writeTimeline(project, moments, w.stream))
	}
	return errors.Join(err, s.writeIDs(records, w.stream))
}

func (s segment) writeIDs(records []session.Record, sink index.Sink) error {
	type numbered struct {
		id     string
		offset int
	}
	ids := make([]numbered, 0, len(records))
	for i := range records {
		if records[i].ID != "" {
			ids = append(ids, numbered{string(records[i].ID), i})
		}
	}
	slices.SortFunc(ids, func(a, b numbered) int { return strings.Compare(a.id, b.id) })
	pages := index.Pages{Prefix: s.key(keyIDs), Sink: sink}
	var value []byte
	for _, n := range ids {
		value = binary.AppendUvarint(value[:0], uint64(n.offset))
		if err := pages.Add(n.id, value); err != nil {
			return err
		}
	}
	return pages.Flush()
}

// Reindex builds the index of the records again, and drops that of the shelves.
func (w *Writer) Reindex() error {
	for i := range w.meta.Segments {
		w.meta.Segments[i].Stale = true
	}
	return errors.Join(w.updateIndex(), w.dropShelves())
}
