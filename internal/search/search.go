// Package search finds text in recordings, open terminals, hot memory, the
// archive and knowledge bases, and ranks it all in one list.
//
// No query is an error. Notes changed by hand are indexed before they are searched.
package search

import (
	"cmp"
	"errors"
	"math"
	"strings"
	"time"

	"shellmem/internal/session"
	"shellmem/internal/shelf"
	"shellmem/internal/store"
	"shellmem/memory"
)

// Kind says where a hit is from.
type Kind string

// The kinds of hit.
const (
	Command      Kind = store.KindCommand
	Conversation Kind = store.KindConversation
	Memory       Kind = "memory"
	Archive      Kind = "archive"
	KB           Kind = "kb"
)

// Recorded reports whether hits of this kind are records, and not passages of files.
func (k Kind) Recorded() bool { return k == Command || k == Conversation }

// DefaultLimit is the number of hits when a query sets none.
const DefaultLimit = 20

// Share is a sort of hit that others must not crowd out.
type Share struct {
	Kinds   []Kind        // either kind of recording stands for both
	Entries []memory.Kind // only such entries of memory; the empty kind is the person's own text
	Limit   int
}

// Query is what to look for. Filters written in Text narrow it further.
type Query struct {
	Text  string
	Limit int
	// Shares, if there are any, are each filled with hits, whatever Limit is.
	Shares []Share

	Current   session.ProjectID // ranks a little higher
	Project   session.ProjectID // only what belongs to this project
	RecordsOf session.ProjectID // only this project's recordings, and every file

	Kinds        []Kind
	Failed       bool
	Since, Until time.Time // Since is included and Until is not
	Host         string
	Author       session.Author
	Context      session.Context

	// WordsOnly keeps from asking the embeddings endpoint, as for search while typing.
	WordsOnly bool
	// Watcher, in a process that searches many times, spares it a look at every note.
	Watcher *shelf.Watcher
}

// Hit is one result. Its text is untrusted.
type Hit struct {
	Kind Kind `json:"kind"`
	// Source is a record's ID or a file's path.
	Source  string    `json:"source"`
	Line    int       `json:"line,omitempty"` // of Snippet in the file
	Project string    `json:"project"`        // its name
	Date    time.Time `json:"date"`
	// Text is a whole passage or turn, or a command and the output that matched.
	Text string `json:"text"`
	// Snippet is the line that matched best. For a command it is one of its output, if any did.
	Snippet string `json:"snippet,omitempty"`
	Title   string `json:"title,omitempty"` // the headings above a passage
	Base    string `json:"kb,omitempty"`

	Command string         `json:"command,omitempty"`
	Session session.ID     `json:"session,omitempty"`
	Exit    *int           `json:"exit,omitempty"`
	State   session.State  `json:"state,omitempty"`
	Host    string         `json:"host,omitempty"`
	Author  session.Author `json:"author,omitempty"`
	// Runs and Failures count the runs of Command in Project that pass the filters.
	Runs     int `json:"runs,omitempty"`
	Failures int `json:"failures,omitempty"`
	// Elsewhere counts the other projects that it was run in.
	Elsewhere int `json:"other_projects,omitempty"`

	// Digest is set for a note that only retells its session.
	Digest bool        `json:"-"`
	Entry  store.Entry `json:"-"`
	// InCommand says that the command line has all that matched, without the output.
	InCommand bool `json:"-"`

	Score float64 `json:"score"`
	// OnTopic says that it has about as much of the query as any hit, or is near it in meaning.
	OnTopic bool `json:"-"`
}

// Result is the answer to a query.
type Result struct {
	Hits []Hit
	// Notices say what could not be searched, and why.
	Notices []string
	// Words is the query without its filters.
	Words string

	matcher *matcher
}

// Mentions reports whether a text has most of the query.
func (r *Result) Mentions(text string) bool {
	return r.matcher.value(r.matcher.read(text).covers) >= onTopic*r.matcher.value(math.MaxUint64)
}

// ParseKind reads the name of a kind, or a word that people use for it.
func ParseKind(name string) (Kind, error) {
	name = strings.TrimSuffix(strings.ToLower(name), "s")
	for _, k := range []struct {
		kind  Kind
		other string
	}{{Command, "recording"}, {Conversation, "chat"}, {Memory, "hot"}, {Archive, ""}, {KB, "doc"}} {
		if name == string(k.kind) || name == cmp.Or(k.other, string(k.kind)) {
			return k.kind, nil
		}
	}
	return "", errors.New("the kinds are command, conversation, memory, archive and kb")
}
