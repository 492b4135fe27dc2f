// Package jsonio reads JSON with errors that people can act on, and writes JSON that is safe to print.
package jsonio

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"unicode/utf8"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/text/textfile"
)

// Decode reads one JSON value from a stored file or a paste, ignoring keys that v does not have.
func Decode(data []byte, v any) error { return decode(textfile.Read(data), v, false) }

// DecodeStrict reads one JSON value that a program has sent. It guesses no encoding, and refuses unknown keys.
func DecodeStrict(data []byte, v any) error {
	data = textfile.Unmarked(data)
	if !utf8.Valid(data) || bytes.ContainsRune(data, 0) {
		return errors.New("it is not text in UTF-8")
	}
	return decode(string(data), v, true)
}

func decode(text string, v any, strict bool) error {
	if err := CheckDepth(text); err != nil {
		return err
	}
	dec := json.NewDecoder(strings.NewReader(text))
	if strict {
		dec.DisallowUnknownFields()
	}
	if err := dec.Decode(v); err != nil {
		return explain(text, err)
	}
	if rest := strings.TrimLeft(text[dec.InputOffset():], " \t\r\n"); rest != "" {
		return fault.At(textfile.LineAt(text, len(text)-len(rest)), "text follows the JSON value")
	}
	return nil
}

func explain(text string, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fault.At(textfile.LineAt(text, int(syntax.Offset)-1), "not valid JSON: "+cmp.Or(commonSlip(text, int(syntax.Offset)-1), syntax.Error()))
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		subject := "the value"
		if wrong.Field != "" {
			subject = fmt.Sprintf("%q", wrong.Field)
		}
		return fault.At(textfile.LineAt(text, int(wrong.Offset)-1), fmt.Sprintf("%s must be %s, not %s", subject, describe(wrong.Type), wrong.Value))
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fault.At(textfile.LineAt(text, len(text)-1), "not valid JSON: it is empty or cut short")
	}
	return errors.New(strings.TrimPrefix(err.Error(), "json: "))
}

// commonSlip names what people often leave in JSON, if that is what stands at offset.
func commonSlip(text string, offset int) string {
	offset = max(0, min(offset, len(text)))
	switch rest := text[offset:]; {
	case strings.HasPrefix(rest, "```"):
		return "it is wrapped in a Markdown code fence"
	case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "/*"), strings.HasPrefix(rest, "#"):
		return "it has a comment"
	case strings.HasPrefix(rest, "<<<<<<< "):
		return "it has a merge conflict"
	case strings.HasPrefix(rest, "“"), strings.HasPrefix(rest, "'"):
		return `a string must be in straight double quotes (")`
	case strings.IndexAny(rest, "]}") == 0 && strings.HasSuffix(strings.TrimSpace(text[:offset]), ","):
		return "a comma stands before the closing " + rest[:1]
	}
	return ""
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice, reflect.Array:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.Float32, reflect.Float64:
		return "a number"
	default:
		return "a whole number"
	}
}

// Strings is a list that may also be written as one string.
type Strings []string

// UnmarshalJSON accepts a list of strings, a string or null.
func (s *Strings) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		*s = make(Strings, 1)
		return json.Unmarshal(data, &(*s)[0])
	}
	return json.Unmarshal(data, (*[]string)(s))
}

// Message returns the text of a decoding error without its line number.
func Message(err error) string { return fault.In("", err).Message }

// Embedded is a JSON document inside another, written as itself or as a string that holds it.
type Embedded []byte

// UnmarshalJSON keeps the document's text.
func (e *Embedded) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		text = string(data)
	}
	*e = Embedded(text)
	return nil
}
