package setup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"fieldnotes/internal/text/jsonio"
)

// jsonFormat is JSON, with or without comments and trailing commas.
type jsonFormat struct{}

func (jsonFormat) serversKey() string { return "mcpServers" }
func (jsonFormat) blank() string      { return "{}\n" }

func (jsonFormat) decode(text string) (t tree, err error) {
	root, err := jsonio.ParseCommented(text)
	if root == nil {
		return nil, err
	}
	if root.Value.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	root.Standardize()
	decoder := json.NewDecoder(bytes.NewReader(root.Pack()))
	decoder.UseNumber()
	err = decoder.Decode(&t)
	return t, err
}

func (f jsonFormat) addServer(text string, s server) (string, error) {
	return f.add(text, f.serversKey(), serverName, s, false)
}

func (f jsonFormat) addHook(text string, h hook) (string, error) {
	type handler struct {
		Type    string `json:"type"`
		Command string `json:"command"`
		Timeout int    `json:"timeout"`
	}
	return f.add(text, "hooks", h.event, struct {
		Matcher string    `json:"matcher,omitempty"`
		Hooks   []handler `json:"hooks"`
	}{h.matcher, []handler{{"command", h.command, h.timeout}}}, true)
}

// add makes value the member section.key, or with inList the last element of that.
func (f jsonFormat) add(text, section, key string, value any, inList bool) (string, error) {
	root, err := jsonio.ParseCommented(text)
	if err != nil {
		return "", err
	}
	if root == nil {
		return f.add(appendLines(text, f.blank()), section, key, value, inList)
	}
	whole := value
	if inList {
		whole = []any{value}
	}
	outer := member(root, section)
	if outer == nil {
		return insert(text, root, section, map[string]any{key: whole})
	}
	if outer.Value.Kind() != '{' {
		return "", fmt.Errorf("%q is not an object", section)
	}
	inner := member(outer, key)
	if inner == nil {
		return insert(text, outer, key, whole)
	}
	if inner.Value.Kind() != '[' {
		return "", fmt.Errorf("%s.%s is not of the kind that the agent expects", section, key)
	}
	return insert(text, inner, "", value)
}

// find returns the path from the root to the first value that is unwanted, or nil.
func (f jsonFormat) find(root *hujson.Value, what unwanted) []*hujson.Value {
	hooks, servers := member(root, "hooks"), member(root, f.serversKey())
	if ours := member(servers, serverName); what.server && ours != nil {
		return []*hujson.Value{root, servers, ours}
	}
	for _, event := range children(hooks) {
		for _, group := range children(event.value) {
			handlers := member(group.value, "hooks")
			for _, handler := range children(handlers) {
				if !what.hook(stringAt(handler.value, "command")) {
					continue
				}
				path := []*hujson.Value{root, hooks, event.value, group.value}
				if len(children(handlers)) > 1 {
					path = append(path, handlers, handler.value)
				}
				return path
			}
		}
	}
	return nil
}

func (f jsonFormat) remove(text string, what unwanted) (string, error) {
	for {
		root, err := jsonio.ParseCommented(text)
		path := f.find(root, what)
		if path == nil {
			return text, err
		}
		for len(path) > 1 && holdsOnlyOne(text, path[len(path)-2]) {
			path = path[:len(path)-1]
		}
		if len(path) > 1 {
			text = cut(text, path[len(path)-2], path[len(path)-1])
		} else if rest := text[:root.StartOffset] + text[root.EndOffset:]; strings.TrimSpace(rest) == "" {
			text = ""
		} else {
			text = text[:root.StartOffset] + "{}" + text[root.EndOffset:]
		}
	}
}
