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
	if err := w.mend(w.build); err != nil {
		return err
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
	built, err := w.build(tail, &segmentOutput{w: w})
	clear(w.unindexed)
	if w.unindexed, w.unindexedBytes = w.unindexed[:0], 0; err != nil {
		return err
	}
	absorbed := slices.Clone(w.meta.Segments[start:])
	w.meta.Segments = append(w.meta.Segments[:start], built...)
	return w.retire(absorbed)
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

// build is the maker that indexes the text of a segment's records.
func (w *Writer) build(whole segment, out *segmentOutput) (built []segment, err error) {
	for from := whole.From; from < whole.To; from = built[len(built)-1].To {
		s := out.newSegment()
		s.From = from
		records, err := w.gather(&s, whole.To)
		if err == nil {
			err = s.write(records, out.sink)
		}
		if built = append(built, s); err != nil {
			return nil, err
		}
	}
	return built, nil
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
	records := make([]session.Record, 0, min(limit-s.From, segmentRecords))
	err := w.each(s.From, limit, true, func(n uint32, r *session.Record) bool {
		records, s.Bytes, s.To = append(records, *r), s.Bytes+textSize(r), n+1
		// The slack keeps a mended segment in one piece.
		return len(records) < segmentRecords*9/8 && s.Bytes < segmentBytes*9/8
	})
	return records, err
}

func (s *segment) write(records []session.Record, sink index.Sink) (err error) {
	docs := make([]index.Doc, 0, len(records))
	moments := make([]moment, 0, len(records))
	var describer Describer
	for i := range records {
		if r := &records[i]; r.ID != "" {
			docs = append(docs, describer.Doc(s.From+uint32(i), r))
			moments = append(moments, moment{r.Started.UnixMicro(), s.From + uint32(i)})
		}
	}
	if s.Info, err = index.Build(docs, s.prefix(), sink); err != nil {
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
		err = errors.Join(err, s.writeTimeline(project, moments, sink))
	}
	return errors.Join(err, s.writeIDs(records, sink))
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
