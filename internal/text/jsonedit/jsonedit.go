// Package jsonedit changes JSON that a person wrote, and keeps every other byte: comments, indentation and line ends.
package jsonedit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/textfile"
)

const whiteSpace = " \t\r\n"

// Child is a member of an object or an element of an array.
type Child struct {
	key   string
	start int
	Value *hujson.Value
	// comma is the offset of the comma after it, or -1.
	comma int
}

// Children returns an object's members or an array's elements, in their order.
func Children(container *hujson.Value) (list []Child) {
	if container == nil {
		return nil
	}
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i, m := range c.Members {
			name, _ := m.Name.Value.(hujson.Literal)
			list = append(list, Child{key: name.String(), start: m.Name.StartOffset, Value: &c.Members[i].Value})
		}
	case *hujson.Array:
		for i, e := range c.Elements {
			list = append(list, Child{start: e.StartOffset, Value: &c.Elements[i]})
		}
	}
	for i, c := range list {
		list[i].comma = -1
		// The parser marks a trailing comma by giving the last value something after it.
		if i < len(list)-1 || c.Value.AfterExtra != nil {
			list[i].comma = c.Value.EndOffset + len(c.Value.AfterExtra)
		}
	}
	return list
}

// Member returns the last member of that name, which is the one that counts, or nil.
func Member(object *hujson.Value, key string) *hujson.Value {
	for _, c := range slices.Backward(Children(object)) {
		if c.key == key {
			return c.Value
		}
	}
	return nil
}

// StringAt returns a member that is a string, or "".
func StringAt(object *hujson.Value, key string) string {
	if value := Member(object, key); value != nil && value.Value.Kind() == '"' {
		literal, _ := value.Value.(hujson.Literal)
		return literal.String()
	}
	return ""
}

// HoldsOnlyOne reports whether a container has one child and no comment.
func HoldsOnlyOne(text string, container *hujson.Value) bool {
	list := Children(container)
	return len(list) == 1 && strings.Trim(text[container.StartOffset+1:list[0].start]+text[list[0].Value.EndOffset:container.EndOffset-1], whiteSpace+",") == ""
}

// indentAt returns the white space that starts the line with this offset.
func indentAt(text string, offset int) string {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// Insert adds a last child in the style of the others. An empty key makes it an element. hujson's Patch
// would not do: it ignores the file's indentation and line ends, and a removal does not give the old bytes back.
func Insert(text string, container *hujson.Value, key string, value any) (string, error) {
	open, closing := container.StartOffset+1, container.EndOffset-1
	inside, list := text[open:closing], Children(container)
	outer := indentAt(text, container.StartOffset)
	step := "  "
	if len(list) > 0 {
		step = cmp.Or(strings.TrimPrefix(indentAt(text, list[0].start), outer), step)
	}
	data, err := jsonio.MarshalIndent(value, step)
	item, lead := strings.TrimSpace(string(data)), "\n"+outer+step
	if inside != "" && !strings.Contains(inside, "\n") {
		data, err = jsonio.Marshal(value)
		item, lead = string(data), " "
	}
	if key != "" {
		item = jsonio.Quote(key) + ": " + item
	}
	item = lead + strings.ReplaceAll(item, "\n", lead)
	// After the last comment, which is about what is there already.
	at := len(strings.TrimRight(text[:closing], whiteSpace))
	before := text[:at]
	if inside == "" {
		item += "\n" + outer
	} else if len(list) > 0 {
		if last := list[len(list)-1]; last.comma >= 0 {
			item += ","
		} else {
			before = text[:last.Value.EndOffset] + "," + text[last.Value.EndOffset:at]
		}
	}
	return before + strings.ReplaceAll(item, "\n", textfile.LineEnd(text)) + text[at:], err
}

// Cut undoes Insert.
func Cut(text string, container, value *hujson.Value) string {
	list := Children(container)
	at := slices.IndexFunc(list, func(c Child) bool { return c.Value == value })
	before, after := strings.TrimRight(text[:list[at].start], whiteSpace), text[value.EndOffset:]
	if comma := list[at].comma; comma >= 0 {
		after = text[value.EndOffset:comma] + text[comma+1:]
	}
	// A line comment before it must still end before whatever follows.
	if gap := text[len(before):list[at].start]; strings.Contains(gap, "\n") && !strings.ContainsAny((strings.TrimLeft(after, " \t") + " ")[:1], "\r\n") {
		after = gap + strings.TrimLeft(after, " \t")
	}
	if list[at].comma < 0 && at > 0 {
		before = before[:list[at-1].comma] + before[list[at-1].comma+1:]
	}
	return before + after
}

// Set gives a value to the member that the keys lead to, and adds the objects on the way that are not there.
func Set(text string, keys []string, value any) (string, error) {
	root, err := jsonio.ParseCommented(text)
	if err != nil {
		return "", err
	}
	if root == nil { // there are only comments
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += textfile.LineEnd(text)
		}
		return Set(text+"{}"+textfile.LineEnd(text), keys, value)
	}
	at := root
	for len(keys) > 0 && Member(at, keys[0]) != nil {
		at, keys = Member(at, keys[0]), keys[1:]
	}
	nested := func(keys []string) any {
		whole := value
		for _, key := range slices.Backward(keys) {
			whole = map[string]any{key: whole}
		}
		return whole
	}
	switch kind := at.Value.Kind(); {
	case len(keys) == 0 || kind == 'n':
		data, err := jsonio.Marshal(nested(keys))
		return text[:at.StartOffset] + string(data) + text[at.EndOffset:], err
	case kind != '{':
		return "", fmt.Errorf("what should hold %q is not an object", keys[0])
	}
	return Insert(text, at, keys[0], nested(keys[1:]))
}
