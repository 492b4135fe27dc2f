package review

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/plain"
)

// The kinds of anchor.
const (
	AtText    = "text"
	AtCite    = "cite"
	AtSection = "section"
	AtWhole   = "whole"
	AtMoment  = "moment"
	AtEntry   = "entry"
	AtTake    = "take"
	AtEdit    = "edit"
)

// AnchorKinds lists them.
var AnchorKinds = []string{AtText, AtCite, AtSection, AtWhole, AtMoment, AtEntry, AtTake, AtEdit}

// Anchor says which part of the subject a note is about. Each kind uses a few of the fields.
type Anchor struct {
	Kind                           string
	Section, Quote, Prefix, Suffix string
	Cite, Entry, Take              string
	// File and Second are a moment's; Second is spelled as stored.
	File, Second string
	Recorded     Recorded
	// Field, From and To are an edit's.
	Field    string
	From, To json.RawMessage

	node node
}

// Recorded is what was playing at a moment when its note was written.
type Recorded struct{ Entry, Quote, SourceSecond string }

func readAnchor(n node) Anchor {
	recorded := n.get("resolved")
	return Anchor{
		Kind: n.first("kind"), Section: n.first("section"), Quote: n.first("quote"), Prefix: n.first("prefix"), Suffix: n.first("suffix"),
		Cite: n.first("cite"), Entry: n.first("entry"), Take: n.first("take"), File: n.first("file"), Second: n.first("t"),
		Recorded: Recorded{recorded.first("entry"), recorded.first("quote"), recorded.first("sourceSecond")},
		Field:    n.first("field"), From: n.get("from").raw(), To: n.get("to").raw(), node: n,
	}
}

// ParseAnchor reads and checks a new anchor. Keys that its kind does not use are kept.
func ParseAnchor(data []byte) (Anchor, error) {
	root, err := parseTree(strings.ToValidUTF8(string(data), "\uFFFD"))
	if err != nil {
		return Anchor{}, fmt.Errorf(`invalid anchor: %s; write an object such as {"kind":"cite","cite":"c1"}, of the kind %s`, jsonio.Message(err), strings.Join(AnchorKinds, ", "))
	}
	anchor := readAnchor(root)
	return anchor, anchor.check()
}

// NewAnchor returns an anchor of the given kind with no other field.
func NewAnchor(kind string) Anchor {
	return Anchor{node: node{value: &hujson.Value{Value: &hujson.Object{}}}}.With("kind", kind)
}

// With returns a copy of the anchor with one field set.
func (a Anchor) With(key, value string) Anchor { return readAnchor(a.node.with(key, value)) }

// Has reports whether the anchor has a field, even an empty one.
func (a Anchor) Has(key string) bool { return a.node.get(key).value != nil }

// Raw returns the anchor as it is stored.
func (a Anchor) Raw() json.RawMessage { return a.node.raw() }

func (a Anchor) check() error {
	if err := plain.Allowed("anchor kind", a.Kind, AnchorKinds); err != nil {
		return err
	}
	required, optional := a.textFields()
	invalid := func(key, want string) error {
		return fmt.Errorf("invalid anchor: the kind %s needs %q, %s", a.Kind, key, want)
	}
	if field := a.node.get(required); required != "" && (field.kind() != '"' || strings.TrimSpace(field.text()) == "") {
		return invalid(required, "a string that is not empty")
	}
	for _, key := range optional {
		if kind := a.node.get(key).kind(); kind != '"' && kind != 'n' {
			return invalid(key, "if it is given, to be a string")
		}
	}
	switch {
	case a.Kind == AtMoment && (a.node.get("t").kind() != '0' || strings.HasPrefix(a.Second, "-")):
		return invalid("t", "a number of seconds from 0")
	case a.Kind == AtEdit && a.From == nil:
		return invalid("from", "the old value or null")
	case a.Kind == AtEdit && a.To == nil:
		return invalid("to", "the new value or null")
	}
	return nil
}

// textFields returns the string that the anchor's kind must have, if any, and those that it may.
func (a Anchor) textFields() (required string, optional []string) {
	switch a.Kind {
	case AtText:
		return "quote", []string{"section", "prefix", "suffix"}
	case AtMoment:
		return "file", []string{"take", "entry"}
	case AtEdit:
		return "field", []string{"entry"}
	case AtWhole:
		return "", nil
	}
	return a.Kind, nil
}
