package setup

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"fieldnotes/internal/text/jsonio"
)

// yamlFormat is Hermes's settings. Each entry of ours is one line, and goes first in its
// collection: the parser says where things start, but not where they end.
type yamlFormat struct{}

func (yamlFormat) serversKey() string { return "mcp_servers" }
func (yamlFormat) blank() string      { return "" }

func (yamlFormat) decode(text string) (tree, error) {
	var members map[string]any
	if err := yaml.Unmarshal([]byte(text), &members); err != nil {
		return nil, errors.New(strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml: ")), " "))
	}
	return members, nil
}

func (f yamlFormat) addServer(text string, s server) (string, error) {
	return addYAML(text, []string{f.serversKey()}, fmt.Sprintf("%s: {command: %s, args: %s}", serverName, jsonio.Quote(s.Command), s.argList()))
}

func (yamlFormat) addHook(text string, h hook) (string, error) {
	matcher := ""
	if h.matcher != "" {
		matcher = ", matcher: " + jsonio.Quote(h.matcher)
	}
	return addYAML(text, []string{"hooks", h.event}, fmt.Sprintf("- {command: %s%s, timeout: %d}", jsonio.Quote(h.command), matcher, h.timeout))
}

// entry is a member of a mapping or, with no key, an item of a list or the whole file.
type entry struct{ key, value *yaml.Node }

func parseYAML(text string) (entry, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil || len(document.Content) == 0 {
		return entry{value: &yaml.Node{}}, err
	}
	return entry{value: document.Content[0]}, nil
}

func (e entry) entries() (list []entry) {
	content := e.value.Content
	for i := 0; i < len(content); i++ {
		if e.value.Kind == yaml.MappingNode {
			list = append(list, entry{content[i], content[i+1]})
			i++
		} else {
			list = append(list, entry{nil, content[i]})
		}
	}
	return list
}

func (e entry) member(key string) (entry, bool) {
	for _, m := range e.entries() {
		if m.key != nil && m.key.Value == key {
			return m, true
		}
	}
	return entry{value: &yaml.Node{}}, false
}

func (e entry) isFlow() bool { return e.value.Style&yaml.FlowStyle != 0 }

// addYAML puts a line into the collection at path, making what is missing of that.
func addYAML(text string, path []string, line string) (string, error) {
	at, err := parseYAML(text)
	if err != nil {
		return "", err
	}
	inFlow := false
	for len(path) > 0 {
		next, found := at.member(path[0])
		if !found {
			break
		}
		at, path, inFlow = next, path[1:], inFlow || at.isFlow()
	}
	isEmpty := len(at.value.Content) == 0 && (at.isFlow() || at.value.Tag == "!!null" || at.value.IsZero())
	switch {
	case at.isFlow() && (inFlow || !isEmpty || at.key == nil):
		return addToFlow(text, at, path, line), nil
	case at.key == nil:
		return appendLines(text, block(strings.Repeat(" ", max(0, at.value.Column-1)), path, line)), nil
	case isEmpty:
		if token := offsetOf(text, at.value); at.isFlow() || at.value.Value != "" {
			text = strings.TrimRight(text[:token], " ") + text[max(token+len(at.value.Value), flowEnd(text, token)):]
		}
		return insertBelow(text, at.key, block(strings.Repeat(" ", at.key.Column+1), path, line)), nil
	case len(at.value.Content) == 0:
		return "", fmt.Errorf("line %d: %s is not a plain mapping or list", at.key.Line, at.key.Value)
	}
	return insertBelow(text, at.key, block(indentBelow(text, at.key), path, line)), nil
}

// block nests a line below the keys of path.
func block(indent string, path []string, line string) (lines string) {
	for _, key := range path {
		lines, indent = lines+indent+key+":\n", indent+"  "
	}
	return lines + indent + line + "\n"
}

func addToFlow(text string, at entry, path []string, line string) string {
	item, inList := strings.CutPrefix(line, "- ")
	for _, key := range slices.Backward(path) {
		if inList {
			item, inList = key+": ["+item+"]", false
		} else {
			item = key + ": {" + item + "}"
		}
	}
	if len(at.value.Content) > 0 {
		item += ", "
	}
	open := offsetOf(text, at.value)
	open += strings.IndexAny(text[open:], "[{") + 1
	return text[:open] + item + text[open:]
}

// find returns the path from the root to the first entry that is unwanted, or nil.
func (f yamlFormat) find(root entry, what unwanted) []entry {
	servers, _ := root.member(f.serversKey())
	if ours, found := servers.member(serverName); what.server && found {
		return []entry{root, servers, ours}
	}
	hooks, _ := root.member("hooks")
	for _, event := range hooks.entries() {
		for _, item := range event.entries() {
			if command, _ := item.member("command"); what.hook(command.value.Value) {
				return []entry{root, hooks, event, item}
			}
		}
	}
	return nil
}

func (f yamlFormat) remove(text string, what unwanted) (string, error) {
	for {
		root, err := parseYAML(text)
		path := f.find(root, what)
		if err != nil || path == nil {
			return text, err
		}
		for len(path) > 2 && len(path[len(path)-2].entries()) == 1 {
			path = path[:len(path)-1]
		}
		shorter := cutEntry(text, path[len(path)-2], path[len(path)-1])
		if shorter == text {
			return text, nil // the caller sees that it is still there
		}
		text = shorter
	}
}
