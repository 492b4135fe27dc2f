package secret

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrRefused matches the error of Refuse, to which a door adds any other remedy that it has.
var ErrRefused = errors.New("so nothing was written; take it out")

// Refuse is the policy for a note's new text: it returns an error for the first secret in it.
// where names the text for the user.
func (k Known) Refuse(where, text string) error { return refusal(where, k.Find(text)) }

// RefuseCode is Refuse for a diff or a source file, in which random text is mostly data.
func (k Known) RefuseCode(where, text string) error {
	return refusal(where, slices.DeleteFunc(k.Find(text), func(f Finding) bool { return f.grade == guessed }))
}

func refusal(where string, found []Finding) error {
	if len(found) == 0 {
		return nil
	}
	return fmt.Errorf("line %d of %s looks like %s, %w", found[0].Line, where, found[0].What, ErrRefused)
}

// MaskAll is the policy for the new text of journals and review notes, which is never refused. It
// masks the texts in place and returns what to tell their author, or "" if they held no secret.
func (k Known) MaskAll(texts ...*string) (warning string) {
	for _, text := range texts {
		found := k.Find(*text)
		if len(found) > 0 {
			*text = replace(*text, found)
			warning = "the text held what looks like " + found[0].What + ", which was stored as " + Masked
		}
	}
	return warning
}

// Unmask is the policy for a text with which an agent replaces one that it has read masked. If it is the masked
// form of a stored text, that is returned. If it is another, it must not put a mask in a secret's place.
func (k Known) Unmask(name, written string, stored ...string) (string, error) {
	if !strings.Contains(written, Masked) {
		return written, nil
	}
	hidesSecret := false
	for _, text := range stored {
		masked := k.MaskField(name, text)
		if masked == written {
			return text, nil
		}
		hidesSecret = hidesSecret || masked != text
	}
	if hidesSecret {
		return "", fmt.Errorf("the new %s has %s where the old one has the secret itself, so nothing was written; "+
			"leave it as it is, or write it without the secret", name, Masked)
	}
	return written, nil
}
