package memory

import (
	"bytes"
	"path/filepath"

	"shellmem/internal/project"
	"shellmem/memory/ledger"
	"shellmem/memory/page"
)

func (v version) origin() ledger.Origin {
	return ledger.Origin{Mark: v.doc.OwnerMark().Get(page.FieldVersion), Modified: v.modified}
}

// markVersion writes into a shared file which version of it this is. Whatever
// an editor makes of the file keeps that mark, and so names its ancestor. It
// returns the version, or nothing if the mark does not give it.
//
// Under Git a file has none, since the line would conflict at every merge.
func (d *Draft) markVersion() (version string) {
	m := d.doc.OwnerMark()
	old := m.Get(page.FieldVersion)
	if old == "" && len(d.hostDirs()) < 2 && d.copies == nil {
		return ""
	}
	if _, inGit := project.FindCheckout(filepath.Dir(d.file.path), ""); !inGit {
		version = d.doc.Fingerprint()
	}
	if version == old {
		return version
	}
	// Every write can cause a conflict, so the mark alone is worth one only for lines that no version has had.
	if d.onlyMarked = bytes.Equal(d.doc.Bytes(), d.file.raw); d.onlyMarked && (old == "" || version == "" || !d.tombs().FoundNew()) {
		return ""
	}
	d.doc.SetOwnerMark(m.With(page.FieldVersion, version))
	return version
}
