package store

import (
	"bytes"
	"errors"
	"runtime"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"
	"golang.org/x/sync/errgroup"

	"shellmem/internal/index"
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
		var retired []segment
		for i, s := range group {
			at := slices.Index(w.meta.Segments, s)
			if w.meta.Segments = slices.Replace(w.meta.Segments, at, at+1, made[i]...); made[i][0].ID != s.ID {
				retired = append(retired, s)
			}
		}
		if err := w.retire(retired); err != nil {
			return err
		}
	}
	return nil
}

// thin returns the maker for a segment that has only lost records. It edits the
// segment, which stays stale until that is done, and is built anew after a crash.
func (w *Writer) thin(lost []uint32) maker {
	gone := roaring.BitmapOf(lost...).Contains
	isGone := func(m moment) bool { return gone(m.number) }
	return func(s segment, out *segmentOutput) ([]segment, error) {
		keys := w.keysOf(s)
		_, mapped := keys.keyValues.(tables)
		editor := index.Editor{Sink: out.sink, Walk: func(prefix []byte, yield func(key, value []byte) bool) error {
			return keys.walk(prefix, nil, false, func(key, value []byte) bool {
				if !mapped {
					value = bytes.Clone(value)
				}
				return yield(key, value)
			})
		}}
		info, err := (&index.Segment{Info: s.Info, Prefix: s.prefix()}).Remove(gone, editor)
		timelineErr := editor.Edit(s.key(keyTimeline), func(key, page []byte) ([]byte, error) {
			moments, err := decodeMoments(page)
			if err != nil || !slices.ContainsFunc(moments, isGone) {
				return page, err
			}
			project, _, _ := bytes.Cut(key[len(s.key(keyTimeline)):], []byte{0})
			return editor.Rewrite(key, func(sink index.Sink) error {
				return s.writeTimeline(session.ProjectID(project), slices.DeleteFunc(moments, isGone), sink)
			})
		})
		idErr := editor.EditPages(s.key(keyIDs), func(_, offset []byte) ([]byte, error) {
			if gone(s.From + uint32((&index.Decoder{Data: offset}).Uint())) {
				return nil, nil
			}
			return offset, nil
		})
		s.Info, s.Stale = info, false
		return []segment{s}, errors.Join(err, timelineErr, idErr)
	}
}
