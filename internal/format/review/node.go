package review

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"fieldnotes/internal/text/jsonio"
)

// node is a value in a JSON text that keeps every byte through edits of other values. The zero
// node is a missing value, and reading a node as the wrong type gives nothing.
type node struct {
	value *hujson.Value
	// margin is the line end and indentation before the value's line, and step one more level of
	// indentation. Both are empty in a text on one line.
	margin, step string
}

func parseTree(text string) (node, error) {
	// The tree's parser would accept comments, and recurse without limit.
	if err := jsonio.Decode([]byte(text), new(json.RawMessage)); err != nil {
		return node{}, err
	}
	value, err := hujson.Parse([]byte(text))
	if err != nil {
		return node{}, errors.New("not valid JSON: " + strings.TrimPrefix(err.Error(), "hujson: "))
	}
	root := node{value: &value}
	if members := root.members(); len(members) > 0 {
		margin := marginOf(members[0].Name.BeforeExtra)
		root.step = strings.TrimLeft(margin, "\r\n")
		root.margin = strings.TrimSuffix(margin, root.step)
	}
	return root, nil
}

func marginOf(space hujson.Extra) string {
	at := bytes.LastIndexByte(space, '\n')
	if at < 0 {
		return ""
	}
	if at > 0 && space[at-1] == '\r' {
		at--
	}
	return string(space[at:])
}

func (n node) kind() hujson.Kind {
	if n.value == nil {
		return 'n'
	}
	return n.value.Value.Kind()
}

func (n node) members() []hujson.ObjectMember {
	if n.kind() != '{' {
		return nil
	}
	return n.value.Value.(*hujson.Object).Members
}

func keyOf(member hujson.ObjectMember) string { return member.Name.Value.(hujson.Literal).String() }

// get returns an object's member; of two with one key, the last, as other readers do.
func (n node) get(key string) node {
	members := n.members()
	for i := len(members) - 1; i >= 0; i-- {
		if keyOf(members[i]) == key {
			return node{&members[i].Value, marginOf(members[i].Name.BeforeExtra), n.step}
		}
	}
	return node{}
}

func (n node) items() (items []node) {
	if n.kind() == '[' {
		elements := n.value.Value.(*hujson.Array).Elements
		for i := range elements {
			items = append(items, node{&elements[i], marginOf(elements[i].BeforeExtra), n.step})
		}
	}
	return items
}

// text returns a string's text, or a number as it is spelled.
func (n node) text() string {
	if kind := n.kind(); kind == '"' || kind == '0' {
		return n.value.Value.(hujson.Literal).String()
	}
	return ""
}

// first returns the text of the first of an object's keys that has one.
func (n node) first(keys ...string) string {
	for _, key := range keys {
		if text := n.get(key).text(); text != "" {
			return text
		}
	}
	return ""
}

// raw returns the value's JSON text, or nil if it is missing.
func (n node) raw() json.RawMessage {
	if n.value == nil {
		return nil
	}
	return hujson.Value{Value: n.value.Value}.Pack()
}

// set gives an object's member a value, adding the member at the end if it is new.
func (n node) set(key string, value any) {
	if old := n.get(key); old.value != nil {
		old.value.Value = layOut(value, old.margin, n.step)
		return
	}
	object := n.value.Value.(*hujson.Object)
	member := hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(key)}}
	if count := len(object.Members); count > 0 {
		last := object.Members[count-1]
		member.Name.BeforeExtra, member.Value.BeforeExtra = last.Name.BeforeExtra, last.Value.BeforeExtra
	}
	member.Value.Value = layOut(value, marginOf(member.Name.BeforeExtra), n.step)
	object.Members = append(object.Members, member)
}

// with is set on a copy.
func (n node) with(key string, value any) node {
	copied := node{value: new(n.value.Clone())}
	copied.set(key, value)
	return copied
}

func (n node) unset(key string) {
	object := n.value.Value.(*hujson.Object)
	object.Members = slices.DeleteFunc(object.Members, func(m hujson.ObjectMember) bool { return keyOf(m) == key })
	if count := len(object.Members); count > 0 {
		object.Members[count-1].Value.AfterExtra = nil // or a comma would follow it
	}
}

// push adds a value to the list that is an object's member, making the list if need be.
func (n node) push(key string, value any) {
	list := n.get(key)
	if len(list.items()) == 0 {
		n.set(key, []any{value})
		return
	}
	array := list.value.Value.(*hujson.Array)
	space := array.Elements[len(array.Elements)-1].BeforeExtra
	array.Elements = append(array.Elements, hujson.Value{BeforeExtra: space, Value: layOut(value, marginOf(space), n.step)})
}

func (n node) remove(index int) {
	array := n.value.Value.(*hujson.Array)
	array.Elements = slices.Delete(array.Elements, index, index+1)
	if len(array.Elements) > 0 {
		array.Elements[len(array.Elements)-1].AfterExtra = nil
	}
}

// layOut encodes one of this package's own values, indented like its neighbours.
func layOut(value any, margin, step string) hujson.ValueTrimmed {
	data, err := jsonio.Marshal(value)
	if lineEnd := strings.TrimRight(margin, " \t"); lineEnd != "" && err == nil {
		var indented bytes.Buffer
		err = json.Indent(&indented, data, margin[len(lineEnd):], step)
		data = bytes.ReplaceAll(indented.Bytes(), []byte("\n"), []byte(lineEnd))
	}
	parsed, parseErr := hujson.Parse(data)
	if err != nil || parseErr != nil {
		panic("review: a value did not encode as JSON")
	}
	return parsed.Value
}
