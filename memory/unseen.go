package memory

import (
	"slices"
	"time"
)

// side is one of two conflicting versions of a file.
type side struct {
	doc     *document
	written time.Time
}

// only returns the entries that s has and the other side lacks.
func (s side) only(other side) []*block {
	return slices.DeleteFunc(s.doc.of(), func(b *block) bool { return other.doc.byID[b.entry.ID] != nil })
}

// inferRemovals finds lines that were deleted in an editor with no save before
// the sync, and so have no tombstone. A line that a host had seen, and that its
// own version lacks, was deleted there. Which version is whose shows in an
// entry that only the other host has seen; if that is unclear, every line stays.
func (l *ledger) inferRemovals(mine, theirs side) {
	author := func(s, other side) map[string]event {
		for _, b := range s.only(other) {
			for _, peer := range l.peers {
				if _, known := l.own[b.key()]; !known && peer[b.key()].present() {
					return peer
				}
			}
		}
		return nil
	}
	peer, rival := author(theirs, mine), author(mine, theirs)
	if (peer == nil) == (rival == nil) {
		return
	} else if peer == nil {
		peer, mine, theirs = rival, theirs, mine
	}
	// An old copy of the peer's own, which it has merged already, is not ours either.
	if slices.ContainsFunc(mine.doc.of(), func(b *block) bool {
		own := l.own[b.key()]
		return peer[b.key()].present() && (!own.present() || own.at > mine.written.Add(time.Second).UnixMilli())
	}) {
		return
	}
	bury := func(events map[string]event, own, other side) {
		for _, b := range other.only(own) {
			if e := events[b.key()]; e.present() && e.at < own.written.UnixMilli() {
				l.note(removed, b.key())
			}
		}
	}
	bury(l.own, mine, theirs)
	bury(peer, theirs, mine)
}
