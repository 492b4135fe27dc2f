package web

import (
	"html/template"
	"strings"

	"github.com/yuin/goldmark/ast"

	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/format/note"
)

// sectionAnchor is the id of the element at which a hit's section starts.
const sectionAnchor = "section"

// noteBody renders a note, with an anchor at the section that holds a line of its file.
func (s *site) noteBody(shown notes.Shown, line int) template.HTML {
	body := note.WithoutTitle(shown.Body, shown.Title)
	at := -1
	if section, ok := shown.Note.SectionAt(line); ok && shown.Section == "" {
		// Counted from the end, since the title may have been cut from the start.
		at = max(0, len(body)-len(strings.TrimRight(shown.Body[section.Start:], "\n")))
	}
	switch {
	case shown.Note.IsMarkdown():
		return s.prose(shown.Path, body, nil).anchored(0, len(body), at)
	case at < 0:
		return template.HTML("<pre>" + escape(body) + "</pre>")
	}
	anchor := `<span id="` + sectionAnchor + `"></span>`
	return template.HTML("<pre>" + escape(body[:at]) + anchor + escape(body[at:]) + "</pre>")
}

// setAnchor gives sectionAnchor to the first block from an offset on that can carry it.
func setAnchor(document ast.Node, offset int) {
	_ = ast.Walk(document, func(n ast.Node, _ bool) (ast.WalkStatus, error) { // it never fails
		switch n.Kind() {
		case ast.KindHeading, ast.KindParagraph, ast.KindListItem, ast.KindBlockquote:
			if n.Pos() >= offset {
				n.SetAttributeString("id", sectionAnchor)
				return ast.WalkStop, nil
			}
		}
		return ast.WalkContinue, nil
	})
}
