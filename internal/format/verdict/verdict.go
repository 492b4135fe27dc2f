// Package verdict is the format of a person's word that a note does, or does not, explain a failure.
// Each is a file of its own, so that git merges what two people have said.
package verdict

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"fieldnotes/internal/text/jsonio"
)

// Version is that of the files that this release writes, and the highest that it reads.
const Version = 1

// Verdict says whether a note, or one section of it, explains the failure with a fingerprint.
type Verdict struct {
	// ID is the note's.
	ID          string `json:"id"`
	Section     string `json:"section"`
	Fingerprint string `json:"fingerprint"`
	Confirmed   bool   `json:"confirmed"`
	// Headline is the failure's error, masked. It and At are empty for a verdict of release 2.
	Headline string    `json:"headline,omitempty"`
	At       time.Time `json:"at,omitzero"`
}

type file struct {
	Version int `json:"version"`
	Verdict
}

// Parse reads a verdict's file.
func Parse(data []byte) (Verdict, error) {
	var f file
	err := jsonio.Decode(data, &f)
	switch {
	case f.Version > Version:
		return Verdict{}, errors.New("a newer fieldnotes wrote it")
	case err != nil:
		return Verdict{}, err
	}
	return f.Verdict, f.check()
}

// check fails for a verdict that names no note, or whose fingerprint cannot be a folder's name.
func (v Verdict) check() error {
	if v.ID == "" || v.Fingerprint == "" || strings.Trim(v.Fingerprint, "v0123456789abcdef") != "" {
		return errors.New(`a verdict needs a note's "id" and a "fingerprint"`)
	}
	return nil
}

// Render returns the verdict's file.
func (v Verdict) Render() ([]byte, error) { return jsonio.MarshalIndent(file{Version, v}, "  ") }

// Name is that of its file, below the folder of verdicts. No two verdicts have the same.
func (v Verdict) Name() string {
	sum := sha256.Sum256(fmt.Append(nil, v.ID, "#", v.Section, v.Confirmed))
	return fmt.Sprintf("%s/%s-%.4x.json", v.Fingerprint, v.At.UTC().Format("2006-01-02-150405.000"), sum)
}

// Concerns reports whether two verdicts are on the same note and section.
func (v Verdict) Concerns(other Verdict) bool { return v.ID == other.ID && v.Section == other.Section }

// Words says it in a line.
func (v Verdict) Words() string {
	said := "rejected"
	if v.Confirmed {
		said = "confirmed"
	}
	if v.At.IsZero() {
		return said + " for the failure " + v.Fingerprint
	}
	return said + " on " + v.At.Local().Format(time.DateOnly) + " for: " + v.Headline
}
