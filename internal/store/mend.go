package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"runtime"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"
	"golang.org/x/sync/errgroup"

	"shellmem/internal/index"
	"shellmem/internal/parallel"
	"shellmem/internal/session"
)

// A maker writes the segments that take the place of a stale one.
type maker func(stale segment, out *segmentOutput) ([]segment, error)

// segmentOutput lets several makers write at once.
type segmentOutput struct {
	mu sync.Mutex
	w  *Writer
}

func (o *segmentOutput) newSegment() segment {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.w.newSegment()
}

func (o *segmentOutput) sink(key, value []byte) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.w.stream(key, value)
}

// mend replaces the stale segments. Each is built in memory, so only a few are at once.
func (w *Writer) mend(remake maker) error {
	if err := w.commitMeta(); err != nil {
		return err
	}
	stale := slices.DeleteFunc(slices.Clone(w.meta.Segments), func(s segment) bool { return !s.Stale })
	for group := range slices.Chunk(stale, min(runtime.GOMAXPROCS(0), 4)) {
		var makers errgroup.Group
		out, made := &segmentOutput{w: w}, make([][]segment, len(group))
		for i, s := range group {
			makers.Go(func() (err error) {
				made[i], err = remake(s, out)
				return err
			})
		}
		if err := makers.Wait(); err != nil {
			return err
		}
		for i, s := range group {
			at := slices.Index(w.meta.Segments, s)
			w.meta.Segments = slices.Replace(w.meta.Segments, at, at+1, made[i]...)
		}
		if err := w.retire(group); err != nil {
			return err
		}
	}
	return nil
}

// thin returns the maker for a segment that has only lost records.
func (w *Writer) thin(lost []uint32) maker {
	gone := roaring.BitmapOf(lost...).Contains
	return func(stale segment, out *segmentOutput) ([]segment, error) {
		s, keys := out.newSegment(), w.keysOf(stale)
		s.From, s.To, s.Bytes = stale.From, stale.To, stale.Bytes
		old := index.Segment{Info: stale.Info, Source: keys, Prefix: stale.prefix()}
		walk := func(prefix []byte, yield func(key, value []byte) bool) error {
			return keys.walk(prefix, nil, false, yield)
		}
		prefix := s.prefix()
		indexed := parallel.Ahead(func() (index.Info, error) { return old.Without(gone, walk, prefix, out.sink) })

		var indexErr, timelineErr, idErr error
		err := walk(stale.key(keyTimeline), func(key, page []byte) bool {
			project, _, _ := bytes.Cut(key[len(stale.key(keyTimeline)):], []byte{0})
			var moments []moment
			if moments, timelineErr = decodeMoments(page); timelineErr == nil {
				timelineErr = s.writeTimeline(session.ProjectID(project), slices.DeleteFunc(moments, func(m moment) bool { return gone(m.number) }), out.sink)
			}
			return timelineErr == nil
		})

		ids := index.Pages{Prefix: s.key(keyIDs), Sink: out.sink}
		scanErr := w.scanIDs(stale, "", func(id []byte, n uint32) bool {
			if !gone(n) {
				idErr = ids.Add(string(id), binary.AppendUvarint(nil, uint64(n-s.From)))
			}
			return idErr == nil
		})
		s.Info, indexErr = indexed()
		return []segment{s}, errors.Join(indexErr, err, timelineErr, scanErr, idErr, ids.Flush())
	}
}
