package plan

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"fieldnotes/internal/text/plain"
)

// State is the one word that a view shows for a box.
func (b *Box) State() string {
	switch {
	case b.Removed:
		return "removed"
	case b.IsOpenQuestion():
		return "open"
	case b.Kind == Drift || b.Kind == Note:
		return string(b.Kind)
	}
	return string(b.Status)
}

// Goal is all that a subagent needs to work on b.
func (c *Plan) Goal(b *Box) string {
	lines := []string{fmt.Sprintf("[plan-canvas:%s/%s] %s", c.ID, b.ID, b.Label), "Root: " + c.Root}
	if len(b.Files) > 0 {
		lines = append(lines, "Write only these files: "+strings.Join(b.Files, ", "))
	}
	if b.Check != "" {
		lines = append(lines, "Check: "+b.Check,
			fmt.Sprintf("It is done when this passes: fieldnotes canvas check --session %s -- %s", plain.ShellWord(c.Session), plain.ShellWord(b.ID)))
	}
	if b.Status == Failed && b.CheckExit != nil {
		lines = append(lines, fmt.Sprintf("The check last failed with exit %d.", *b.CheckExit))
	}
	for _, earlier := range c.predecessors(b) {
		if earlier.Answer != "" {
			lines = append(lines, fmt.Sprintf("Decided: %s %s", earlier.Label, earlier.Answer))
		}
	}
	if b.Note != "" {
		lines = append(lines, "The operator's note: "+b.Note)
	}
	return strings.Join(lines, "\n")
}

// Mermaid returns the plan as a flowchart. Nodes are numbered, since an id may be a keyword.
func (c *Plan) Mermaid() string {
	var out strings.Builder
	out.WriteString("flowchart TD\n")
	nodes := map[string]int{}
	for i, b := range c.Boxes {
		nodes[b.ID] = i + 1
		lines := []string{b.ID + ": " + b.Label, b.State(), b.Check, b.Answer, plain.Labelled("FLAGGED:", b.Flag)}
		lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
		for n, line := range lines {
			lines[n] = mermaidText(line)
		}
		shape := `["%s"]`
		if b.Kind == Question {
			shape = `{{"%s"}}`
		}
		fmt.Fprintf(&out, "  n%d"+shape+":::%s\n", i+1, strings.Join(lines, "<br/>"), b.State())
	}
	for _, b := range c.Boxes {
		for _, id := range b.After {
			if nodes[id] != 0 {
				fmt.Fprintf(&out, "  n%d --> n%d\n", nodes[id], nodes[b.ID])
			}
		}
	}
	return out.String() + `  classDef done fill:#d3f2d8,color:#000
  classDef doing fill:#fff1bf,color:#000
  classDef failed fill:#ffd2d2,color:#000
  classDef drift fill:#ffe0c2,color:#000,stroke-dasharray:4
  classDef removed fill:#eee,color:#777,stroke-dasharray:4
`
}

// mermaidText writes as an entity whatever Mermaid, Markdown or HTML could act on.
func mermaidText(text string) string {
	var out strings.Builder
	for _, r := range plain.Line(text) {
		if r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .,:-/?!'=+", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
