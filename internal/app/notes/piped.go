package notes

import (
	"regexp"
	"strings"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/text/colour"
	"fieldnotes/internal/text/output"
)

// BodyOf makes a note's body of piped text. A program's output becomes the Symptom, fenced and
// without colours. Markdown and sentences stay as they are.
func BodyOf(piped string) string {
	const leastAlarm = 0.5
	text := strings.TrimSpace(colour.StripAll(piped))
	isMarkdown := regexp.MustCompile("(?m)^(?:```|## \\pL)").MatchString(text)
	isProse := regexp.MustCompile(`^\p{Lu}[^:]*[.!?]$`).MatchString(text)
	isOutput := strings.Contains(text, ": ") || output.Read(piped).Alarm() >= leastAlarm
	if isMarkdown || isProse || !isOutput {
		return piped
	}
	return "## Symptom\n\n" + failed.Fenced("", text) + "\n"
}
