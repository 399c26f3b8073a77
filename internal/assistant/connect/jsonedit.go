package connect

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// document is a JSON file being edited. What is added follows the file's own
// layout, and every other byte stays, comments included.
type document struct {
	root            hujson.Value
	newline, indent string
	err             error // the first value met that is not of the kind expected
}

// node is an object or array in a document. One that is absent, or of the
// wrong kind, has no value, and editing it does nothing.
type node struct {
	doc   *document
	value *hujson.Value
	lead  string // the line end and indentation before it; empty on a shared line
}

// editJSON turns a change to the top-level object into an [edit].
func editJSON(change func(top node)) edit {
	return func(text string) (string, error) {
		source := text
		if strings.TrimSpace(text) == "" {
			source = "{}\n"
		}
		root, err := hujson.Parse([]byte(source + "\n")) // which ends a last comment
		if err != nil {
			return "", errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
		}
		doc := &document{root: root, newline: lineEnd(text), indent: "  "}
		top := node{doc: doc, lead: doc.newline}.child(&doc.root, doc.newline, '{', "the top level")
		if top.len() > 0 {
			doc.indent = cmp.Or(strings.TrimLeft(top.innerLead(), "\r\n"), doc.indent)
		}
		change(top)
		if edited := strings.TrimSuffix(doc.root.String(), "\n"); edited != source {
			text = edited
		}
		return text, doc.err
	}
}

