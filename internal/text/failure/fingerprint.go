package failure

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"fieldnotes/internal/text/secret"
)

// mainWeight is the Weight from which a line says which failure this is. Lesser lines come and go between runs.
const mainWeight = 0.5

// Fingerprint is the same for outputs that fail alike, whatever their times, folders, line numbers
// and secrets. It is "" for an output without text. Stored files hold it, so it must not change lightly.
func (o Output) Fingerprint() string {
	var lines []string
	for _, i := range o.picks() {
		if o[i].Weight >= mainWeight {
			lines = append(lines, o[i].Text)
		}
	}
	if lines == nil {
		lines = o.Lines()
	}
	if len(lines) == 0 {
		return ""
	}
	for i, line := range lines {
		lines[i] = Steady(secret.Mask(line))
	}
	slices.Sort(lines)
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(strings.Join(slices.Compact(lines), "\n"))))
}

// Lines returns the lines that name the failure or, if none looks like one, the last few.
func (o Output) Lines() []string {
	const few = 3
	lines := o.Named()
	if len(lines) == 0 {
		for _, line := range o[max(0, len(o)-few):] {
			lines = append(lines, strings.TrimSpace(line.Text))
		}
	}
	return lines
}

// Headline returns the line that looks most like the failure, or "" for an output without text.
func (o Output) Headline() string {
	best := Line{}
	for _, line := range o {
		if best.Text == "" || line.LogOdds > best.LogOdds {
			best = line
		}
	}
	return strings.TrimSpace(best.Text)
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

// Steady returns what stays the same in a line from one run and one machine to the next.
func Steady(line string) string {
	return strings.Join(strings.Fields(changing().ReplaceAllString(strings.ToLower(line), "$1")), " ")
}
