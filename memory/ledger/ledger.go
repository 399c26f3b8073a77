// Package ledger remembers which entries a hot file has had, and which were removed.
//
// It is how a line deleted in an editor is noticed, and kept from coming back.
// It holds no text, and each host writes only its own, so it syncs without conflicts.
package ledger

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"shellmem/internal/textfile"
	"shellmem/memory/page"
)

// event is what a host last knew of one key: an entry's id, or one version of it.
type event struct {
	what byte
	at   int64 // milliseconds
}

const (
	seen    = '+' // found in the file
	stated  = '^' // put there, which outranks an earlier removal
	coined  = '*' // put there, and no host had ever heard of it
	removed = '-' // a tombstone
	lapsed  = '.' // gone by itself, and free to return
)

// Ledger is what this host and the others know of one hot file.
type Ledger struct {
	path    string
	own     map[string]event
	others  map[string]event            // their latest statement or removal
	peers   map[string]map[string]event // by the folder of each other host, even one that has no ledger
	files   []map[string]event          // every ledger by itself, own too
	spared  map[string]bool             // in an overflow file, and so not deleted
	now     int64
	tick    int64 // now or, if the clock says otherwise, just after what was last found present
	lines   int
	pending []byte

	foundNew bool
}

// Extension is that of a ledger's file, which is named after its project's id.
const Extension = ".ids"

