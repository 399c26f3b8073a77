package memory

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"shellmem/internal/project"
	"shellmem/internal/textfile"
	"shellmem/memory/page"
)

// Only the host that derived an entry archives it, and that host may be away
// when a file grows too long. The entry then waits in an overflow file of the
// host that made room, where recall and search still find it. Its own host
// archives it from there, and once it has, it is dropped.

const overflowFolder = "/overflow"

// overflowFiles lists every host's for a project.
func (v *visit) overflowFiles(p project.Project) (paths []string) {
	for _, dir := range v.hostDirs() {
		for _, name := range v.list(dir + overflowFolder) {
			if slices.Contains(v.projects.Aliases(p).Names, strings.TrimSuffix(name, ".md")) {
				paths = append(paths, dir+overflowFolder+"/"+name)
			}
		}
	}
	return paths
}

// readOverflow returns no document for a namesake's file.
func (v *visit) readOverflow(p project.Project, path string) (source, *page.Document, error) {
	file, err := readSource(path)
	doc := page.Parse(file.raw, p, v.lang)
	if owner := doc.OwnerID(); err != nil || owner != "" && !v.isOwner(p, string(owner)) {
		return file, nil, err
	}
	return file, doc, nil
}

// overflowed returns a project's entries that wait for their hosts.
func (v *visit) overflowed(p project.Project) (blocks []*page.Block, err error) {
	for _, path := range v.overflowFiles(p) {
		if _, doc, err := v.readOverflow(p, path); err != nil {
			return nil, err
		} else if doc != nil {
			blocks = append(blocks, doc.Of()...)
		}
	}
	return blocks, nil
}

// takeOverflow archives this host's entries that others have made room of.
func (d *Draft) takeOverflow() error {
	blocks, err := d.overflowed(d.project)
	for _, b := range blocks {
		if _, held := d.tombs().Holds(b.Key()); held && d.keeps(b) && d.doc.ByID[b.Entry.ID] == nil {
			d.leaving = append(d.leaving, b)
			d.tombs().Release(b.Keys()...)
		}
	}
	return err
}

// writeOverflow adds to this host's file what the draft gave up, and drops what has been seen to.
func (d *Draft) writeOverflow() error {
	dir := project.HostDir(d.home) + overflowFolder + "/"
	current := dir + d.project.Name + ".md"
	paths := slices.DeleteFunc(d.overflowFiles(d.project), func(path string) bool { return !strings.HasPrefix(path, dir) })
	if d.overflow != nil && !slices.Contains(paths, current) {
		paths = append(paths, current)
	}
	for _, path := range paths {
		file, doc, err := d.readOverflow(d.project, path)
		switch {
		case err != nil:
			return err
		case doc == nil && path == current && d.overflow != nil:
			return fmt.Errorf("%s is another project's\nrun 'shellmem save' on the other machines, or delete it", path)
		case doc == nil:
			continue
		}
		doc.Remove(slices.DeleteFunc(doc.Of(), func(b *page.Block) bool {
			return !d.tombs().LetGo(project.SafeName(b.Keeper()), b.Key(), file.modified)
		})...)
		if path == current {
			addOverflow(doc, d.overflow)
		}
		if data := doc.Bytes(); len(doc.Of()) == 0 {
			err = removeFile(path)
		} else if !bytes.Equal(data, file.raw) {
			err = textfile.Write(path, data)
		}
		if d.listings.drop(); err != nil {
			return err
		}
	}
	return nil
}

func addOverflow(d *page.Document, blocks []*page.Block) {
	d.SetOwnerMark(page.Mark("").With(page.FieldProject, string(d.Owner.ID)))
	for _, b := range blocks {
		if old := d.ByID[b.Entry.ID]; old != nil {
			d.Remove(old)
		}
		d.Adopt(b)
	}
}
