// Package partial is the one rule for a part of an id. Any part that fits just one record will do, but what
// removes or moves a record, or changes the user's code, takes the whole id: a slip must not pick its victim.
package partial

import (
	"fmt"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/text/plain"
)

// Complete returns the one id that typed is, or is a part of. If there is none, it returns typed.
// The noun names the kind of record, for the error.
func Complete(ids []string, typed, noun string) (string, error) {
	if typed == "" || slices.Contains(ids, typed) {
		return typed, nil
	}
	var fits []string
	for _, id := range ids {
		if strings.Contains(strings.ToLower(id), strings.ToLower(typed)) {
			fits = append(fits, id)
		}
	}
	switch len(fits) {
	case 0:
		return typed, nil
	case 1:
		return fits[0], nil
	}
	return "", Ambiguous(typed, noun, fits)
}

// Check refuses typed if it is only a part of one of the ids.
func Check(ids []string, typed string) error {
	if id, err := Complete(ids, typed, ""); err == nil && id != typed {
		return Refusal(typed, id)
	}
	return nil
}

// Refusal is the error of a command that takes the whole id, and was given a part.
func Refusal(typed, id string) error {
	return fault.NotFound("%q is not a whole id, so nothing was changed; did you mean %s?", typed, plain.ShellWord(id))
}

// Ambiguous is the error for a part that fits several records.
func Ambiguous(typed, noun string, fits []string) error {
	const most = 8
	names := strings.Join(fits[:min(len(fits), most)], ", ")
	if len(fits) > most {
		names += ", …"
	}
	return fmt.Errorf("%q fits %s; name one of them: %s", typed, plain.Count(len(fits), noun), names)
}
