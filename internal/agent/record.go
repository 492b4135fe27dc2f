package agent

import (
	"bytes"
	"errors"
	"strconv"

	"github.com/segmentio/encoding/json"

	"fieldnotes/internal/text/jsonio"
)

var (
	errTorn    = errors.New("a record is not whole")
	errHuge    = errors.New("a record is too long")
	errUnknown = errors.New("a record is of no known kind")
)

// Nearly all of a transcript is long strings that are never needed: prose, files and pictures. To
// find where one ends is many times as fast as to decode it. So each is set aside, and a stand-in
// with its number takes its place until it is asked for.
const (
	longString = 1 << 10
	standIn    = `"\u0000fieldnotes `
)

// record is one line of a transcript. It is reused for the next.
type record struct {
	// outline is the line with stand-ins, and aside has the strings, as they were written.
	outline []byte
	aside   [][]byte
}

func (r *record) set(line []byte) {
	r.outline, r.aside = r.outline[:0], r.aside[:0]
	copied := 0
	for at := 0; len(line)-at > longString; {
		start := bytes.IndexByte(line[at:], '"')
		if start < 0 {
			break
		}
		start += at
		at = stringEnd(line, start+1)
		if at < 0 {
			break
		}
		if at-start > longString {
			r.outline = append(append(r.outline, line[copied:start]...), standIn...)
			r.outline = append(strconv.AppendInt(r.outline, int64(len(r.aside)), 10), '"')
			r.aside, copied = append(r.aside, line[start:at]), at
		}
	}
	r.outline = append(r.outline, line[copied:]...)
}

// stringEnd returns the offset behind the first quote from at on that is not escaped, or -1.
func stringEnd(line []byte, at int) int {
	for {
		next := bytes.IndexByte(line[at:], '"')
		if next < 0 {
			return -1
		}
		at += next + 1
		slashes := 0
		for line[at-2-slashes] == '\\' { // the opening quote ends the run
			slashes++
		}
		if slashes%2 == 0 {
			return at
		}
	}
}

// decodeWhole decodes a part of the outline with its long strings put back.
func (r *record) decodeWhole(part []byte, v any) error {
	if !hasLong(part) {
		return decodeOutline(part, v)
	}
	var whole []byte
	for {
		before, rest, found := bytes.Cut(part, []byte(standIn))
		whole = append(whole, before...)
		if !found {
			return decodeOutline(whole, v)
		}
		number, after, _ := bytes.Cut(rest, []byte(`"`))
		n, err := strconv.Atoi(string(number))
		if err != nil || n < 0 || n >= len(r.aside) {
			return errUnknown
		}
		whole, part = append(whole, r.aside[n]...), after
	}
}

func hasLong(part []byte) bool { return bytes.Contains(part, []byte(standIn)) }

// decodeOutline is several times as fast as the standard library. A RawMessage points into data.
func decodeOutline(data []byte, v any) error {
	const safeDepth = 10_000 // the decoder recurses
	if len(data) > safeDepth && bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > safeDepth &&
		jsonio.CheckDepth(string(data)) != nil {
		return errUnknown
	}
	rest, err := json.Parse(data, v, json.DontCopyRawMessage|json.DontMatchCaseInsensitiveStructFields)
	switch {
	case err == nil && len(rest) == 0:
		return nil
	case json.Valid(data):
		return errUnknown
	}
	return errTorn
}
