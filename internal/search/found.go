package search

import (
	"slices"
	"strings"

	"shellmem/internal/index"
	"shellmem/internal/kb"
	"shellmem/internal/records"
	"shellmem/internal/session"
	"shellmem/internal/store"
	"shellmem/memory"
)

// found is a hit while it is ranked.
type found struct {
	Hit
	covers uint64
	// What reading the text adds to the score of the index, and then multiplies it by.
	nearness, factor float64
	// head is set for a command.
	head      string
	project   uint32
	byMeaning bool
	// Hits with one identity are repeats. Those of one whole are parts of a
	// file or a session, where ref is their order.
	identity, whole string
	ref             uint32
}

// load reads the document of a row. It returns nil for one that is not to be shown.
func (p *pass) load(part store.Part, ref uint32, output bool) (*found, error) {
	if part.Shelf != "" {
		passage, err := p.reader.PassageAt(part, ref)
		if err != nil {
			return nil, err
		}
		return p.judgePassage(part.Shelf, ref, &passage), nil
	}
	var r session.Record
	var err error
	if part.Segment == p.livePart {
		r = p.live[ref]
	} else if r, err = p.reader.RecordAt(ref, output); err != nil || r.ID == "" || p.liveIDs[r.ID] {
		return nil, err
	}
	if records.Own(&r) {
		return nil, nil // or every search would find the one before it
	}
	if !output {
		r.Output = ""
	}
	return p.judgeRecord(ref, &r), nil
}

func (p *pass) judgePassage(shelf string, ref uint32, passage *store.Passage) *found {
	occurrences := p.occurrences(passage.Text)
	r := p.readFrom(passage.Text, 0, occurrences)
	// The heading is shown anyway, so a line under it that matches says more.
	if end := strings.IndexByte(passage.Text, '\n'); r.line == 0 && end > 0 && passage.Text[0] == '#' {
		if under := p.readFrom(passage.Text, end+1, occurrences); under.lineValue >= r.lineValue/2 {
			r.line, r.snippet = under.line, under.snippet
		}
	}
	if e := passage.Entry; e.Text != "" && r.line == 0 {
		r.snippet = p.read(memory.Entry{Text: e.Text, Solution: e.Solution}.String()).snippet
	}
	f := &found{covers: r.covers, whole: passage.Path, ref: ref, identity: passage.Project + "\x00" + passage.Content(), Hit: Hit{
		Kind: shelfKind(shelf), Source: passage.Path, Line: passage.Line + r.line, Project: passage.Project, Date: passage.Date,
		Text: strings.TrimSpace(passage.Text), Snippet: r.snippet, Title: passage.Title, Host: passage.Host, Session: passage.Session, Digest: passage.Digest, Entry: passage.Entry,
	}}
	if f.Kind == KB {
		f.Base, f.identity = strings.TrimPrefix(shelf, kb.ShelfPrefix), passage.Path+f.identity
	}
	f.nearness, f.factor = r.nearness, p.literal(passage.Title, passage.Text, r.covers|p.read(passage.Title).covers)
	return f
}

func (p *pass) judgeRecord(ref uint32, r *session.Record) *found {
	head, body := p.read(store.Head(r)), p.read(r.Output)
	f := &found{covers: head.covers | body.covers, ref: ref, project: index.ProjectHash(string(r.ProjectID)), Hit: Hit{
		Kind: Kind(store.KindOf(r)), Source: string(r.ID), Project: p.projectName(r.ProjectID, r.Project), Date: r.Started,
		Text: r.Command, Session: r.Session, Host: r.Host, Author: r.Author,
	}}
	f.nearness, f.factor = max(head.nearness, body.nearness), p.literal(store.Head(r), r.Output, f.covers)
	f.identity = string(r.ProjectID) + "\x00" + store.Head(r)
	if f.Kind == Conversation {
		f.Snippet, f.whole = head.snippet, string(r.Session)
		return f
	}
	if !p.keywords {
		f.whole = string(r.Session)
	}
	f.Command, f.Exit, f.State = r.Command, r.Exit, r.State
	f.head, f.InCommand = store.Head(r), head.covers == f.covers
	if body.lineValue > 0 {
		// Some tools draw a box around an error, and we draw a line before output.
		f.Snippet, f.Text = strings.TrimLeft(body.snippet, "│ "), r.Command+"\n"+body.snippet
	}
	if !f.InCommand {
		f.identity += "\x00" + WithoutNumbers(body.snippet)
	}
	return f
}

// WithoutNumbers drops the words in which the same line differs from run to run.
func WithoutNumbers(line string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(line), func(word string) bool { return strings.ContainsAny(word, "0123456789") }), " ")
}
