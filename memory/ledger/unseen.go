package ledger

import (
	"maps"
	"slices"
	"strings"

	"shellmem/memory/page"
)

// A line deleted in an editor has no tombstone until its machine next writes.
// If a conflict comes first, one version has the line and the other lacks it,
// just as if it had been added. It was deleted if the version that lacks it
// comes from one that had it. A version with a mark says which one it comes
// from. Of one without, the ledgers can often show it. Where nothing does, the
// line stays: to lose one is worse than to see one again.

// Version is one of the conflicting versions of a file.
type Version struct {
	Doc *page.Document
	Raw []byte
	Origin
	// Extract is set if it may be a copy that a person made, and cut down for some other use.
	Extract bool
}

// side is a version, as the ledgers see it.
type side struct {
	doc     *page.Document
	has     map[string]bool // its keys
	written int64
}

func (v Version) side() side {
	s := side{v.Doc, map[string]bool{}, v.Modified.UnixMilli()}
	for _, b := range v.Doc.Blocks {
		for _, key := range b.Keys() {
			s.has[key] = true
		}
	}
	return s
}

// lacking returns the keys that the other side has and s has not. An entry is
// known by its wording where it has one, so that one reworded there is kept.
func (s side) lacking(other side) (keys []string) {
	for _, b := range other.doc.Blocks {
		own := b.Keys()
		if len(own) > 1 && b.Form != page.FormSession {
			own = own[1:]
		} else if len(own) > 1 && !s.has[own[0]] {
			own = own[:1]
		}
		for _, key := range own {
			if !s.has[key] {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// InferRemovals makes tombstones of what was deleted from any of the versions.
func (l *Ledger) InferRemovals(versions []Version) {
	hosts := slices.AppendSeq([]map[string]event{l.own}, maps.Values(l.peers))
	sides := make([]side, len(versions))
	for i, v := range versions {
		sides[i] = v.side()
	}
	settled := haveSettled(hosts)
	var deleted []string
	for i, v := range versions {
		// A version that some host has merged lacks whatever was added since.
		key := keyMerged + page.Hash(string(v.Raw))
		if len(versions) < 2 || l.Removed(key) {
			continue
		}
		deleted = append(deleted, key)
		had, known := l.inherited(v.Origin)
		for n, other := range sides {
			if n == i || v.Extract {
				continue
			}
			c := comparison{short: sides[i], long: other, missing: sides[i].lacking(other), extra: other.lacking(sides[i]), hosts: hosts}
			if known {
				deleted = append(deleted, slices.DeleteFunc(c.missing, func(key string) bool { return !slices.Contains(had, key) })...)
			} else if deleted = append(deleted, c.outlasted()...); settled && v.Mark == "" {
				deleted = append(deleted, c.knownToAll()...)
			}
		}
	}
	for _, key := range deleted {
		if !l.Removed(key) && !l.spared[key] {
			l.note(removed, key)
		}
	}
}

// haveSettled reports whether every host has written since the last conflict. Until
// then, one may be editing the version that won it, which lacks that host's own lines.
func haveSettled(hosts []map[string]event) bool {
	var merged int64
	wrote := make([]int64, len(hosts))
	for n, host := range hosts {
		for key, e := range host {
			if wrote[n] = max(wrote[n], e.at); strings.HasPrefix(key, keyMerged) {
				merged = max(merged, e.at)
			}
		}
	}
	return slices.Min(wrote) >= merged
}

// comparison asks which of the keys that short lacks were deleted from it.
type comparison struct {
	short, long    side
	missing, extra []string           // what short lacks, and what only it has
	hosts          []map[string]event // their ledgers, this host's first
}

// hadBy returns those of the keys that a host had in its file by a given time.
func hadBy(host map[string]event, at int64, keys []string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !host[key].present() || host[key].at > at })
}

// alone reports whether no other host than the nth has a trace of the key.
func (c comparison) alone(n int, key string) bool {
	for i, host := range c.hosts {
		if _, known := host[key]; known && i != n {
			return false
		}
	}
	return true
}

// isStateOf reports whether s is the file exactly as a host last saw it.
func (s side) isStateOf(host map[string]event) bool {
	present := 0
	for key, e := range host {
		if e.present() {
			if present++; !s.has[key] {
				return false
			}
		}
	}
	return present == len(s.has)
}

// outlasted finds what a host had before it wrote something that short has.
func (c comparison) outlasted() (deleted []string) {
	for n, host := range c.hosts {
		// A session has one origin. A note or task may also have been added on a
		// machine whose ledger has yet to arrive, as every ticket is.
		trustsNotes := n > 0 || !c.long.isStateOf(host)
		var latest int64
		for _, b := range c.short.doc.Of() {
			key := b.Key()
			if !b.Entry.Derived && trustsNotes && b.Entry.Tickets() == nil {
				key = b.Version()
			} else if !b.Entry.Derived || b.Entry.Kind != page.KindSession {
				continue
			}
			rivalled := slices.ContainsFunc(slices.Delete(slices.Clone(c.hosts), n, n+1), func(other map[string]event) bool {
				return other[key].what == coined || other[key].what == stated
			})
			if host[key].what == coined && !rivalled {
				latest = max(latest, host[key].at)
			}
		}
		deleted = append(deleted, hadBy(host, latest, c.missing)...)
	}
	return deleted
}

// knownToAll finds what every host that can have written short had by then.
func (c comparison) knownToAll() []string {
	// If the hosts all agree with long, short comes from elsewhere: a phone, or the past.
	if len(c.hosts) < 2 || !slices.ContainsFunc(c.hosts, func(host map[string]event) bool { return !c.long.isStateOf(host) }) {
		return nil
	}
	deleted, likely := c.missing, false
	for n, host := range c.hosts {
		wroteLong := slices.ContainsFunc(c.missing, func(key string) bool { return host[key].present() && c.alone(n, key) }) ||
			slices.ContainsFunc(c.extra, func(key string) bool { return host[key].what == removed && c.keptByOthers(n, key) })
		if !wroteLong {
			deleted, likely = hadBy(host, c.short.written, deleted), likely || c.mayHaveWritten(host)
		}
	}
	if !likely {
		return nil
	}
	return deleted
}

func (c comparison) keptByOthers(n int, key string) bool {
	for i, host := range c.hosts {
		if i != n && !host[key].present() {
			return false
		}
	}
	return true
}

// mayHaveWritten is false if short has something that others had seen, and the host had not by then.
func (c comparison) mayHaveWritten(host map[string]event) bool {
	const writeToLedger = 1000 // milliseconds
	for key := range c.short.has {
		if e := host[key]; (!e.present() || e.at > c.short.written+writeToLedger) &&
			slices.ContainsFunc(c.hosts, func(other map[string]event) bool {
				return other[key].present() && other[key].at <= c.short.written+writeToLedger
			}) {
			return false
		}
	}
	return true
}
