package setup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"fieldnotes/internal/text/jsonio"
)

const whiteSpace = " \t\r\n"

// child is a member of an object or an element of an array.
type child struct {
	key   string
	start int
	value *hujson.Value
	// comma is the offset of the comma after it, or -1.
	comma int
}

func children(container *hujson.Value) (list []child) {
	if container == nil {
		return nil
	}
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i, m := range c.Members {
			name, _ := m.Name.Value.(hujson.Literal)
			list = append(list, child{key: name.String(), start: m.Name.StartOffset, value: &c.Members[i].Value})
		}
	case *hujson.Array:
		for i, e := range c.Elements {
			list = append(list, child{start: e.StartOffset, value: &c.Elements[i]})
		}
	}
	for i, c := range list {
		// The parser marks a trailing comma by giving the last value something after it.
		if list[i].comma = -1; i < len(list)-1 || c.value.AfterExtra != nil {
			list[i].comma = c.value.EndOffset + len(c.value.AfterExtra)
		}
	}
	return list
}

// member returns the last member of that name, which is the one that counts, or nil.
func member(object *hujson.Value, key string) *hujson.Value {
	for _, c := range slices.Backward(children(object)) {
		if c.key == key {
			return c.value
		}
	}
	return nil
}

func stringAt(object *hujson.Value, key string) string {
	if value := member(object, key); value != nil && value.Value.Kind() == '"' {
		literal, _ := value.Value.(hujson.Literal)
		return literal.String()
	}
	return ""
}

// holdsOnlyOne reports whether a container has one child and no comment.
func holdsOnlyOne(text string, container *hujson.Value) bool {
	list := children(container)
	return len(list) == 1 && strings.Trim(text[container.StartOffset+1:list[0].start]+text[list[0].value.EndOffset:container.EndOffset-1], whiteSpace+",") == ""
}

// indentAt returns the white space that starts the line with this offset.
func indentAt(text string, offset int) string {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// insert adds a last child in the style of the others. An empty key makes it an element. hujson's Patch
// would not do: it ignores the file's indentation and line ends, and a removal does not give the old bytes back.
func insert(text string, container *hujson.Value, key string, value any) (string, error) {
	open, closing := container.StartOffset+1, container.EndOffset-1
	inside, list := text[open:closing], children(container)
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
			before = text[:last.value.EndOffset] + "," + text[last.value.EndOffset:at]
		}
	}
	return before + withLineEnds(item, text) + text[at:], err
}

// cut undoes insert.
func cut(text string, container, value *hujson.Value) string {
	list := children(container)
	at := slices.IndexFunc(list, func(c child) bool { return c.value == value })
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
