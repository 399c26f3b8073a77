package search

import (
	"cmp"
	"path/filepath"
	"slices"

	"shellmem/internal/index"
	"shellmem/internal/parallel"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/store"
)

// pass is one visit to the store for a query.
type pass struct {
	*finder
	*matcher
	reader   *store.Reader
	parts    []store.Part
	livePart *index.Segment
	liveIDs  map[session.ID]bool
	result   *Result
}

func newPass(f *finder, r *store.Reader) *pass {
	p := &pass{finder: f, reader: r, parts: r.Parts(), result: &Result{}, liveIDs: map[session.ID]bool{}}
	if len(f.live) > 0 {
		docs := make([]index.Doc, len(f.live))
		var describer store.Describer
		for i := range f.live {
			docs[i], p.liveIDs[f.live[i].ID] = describer.Doc(uint32(i), &f.live[i]), true
		}
		p.livePart = index.InMemory(docs)
		p.parts = slices.Insert(p.parts, 0, store.Part{Segment: p.livePart})
	}
	return p
}

// projectName also names a project that is too new, or too slight, to be enrolled.
func (f *finder) projectName(id session.ProjectID, root string) string {
	if name, ok := f.names[id]; ok || root == "" {
		return cmp.Or(name, string(id))
	}
	return filepath.Base(root)
}

func (p *pass) run() (*Result, error) {
	var inline filter
	p.matcher = parse(splitQuery(p.query.Text, func(name, value string) bool { return p.take(&inline, name, value) }))
	p.result.Words, p.result.matcher = p.text, p.matcher
	p.wantsFiles = p.flags.admitsAnyFile() && inline.admitsAnyFile()
	if len(p.clauses) == 0 && p.text != "" {
		return p.result, nil // punctuation is not indexed
	}
	if err := p.narrow(p.flags, inline); err != nil {
		return nil, err
	}
	found, err := p.rank()
	if err == nil && p.vector != nil {
		found, err = p.fuse(found)
	}
	if err != nil {
		return nil, err
	}
	if p.query.Shares == nil {
		found = found[:min(len(found), p.query.Limit)]
	}
	var most float32
	for _, f := range found {
		most = max(most, p.value(f.covers))
	}
	for _, f := range found {
		f.OnTopic = f.byMeaning || p.value(f.covers) >= onTopic*most
		p.result.Hits = append(p.result.Hits, f.Hit)
	}
	return p.result, nil
}

// narrow keeps the parts, and the rows in them, that pass the filters.
func (p *pass) narrow(filters ...filter) error {
	// With no words, the latest recordings are wanted, unless files are asked for by kind.
	recordsOnly := len(p.clauses) == 0 && !slices.ContainsFunc(filters, func(f filter) bool { return len(f.kinds) > 0 })
	favoured := project.Project{ID: p.query.Current, Name: p.projectName(p.query.Current, "")}
	err := parallel.Each(len(p.parts), func(_, i int) (err error) {
		part := p.parts[i]
		keep, applied := !part.Empty() && (part.Shelf == "" || !recordsOnly), filters
		if part.Shelf == "" && p.query.RecordsOf != "" {
			applied = append([]filter{{projects: []project.Project{{ID: p.query.RecordsOf}}}}, filters...)
		}
		for n := 0; keep && err == nil && n < len(applied); n++ {
			keep, err = applied[n].apply(part)
		}
		if !keep {
			p.parts[i].Segment = nil
		} else if favoured.ID != "" {
			part.Favoured = projectFacet(part, favoured)
		}
		return err
	})
	p.parts = slices.DeleteFunc(p.parts, func(part store.Part) bool { return part.Segment == nil })
	return err
}
