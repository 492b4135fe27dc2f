package setup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"fieldnotes/internal/text/jsonedit"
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
		Shell   string `json:"shell,omitempty"`
		Timeout int    `json:"timeout"`
	}
	return f.add(text, "hooks", h.event, struct {
		Matcher string    `json:"matcher,omitempty"`
		Hooks   []handler `json:"hooks"`
	}{h.matcher, []handler{{"command", h.command, h.shell, h.timeout}}}, true)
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
	outer := jsonedit.Member(root, section)
	if outer == nil {
		return jsonedit.Insert(text, root, section, map[string]any{key: whole})
	}
	if outer.Value.Kind() != '{' {
		return "", fmt.Errorf("%q is not an object", section)
	}
	inner := jsonedit.Member(outer, key)
	if inner == nil {
		return jsonedit.Insert(text, outer, key, whole)
	}
	if inner.Value.Kind() != '[' {
		return "", fmt.Errorf("%s.%s is not of the kind that the agent expects", section, key)
	}
	return jsonedit.Insert(text, inner, "", value)
}

// find returns the path from the root to the first value that is unwanted, or nil.
func (f jsonFormat) find(root *hujson.Value, what unwanted) []*hujson.Value {
	hooks, servers := jsonedit.Member(root, "hooks"), jsonedit.Member(root, f.serversKey())
	if ours := jsonedit.Member(servers, serverName); what.server && ours != nil {
		return []*hujson.Value{root, servers, ours}
	}
	for _, event := range jsonedit.Children(hooks) {
		for _, group := range jsonedit.Children(event.Value) {
			handlers := jsonedit.Member(group.Value, "hooks")
			for _, handler := range jsonedit.Children(handlers) {
				if !what.hook(jsonedit.StringAt(handler.Value, "command")) {
					continue
				}
				path := []*hujson.Value{root, hooks, event.Value, group.Value}
				if len(jsonedit.Children(handlers)) > 1 {
					path = append(path, handlers, handler.Value)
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
		for len(path) > 1 && jsonedit.HoldsOnlyOne(text, path[len(path)-2]) {
			path = path[:len(path)-1]
		}
		if len(path) > 1 {
			text = jsonedit.Cut(text, path[len(path)-2], path[len(path)-1])
		} else if rest := text[:root.StartOffset] + text[root.EndOffset:]; strings.TrimSpace(rest) == "" {
			text = ""
		} else {
			text = text[:root.StartOffset] + "{}" + text[root.EndOffset:]
		}
	}
}
