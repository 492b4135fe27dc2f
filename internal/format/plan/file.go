package plan

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"strings"
	"unicode/utf8"

	"fieldnotes/internal/text/jsonio"
)

// MaxSession is the longest session, in bytes, whose file name every file system takes.
const MaxSession = 120

// FileName returns the name of a session's plan file.
func FileName(session string) string { return hex.EncodeToString([]byte(session)) + ".json" }

// SessionOf returns the session that a plan file is named after; ok is false for other files.
func SessionOf(fileName string) (session string, ok bool) {
	name, err := hex.DecodeString(strings.TrimSuffix(fileName, ".json"))
	return string(name), err == nil && len(name) > 0 && FileName(string(name)) == fileName
}

// Parse reads a plan file. A fault in the JSON itself is a fault.Problem, which has its line.
func Parse(data []byte) (*Plan, error) {
	var c Plan
	var raw struct {
		Boxes []map[string]json.RawMessage `json:"boxes"`
	}
	for _, target := range []any{&c, &c.unknown, &raw} {
		if err := jsonio.Decode(data, target); err != nil {
			return nil, err
		}
	}
	if _, has := c.unknown["boxes"]; !has || c.ID == "" {
		return nil, errors.New(`not a canvas: it needs an "id" and "boxes"`)
	}
	dropKeysOf[Plan](c.unknown)
	c.Boxes, c.Edits = orEmpty(c.Boxes), orEmpty(c.Edits)
	for i, b := range c.Boxes {
		if b == nil || b.ID == "" {
			return nil, fmt.Errorf(`box %d has no "id"`, i+1)
		}
		b.unknown = raw.Boxes[i]
		dropKeysOf[Box](b.unknown)
		b.fillDefaults()
		if b.Kind != Component && b.Kind != Question && b.Kind != Note && b.Kind != Drift {
			return nil, fmt.Errorf("box %s has the kind %q, which is none of component, question, note, drift", b.ID, b.Kind)
		}
		if !b.Status.valid() {
			return nil, fmt.Errorf("box %s has the status %q, which is none of todo, doing, done, failed", b.ID, b.Status)
		}
	}
	if err := c.checkShape(); err != nil {
		return nil, err
	}
	return &c, nil
}

// PeekRoot reads a plan's file only as far as its root. It reports false if Parse has to tell.
func PeekRoot(file io.Reader) (root string, found bool) {
	decoder := json.NewDecoder(file)
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return "", false
	}
	for {
		// All that we write before the root is text.
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&root) != nil {
			return "", false
		}
		if key == "root" {
			return root, !strings.ContainsRune(root, utf8.RuneError)
		}
	}
}

func (b *Box) fillDefaults() {
	b.Files, b.After, b.Written, b.Options = orEmpty(b.Files), orEmpty(b.After), orEmpty(b.Written), orEmpty(b.Options)
	if b.Kind == "" && len(b.Options) > 0 {
		b.Kind = Question
	}
	b.Kind, b.Status = cmp.Or(b.Kind, Component), cmp.Or(b.Status, Todo)
}

func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// dropKeysOf leaves the keys that T does not read. Like encoding/json, it ignores their case.
func dropKeysOf[T any](object map[string]json.RawMessage) {
	for field := range reflect.TypeFor[T]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		maps.DeleteFunc(object, func(key string, _ json.RawMessage) bool {
			return name != "" && strings.EqualFold(key, name)
		})
	}
}

// Encode returns the plan's file, with the keys that Parse did not know after the others.
func (c *Plan) Encode() ([]byte, error) {
	// The outer fields hide the embedded ones, and keep Nodecode's order of keys.
	file := struct {
		ID      string     `json:"id"`
		Session string     `json:"session"`
		Title   string     `json:"title"`
		Root    string     `json:"root"`
		Boxes   []extended `json:"boxes"`
		*Plan
	}{c.ID, c.Session, c.Title, c.Root, make([]extended, len(c.Boxes)), c}
	for i, b := range c.Boxes {
		file.Boxes[i] = extended{b, b.unknown}
	}
	return jsonio.MarshalIndent(extended{file, c.unknown}, " ")
}

// extended is an object with more keys than its type has.
type extended struct {
	known   any
	unknown map[string]json.RawMessage
}

func (e extended) MarshalJSON() ([]byte, error) {
	data, err := jsonio.Marshal(e.known)
	if err != nil || len(e.unknown) == 0 {
		return data, err
	}
	rest, err := jsonio.Marshal(e.unknown)
	if err != nil {
		return nil, err
	}
	data[len(data)-1] = ','
	return append(data, rest[1:]...), nil
}
