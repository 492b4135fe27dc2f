package output

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"fieldnotes/internal/text/secret"
)

// Teams commit fingerprints in their notes, so all that makes one is frozen: this file, its own copy of
// the model's weights, and the model's inputs (traits.go, words.go, inputs.go). `make fit` does not touch
// them, and TestReleasedFingerprintsStillMatch holds them. A fingerprint of this first kind is 12 hex
// digits. A later kind starts with "v2", and joins the first in Fingerprints.

//go:embed fingerprint.bin
var frozenWeights []byte

var frozen = sync.OnceValue(func() *Model { return decode(frozenWeights) })

// Fingerprint is the name under which to store the failure. It is the same for outputs that fail alike,
// whatever their times, folders, line numbers and secrets. It is "" for an output without text.
func (o *Output) Fingerprint() string {
	if all := o.Fingerprints(); len(all) > 0 {
		return all[0]
	}
	return ""
}

// Fingerprints returns every name under which the failure may have been stored, Fingerprint first.
func (o *Output) Fingerprints() []string { return o.fingerprints() }

func (o *Output) makeFingerprints() []string {
	lines := o.mainLinesAsReleased()
	if len(lines) == 0 {
		return nil
	}
	var asReleased, masked, said, messages []string
	for _, line := range lines {
		hidden := secret.MaskForFingerprint(line)
		entry := ReadEntry(hidden)
		asReleased, masked = append(asReleased, hidden), append(masked, secret.Mask(line))
		said, messages = append(said, entry.Said()), append(messages, entry.Message)
	}
	// A fingerprint may also have been taken of a text that was masked already, of one that was not at all, or
	// on a terminal, without a logger's prefix.
	all := []string{digest(asReleased)}
	for _, other := range [][]string{masked, lines, said, messages} {
		if !slices.Equal(other, asReleased) && !slices.Contains(all, digest(other)) {
			all = append(all, digest(other))
		}
	}
	return all
}

// knownCodes matches an ESC. Its group, which stays, is a code that the first kind takes for one.
var knownCodes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\x1b\][^\a\x1b\r\n]*(?:\a|\x1b\\)?|\x1b\[[0-9;?]*[A-Za-z]|\x1b[()=>78M])|\x1b`)
})

func (o *Output) mainLinesAsReleased() (texts []string) {
	released := Output{Lines: slices.Clone(o.Lines)}
	if strings.Contains(o.Text, "\x1b") {
		if text := knownCodes().ReplaceAllString(o.Text, "$1"); text != o.Text {
			released.Lines = Split(text)
		}
	}
	frozen().rate(released.Lines)
	for _, i := range picks(released.Lines) {
		if line := released.Lines[i]; line.Weight >= mainWeight {
			texts = append(texts, line.Text)
		}
	}
	if texts == nil {
		return released.ErrorsOrEnd()
	}
	return texts
}

// changing matches what differs from run to run. Its group, which stays, is a port, a code or a version.
var changing = sync.OnceValue(func() *regexp.Regexp {
	const (
		port    = `(?:localhost|\b\d+\.\d+\.\d+\.\d+|\]|::|\.(?:com|org|net|io|local|internal)):\d+\b`
		code    = `\b(?:port|code|status|errno|error|signal|http|version)[ :=(]{1,3}\d{1,5}\b`
		version = `\b\d+\.\d+\.\d+\b|\.so[.\d]+`
		temp    = `/(?:tmp|t)/[\w.-]+(?:[^\w./-]|$)|\btmp[\w.]{6,}`
		folder  = `[^\s'"‘“(\[=:]*[/\\]`
		date    = `\b(?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b`
		random  = `\b[0-9a-f]{8}-[0-9a-f-]{27}|\b0x[0-9a-f]+|\b[0-9a-f]{7,}\b`
		number  = `\b\d[\d.]*(?:t\d+|z|[mnuµ]?s|m[\d.]+s)?\b`
	)
	kept := strings.Join([]string{port, code, version}, "|")
	return regexp.MustCompile("(" + kept + ")|" + strings.Join([]string{temp, folder, date, random, number}, "|"))
})

func digest(lines []string) string {
	steady := make([]string, len(lines))
	for i, line := range lines {
		steady[i] = strings.Join(strings.Fields(changing().ReplaceAllString(strings.ToLower(line), "$1")), " ")
	}
	slices.Sort(steady)
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(strings.Join(slices.Compact(steady), "\n"))))
}
