package note

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/plain"
)

// Template is the body that a note starts with in an editor.
const Template = "## Symptom\n\n## Root cause\n\n## Fix / workaround\n\n## How to verify\n"

// Field is a frontmatter key with a value that has been checked. Make one with NewField.
type Field struct {
	Key   string
	Value string
	list  []string
}

// NewField checks a value for its key, and spells it the standard way.
func NewField(key, value string) (Field, error) {
	f := Field{Key: normalKey(strings.TrimSpace(key)), Value: strings.TrimSpace(value)}
	if !isKey(f.Key) || strings.ContainsAny(f.Key, " ./$@") {
		return f, fmt.Errorf("%q is not a field name; use letters, digits and _", key)
	}
	if !utf8.ValidString(value) {
		return f, fmt.Errorf("the %s is not valid UTF-8; retype it, or check your terminal's encoding", f.Key)
	}
	var err error
	switch f.Key {
	case "title":
		f.Value, err = sentence(f.Key, value, MaxTitle)
	case "summary":
		f.Value, err = sentence(f.Key, value, MaxSummary)
	case "area":
		f.Value, err = sentence(f.Key, value, MaxTitle)
	case "type":
		f.Value, err = OneOf(f.Key, value, Types)
	case "status":
		f.Value, err = OneOf(f.Key, value, Statuses)
	case "patch_kind":
		f.Value, err = OneOf(f.Key, value, PatchKinds)
	case "schema_version":
		f.Value, err = OneOf(f.Key, value, []string{"1"})
	case "date", "updated":
		if f.Value, err = ParseDate(f.Value); err != nil {
			err = fmt.Errorf("%s: %w", f.Key, err)
		}
	case "tags":
		f = TagsField(SplitTags(value))
	}
	return f, err
}

// TagsField is the field for a list of tags.
func TagsField(tags []string) Field {
	tags = cleanTags(tags)
	return Field{Key: "tags", Value: strings.Join(tags, ", "), list: tags}
}

func sentence(key, value string, limit int) (string, error) {
	value = plain.Fold(value)
	if value == "" {
		return "", fmt.Errorf("the %s is empty; give one", key)
	}
	if length := utf8.RuneCountInString(value); length > limit {
		return "", fmt.Errorf("the %s has %d characters, over the limit of %d; move the rest into the body", key, length, limit)
	}
	return value, nil
}

// OneOf returns value in its standard spelling, or an error that lists the allowed values.
func OneOf(key, value string, allowed []string) (string, error) {
	if word := keyword(value); slices.Contains(allowed, word) {
		return word, nil
	}
	return "", plain.Allowed(key, value, allowed)
}

// written spells the value so that a line parser and a YAML or TOML loader read the same thing.
func (f Field) written(fence string) string {
	scalar := func(value string) string {
		if IsDate(value) || (fence != tomlFence && isPlainWord(value)) {
			return value
		}
		return jsonio.Quote(value)
	}
	if f.Key == "schema_version" {
		return f.Value
	}
	if f.list == nil {
		return scalar(f.Value)
	}
	items := make([]string, len(f.list))
	for i, item := range f.list {
		items[i] = scalar(item)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// isPlainWord accepts one word, or an id, that no YAML loader takes for a number, a truth value or null.
func isPlainWord(value string) bool {
	first, _ := utf8.DecodeRuneInString(value)
	dated := len(value) > len(dateLayout) && IsDate(value[:len(dateLayout)]) && value[len(dateLayout)] == '-'
	return (unicode.IsLetter(first) || dated) &&
		!strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }) &&
		!slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}, strings.ToLower(value))
}

// Render returns the file for a new note.
func Render(id string, fields []Field, body string) []byte {
	var b strings.Builder
	b.WriteString(yamlFence + "\n")
	for _, f := range append([]Field{{Key: "schema_version", Value: "1"}, {Key: "id", Value: id}}, fields...) {
		b.WriteString(f.Key + ": " + f.written(yamlFence) + "\n")
	}
	b.WriteString(yamlFence + "\n")
	body = strings.Trim(strings.ReplaceAll(body, "\r\n", "\n"), "\n")
	if body != "" {
		b.WriteString("\n" + body + "\n")
	}
	return []byte(b.String())
}

// Slug returns the words of a title as a part of a file name, in the title's own script.
func Slug(title string) string {
	const maxBytes = 60
	slug := ""
	for word := range strings.FieldsFuncSeq(norm.NFC.String(strings.ToLower(title)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	}) {
		if slug != "" && len(slug)+len(word) >= maxBytes {
			break
		}
		slug += "-" + plain.Head(word, maxBytes)
	}
	if slug == "" {
		return "note"
	}
	return slug[1:]
}