// Load reads a hot file's ledgers, which need not exist: each in its host's
// folder, and own among them. The spared entries are out of the file, but not deleted.
func Load(own string, paths []string, spared []*page.Block, now time.Time) (*Ledger, error) {
	l := &Ledger{
		path: own, now: now.UnixMilli(),
		own: map[string]event{}, others: map[string]event{}, peers: map[string]map[string]event{}, spared: map[string]bool{},
	}
	for _, path := range paths {
		text, err := textfile.Raw(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		events, lines := parseLedger(text, l.now)
		if l.files = append(l.files, events); path == l.path {
			l.own, l.lines = events, lines
			continue
		}
		for key, e := range events {
			if e.what != seen && e.what != lapsed && e.outranks(l.others[key]) {
				l.others[key] = e
			}
		}
		// A host has several if it has known the project by several ids.
		dir := filepath.Dir(path)
		if former := l.peers[filepath.Base(dir)]; former != nil {
			events = maps.Clone(events)
			for key, e := range former {
				if e.outranks(events[key]) {
					events[key] = e
				}
			}
		}
		if dir != filepath.Dir(own) {
			l.peers[filepath.Base(dir)] = events
		}
	}
	l.tick = l.now
	for key, e := range l.own {
		if e.present() || key[:1] == keyWritten {
			l.tick = max(l.tick, e.at+1)
		}
	}
	for _, b := range spared {
		for _, key := range b.Keys() {
			l.spared[key] = true
		}
	}
	return l, nil
}

func parseLedger(text string, now int64) (events map[string]event, lines int) {
	events = make(map[string]event, strings.Count(text, "\n")*3/4)
	for line := range strings.Lines(text) {
		lines++
		key, when, _ := strings.Cut(page.Chomp(line), " ")
		at, err := strconv.ParseInt(when, 36, 64)
		switch {
		case err != nil || len(key) < 2 || page.Chomp(line) == line: // cut short by a crash
		case event{key[0], at}.outlived(key[1:], now):
			delete(events, key[1:])
		default:
			events[key[1:]] = event{key[0], at}
		}
	}
	return events, lines
}

func (e event) outranks(other event) bool {
	return e.at > other.at || e.at == other.at && e.what > other.what
}

// These keys are of no entry.
const (
	keyOnce    = "o" // something that must happen only once
	keyMerged  = "m" // a version of the file that was merged
	keyWritten = "w" // then the mark of a version that the host has had
)

// outlived keeps a ledger from growing with the years.
func (e event) outlived(key string, now int64) bool {
	const day = 24 * 60 * 60 * 1000
	switch kind := key[:1]; {
	case e.present():
		return false
	case e.what == lapsed && kind != page.KeySession:
		return true
	case kind == page.KeySession || kind == page.KeyFact:
		return now-e.at > 30*day // only a session that is still open is saved again
	case kind == page.KeyStated || kind == page.KeyVersion || kind == keyMerged:
		return now-e.at > 365*day // as long as another machine may stay away
	}
	return false
}

func (e event) present() bool { return e.what == seen || e.what == stated || e.what == coined }

func (l *Ledger) latest(key string) event {
	// To other hosts, a session that we archived looks deleted.
	if e := l.own[key]; e.what == lapsed || e.what != seen && e.outranks(l.others[key]) {
		return e
	}
	return l.others[key]
}

// Removed reports whether the last word of any host on the key is a tombstone.
func (l *Ledger) Removed(key string) bool { return l.latest(key).what == removed }

// RemovedBefore reports whether the key has a tombstone from before t.
func (l *Ledger) RemovedBefore(key string, t time.Time) bool {
	return l.Removed(key) && l.latest(key).at < t.UnixMilli()
}

// Holds reports whether this host last knew the key to be in the file, and since when.
func (l *Ledger) Holds(key string) (since time.Time, ok bool) {
	e := l.own[key]
	return time.UnixMilli(e.at), e.present()
}

// LetGo reports whether another host has parted with the key, as far as its writes since a given time show.
func (l *Ledger) LetGo(folder, key string, since time.Time) bool {
	events := l.peers[folder]
	if e, known := events[key]; known {
		return !e.present()
	}
	// It may have forgotten the key, or not yet have heard of it.
	return slices.ContainsFunc(slices.Collect(maps.Values(events)), func(e event) bool { return e.at > since.UnixMilli() })
}

// Knows reports whether any host has a trace of the key.
func (l *Ledger) Knows(key string) bool {
	_, known := l.own[key]
	for _, events := range l.peers {
		_, there := events[key]
		known = known || there
	}
	return known
}

func (l *Ledger) note(what byte, key string) {
	// Whatever the clocks say, this comes after what we know of.
	e := event{what, max(l.now, l.own[key].at+1, l.others[key].at+1)}
	if what == coined {
		e.at = max(e.at, l.tick+1) // after what the same visit found
	} else if e.present() {
		e.at = max(e.at, l.tick)
	}
	if l.own[key] = e; e.outlived(key, l.now) {
		delete(l.own, key)
	}
	l.pending = appendEvent(l.pending, key, e)
}

func appendEvent(data []byte, key string, e event) []byte {
	return fmt.Appendf(data, "%c%s %s\n", e.what, key, strconv.FormatInt(e.at, 36))
}

// Once reports whether this is the first time that the named thing happens.
func (l *Ledger) Once(name ...string) bool {
	key := keyOnce + page.Hash(name...) + page.Hash(append(name, "")...)[:4]
	if l.Removed(key) {
		return false
	}
	l.note(removed, key)
	return true
}

// Release lets keys go without a tombstone.
func (l *Ledger) Release(keys ...string) {
	for _, key := range keys {
		if l.own[key].present() {
			l.note(lapsed, key)
		}
	}
}

// ReleaseAll is [Ledger.Release] for every key.
func (l *Ledger) ReleaseAll() { l.Release(slices.Collect(maps.Keys(l.own))...) }

// Observe brings the ledger up to date with the keys of a document that was written
// at the given time or, if that is zero, by us just now: what it lacks has been removed.
func (l *Ledger) Observe(keys iter.Seq[string], written time.Time) {
	here := make(map[string]bool, len(l.own))
	for key := range keys {
		if here[key] = true; l.own[key].present() {
			continue
		}
		unheard := !l.Knows(key)
		switch l.foundNew = l.foundNew || unheard; {
		case written.IsZero() && unheard:
			l.note(coined, key)
		// Another host's tombstone can arrive before its file does.
		case written.IsZero(), l.own[key].what == removed, l.RemovedBefore(key, written):
			l.note(stated, key)
		default:
			l.note(seen, key)
		}
	}
	for key, e := range l.own {
		switch {
		case !e.present() || here[key] || l.spared[key]:
		case strings.HasPrefix(key, page.KeyFact) && !here[sessionOf(key)]:
			l.note(lapsed, key) // its session's tombstone covers it
		default:
			l.note(removed, key)
		}
	}
}

func sessionOf(fact string) string { return page.KeySession + fact[1:min(len(fact), 1+page.IDLength)] }

// Save writes what this host has noted.
func (l *Ledger) Save() error {
	if len(l.pending) == 0 {
		return nil
	}
	if l.lines > len(l.own)*3/2+100 {
		var data []byte
		for _, key := range slices.Sorted(maps.Keys(l.own)) {
			data = appendEvent(data, key, l.own[key])
		}
		return textfile.Write(l.path, data)
	}
	if err := os.MkdirAll(filepath.Dir(l.path), textfile.DirMode); err != nil {
		return err
	}
	f, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, textfile.FileMode)
	if err != nil {
		return err
	}
	_, err = f.Write(l.pending)
	return errors.Join(err, f.Close())
}