func lineEnd(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func (n node) child(v *hujson.Value, lead string, kind hujson.Kind, name string) node {
	if v != nil && v.Value.Kind() != kind {
		n.doc.err = cmp.Or(n.doc.err, fmt.Errorf("%s should begin with %q", name, rune(kind)))
		v = nil
	}
	return node{doc: n.doc, value: v, lead: lead}
}

// slot is one member or element: its first token, and its value.
type slot struct{ first, value *hujson.Value }

// parts returns the slots, and the space and comments before the closing bracket.
func (n node) parts() (slots []slot, closing *hujson.Extra) {
	if n.value == nil {
		return nil, nil
	}
	switch v := n.value.Value.(type) {
	case *hujson.Object:
		for i := range v.Members {
			slots = append(slots, slot{&v.Members[i].Name, &v.Members[i].Value})
		}
		closing = &v.AfterExtra
	case *hujson.Array:
		for i := range v.Elements {
			slots = append(slots, slot{&v.Elements[i], &v.Elements[i]})
		}
		closing = &v.AfterExtra
	}
	return slots, closing
}

func (n node) len() int {
	slots, _ := n.parts()
	return len(slots)
}

// splitLead parts the comments before a token from the indentation of its line.
func splitLead(extra hujson.Extra) (comments, lead string) {
	i := bytes.LastIndexByte(extra, '\n')
	if i < 0 || len(bytes.TrimSpace(extra[i:])) > 0 {
		return string(extra), ""
	}
	if i > 0 && extra[i-1] == '\r' {
		i--
	}
	return string(extra[:i]), string(extra[i:])
}

func (n node) innerLead() string {
	if slots, _ := n.parts(); len(slots) > 0 {
		_, lead := splitLead(slots[len(slots)-1].first.BeforeExtra)
		return lead
	} else if n.lead != "" {
		return n.lead + n.doc.indent
	}
	return ""
}

// index finds a key. Of two equal keys the clients read the last.
func (n node) index(key string) int {
	slots, _ := n.parts()
	for i, s := range slices.Backward(slots) {
		if name, ok := s.first.Value.(hujson.Literal); ok && name.String() == key {
			return i
		}
	}
	return -1
}

func (n node) member(key string) *hujson.Value {
	slots, _ := n.parts()
	if i := n.index(key); i >= 0 {
		return slots[i].value
	}
	return nil
}

// get returns the object ('{') or array ('[') under key.
func (n node) get(key string, kind hujson.Kind) node {
	return n.child(n.member(key), n.innerLead(), kind, fmt.Sprintf("the value of %q", key))
}

// ensure is get, after adding an empty one if need be.
func (n node) ensure(key string, kind hujson.Kind) node {
	if n.member(key) == nil && kind == '{' {
		n.add(key, struct{}{})
	} else if n.member(key) == nil {
		n.add(key, []string{})
	}
	return n.get(key, kind)
}

// object returns the i'th slot, which is absent unless it is an object.
func (n node) object(i int) node {
	if slots, _ := n.parts(); slots[i].value.Value.Kind() == '{' {
		return node{doc: n.doc, value: slots[i].value, lead: n.innerLead()}
	}
	return node{doc: n.doc}
}

func (n node) text(key string) string {
	if v := n.member(key); v != nil && v.Value.Kind() == '"' {
		return v.Value.(hujson.Literal).String()
	}
	return ""
}

// set gives key the value, unless it has it already in another layout.
func (n node) set(key string, value any) {
	old := n.member(key)
	if old == nil {
		n.add(key, value)
		return
	}
	plain := old.Clone()
	plain.Minimize()
	if plain.String() != n.encode(value, "").String() {
		old.Value = n.encode(value, n.innerLead()).Value
	}
}

// add appends a member to an object, or an element to an array.
func (n node) add(key string, value any) {
	slots, closing := n.parts()
	if closing == nil {
		return
	}
	lead := n.innerLead()
	added := n.encode(value, lead)
	if len(slots) > 0 && slots[len(slots)-1].value.AfterExtra != nil {
		added.AfterExtra = hujson.Extra{} // the file writes trailing commas
	}
	var before hujson.Extra
	if lead != "" {
		// A comment at the end of the last line stays with that line.
		comments, last := splitLead(*closing)
		before, *closing = hujson.Extra(comments+lead), hujson.Extra(cmp.Or(last, n.lead))
	}
	switch v := n.value.Value.(type) {
	case *hujson.Object:
		added.BeforeExtra = hujson.Extra(" ")
		v.Members = append(v.Members, hujson.ObjectMember{Name: hujson.Value{BeforeExtra: before, Value: hujson.String(key)}, Value: added})
	case *hujson.Array:
		added.BeforeExtra = before
		v.Elements = append(v.Elements, added)
	}
}

// remove takes out the i'th slot, if there is one, and keeps the comments around it.
func (n node) remove(i int) {
	slots, closing := n.parts()
	if i < 0 {
		return
	}
	last, next := i == len(slots)-1, closing
	if !last {
		next = &slots[i+1].first.BeforeExtra
	}
	comments, lead := splitLead(slots[i].first.BeforeExtra)
	if strings.Contains(comments, "//") && !bytes.HasPrefix(bytes.TrimLeft(*next, " \t\r"), []byte("\n")) {
		comments += lead // a line comment must not swallow what follows
	}
	*next = append(hujson.Extra(comments), *next...)
	if last && i > 0 {
		// Anything but nil after the last value is written with a trailing comma.
		if previous := slots[i-1].value; slots[i].value.AfterExtra == nil {
			*closing, previous.AfterExtra = slices.Concat(previous.AfterExtra, *closing), nil
		} else {
			previous.AfterExtra = append(hujson.Extra{}, previous.AfterExtra...)
		}
	}
	if len(slots) == 1 && len(bytes.TrimSpace(*closing)) == 0 {
		*closing = nil
	}
	switch v := n.value.Value.(type) {
	case *hujson.Object:
		v.Members = slices.Delete(v.Members, i, i+1)
	case *hujson.Array:
		v.Elements = slices.Delete(v.Elements, i, i+1)
	}
}

// shrink runs change on the container under key, and removes it if that emptied it.
func (n node) shrink(key string, kind hujson.Kind, change func(node)) {
	inner := n.get(key, kind)
	if inner.len() == 0 {
		return
	}
	change(inner)
	if slots, closing := inner.parts(); len(slots) == 0 && len(*closing) == 0 {
		n.remove(n.index(key))
	}
}

func (n node) encode(value any, lead string) hujson.Value {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if lead != "" {
		enc.SetIndent("", n.doc.indent)
	}
	n.doc.err = cmp.Or(n.doc.err, enc.Encode(value))
	v, err := hujson.Parse(bytes.ReplaceAll(bytes.TrimSpace(buf.Bytes()), []byte("\n"), []byte(lead)))
	n.doc.err = cmp.Or(n.doc.err, err)
	return v
}
