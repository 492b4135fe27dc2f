package notes

import (
	"regexp"
	"strings"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/text/failure"
)

// BodyOf makes a note's body of piped text. A program's output becomes the Symptom, fenced and
// without colours. Markdown and sentences stay as they are.
func BodyOf(piped string) string {
	const leastAlarm = 0.5
	text := strings.TrimSpace(regexp.MustCompile(`\x1b\[[0-9;?]*[@-~]`).ReplaceAllString(piped, ""))
	isMarkdown := regexp.MustCompile("(?m)^(?:```|## \\pL)").MatchString(text)
	isProse := regexp.MustCompile(`^\p{Lu}[^:]*[.!?]$`).MatchString(text)
	isOutput := strings.Contains(text, ": ") || failure.Read(piped).Alarm() >= leastAlarm
	if isMarkdown || isProse || !isOutput {
		return piped
	}
	return "## Symptom\n\n" + failed.Fenced("", text) + "\n"
}
