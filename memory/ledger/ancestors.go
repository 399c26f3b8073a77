package ledger

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"shellmem/memory/page"
)

// keptVersions is how many writes behind another machine may be, and still have its version known.
const keptVersions = 500

// Identify notes that the document which was just observed is the version with the given mark.
func (l *Ledger) Identify(mark string) {
	if _, known := l.own[keyWritten+mark]; known || mark == "" {
		return
	}
	// Dated so that all that is present is no later, and whatever comes next is.
	e := event{removed, l.now}
	var versions []string
	for key, other := range l.own {
		if other.present() {
			e.at = max(e.at, other.at)
		} else if key[:1] == keyWritten {
			versions = append(versions, key)
		}
	}
	if len(versions) >= keptVersions {
		slices.SortFunc(versions, func(a, b string) int { return cmp.Compare(l.own[b].at, l.own[a].at) })
		for _, key := range versions[keptVersions-1:] {
			delete(l.own, key)
		}
	}
	l.own[keyWritten+mark], l.tick = e, max(l.tick, e.at+1)
	l.pending = appendEvent(l.pending, keyWritten+mark, e)
}

// FoundNew reports whether an observed document had a line that no host had heard of.
func (l *Ledger) FoundNew() bool { return l.foundNew }

// Origin is where a version of the file comes from.
type Origin struct {
	Mark     string // of the last version that a host wrote, before any editor had it
	Modified time.Time
}

// ObserveDescent notes that the document which was just observed holds what is left of a version.
// What it lacks of that version's ancestor was deleted, though this host may never have seen it.
func (l *Ledger) ObserveDescent(o Origin) {
	had, _ := l.inherited(o)
	for _, key := range had {
		_, known := l.own[key]
		// An entry goes by its wording, so that one reworded elsewhere is kept.
		if !known && !l.spared[key] && !l.Removed(key) && key[:1] != page.KeyStated && (key[:1] != page.KeyFact || l.own[sessionOf(key)].present()) {
			l.note(removed, key)
		}
	}
}

// inherited returns the keys that a version's ancestor had, unless they have
// been stated again since. It reports whether any ledger knows the ancestor.
func (l *Ledger) inherited(o Origin) (had []string, known bool) {
	version := keyWritten + o.Mark
	for _, events := range l.files {
		if ancestor, ok := events[version]; ok {
			had, known = append(had, hadBy(events, ancestor.at, slices.Collect(maps.Keys(events)))...), true
		}
	}
	return slices.DeleteFunc(had, func(key string) bool {
		return slices.ContainsFunc(l.files, func(events map[string]event) bool {
			e := events[key]
			return (e.what == stated || e.what == coined) && e.at > cmp.Or(events[version].at, o.Modified.UnixMilli())
		})
	}), known
}
