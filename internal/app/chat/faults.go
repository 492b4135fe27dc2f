package chat

import (
	"fmt"

	"fieldnotes/internal/app"
	"fieldnotes/internal/text/secret"
)

// otherFaults words for a model the rows of an output that has several faults, in under 1,500 characters.
func otherFaults(command string, known, unknown []app.Fault) string {
	var lines []string
	for _, f := range unknown {
		lines = append(lines, "no note on: "+secret.Excerpt(f.Text, 120))
	}
	for _, f := range known {
		remark := "fix: " + secret.Excerpt(f.Fix, 140)
		if f.Harmless {
			remark = "harmless, so it is not why the command failed"
		}
		lines = append(lines, fmt.Sprintf("note %s on: %s", secret.Excerpt(f.Answer.Hits[0].Ref, 100), secret.Excerpt(f.Text, 80)), "  "+remark)
	}
	return quote(fmt.Sprintf("The output of `%s` also has these faults; a note is sure only of its own line.", secret.Excerpt(command, 80)), lines, 1400)
}
