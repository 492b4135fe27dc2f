package note

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/text/markdown"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/textfile"
)

// Check returns the note's broken, missing and invalid fields.
func (n *Note) Check() []fault.Problem {
	found := slices.Clone(n.Broken)
	report := func(line int, format string, args ...any) {
		found = append(found, fault.At(line, fmt.Sprintf(format, args...)))
	}
	required := map[string]bool{
		"title":      n.Get("title") == "" && n.firstHeading() == "",
		"date":       n.Date == "",
		"summary":    n.Summary == "",
		"patch_kind": n.Type == TypePatch && n.Get("patch_kind") == "",
	}
	for _, key := range []string{"title", "date", "summary", "patch_kind"} {
		if required[key] {
			report(n.LineOf(key), "%s is missing; add it with `fieldnotes set %s %s=…`", key, plain.ShellWord(n.ID), key)
		}
	}
	first := map[string]int{}
	for _, e := range n.header.entries {
		if e.end > 0 && first[e.key] > 0 {
			report(e.line, "%s is also set on line %d, and this value wins; remove one", e.key, first[e.key])
		} else if e.end > 0 {
			first[e.key] = e.line
		}
		if e.value == "" || !slices.Contains(checkedKeys, e.key) || n.LineOf(e.key) != e.line {
			continue
		}
		if _, err := NewField(e.key, e.value); err != nil {
			report(e.line, "%v", err)
		}
	}
	if id := n.Get("id"); id != "" && !n.IsCalled(id) {
		report(n.LineOf("id"), "id %q is not the file's name, %q; change one of them", id, path.Base(n.ID))
	}
	if line := n.conflictLine(); line > 0 {
		report(line, "a merge conflict was left here; keep the right text, and take out git's three marker lines")
	}
	return found
}

// conflictLine passes over a conflict in a code block: a note may well quote one.
func (n *Note) conflictLine() (opening int) {
	for l := range markdown.Lines(n.Text) {
		switch text := n.Text[l.Start:l.Next]; {
		case !l.Fenced && opening == 0 && strings.HasPrefix(text, conflictStart):
			opening = textfile.LineAt(n.Text, l.Start)
		case opening > 0 && strings.HasPrefix(text, conflictEnd):
			return opening
		}
	}
	return 0
}

var checkedKeys = []string{"schema_version", "title", "summary", "type", "status", "patch_kind", "date", "updated"}

// IsCalled reports whether id is a right value for the note's id key.
func (n *Note) IsCalled(id string) bool {
	id, own := norm.NFC.String(id), norm.NFC.String(n.ID)
	return id == own || id == path.Base(own)
}
