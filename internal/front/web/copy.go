package web

import (
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"

	"fieldnotes/internal/text/plain"
)

// copying returns what goes before and after a piece of code to give it a Copy button. Within a sentence, a single
// word is a name and not a command.
func (t textRenderer) copying(node ast.Node, source []byte) (before, after string) {
	switch kind := node.Kind(); {
	case !t.copies:
	case kind == ast.KindCodeBlock, kind == ast.KindFencedCodeBlock:
		return `<div class="code">`, copyButton(commandsIn(string(node.Lines().Value(source)))) + "</div>"
	case kind == ast.KindCodeSpan && node.Parent().Kind() != ast.KindLink:
		if code := wordsOf(node, source); strings.Contains(code, " ") {
			return "", copyButton(commandsIn(code))
		}
	}
	return "", ""
}

// copyButton offers a command for the clipboard. Its label is drawn by the style sheet, so that a selection of the
// text around it does not take it in.
func copyButton(command string) string {
	return fmt.Sprintf(`<button type="button" class="copy" data-copy="%s" aria-label="Copy %s"></button>`,
		escape(command), escape(plain.Shorten(command, 60)))
}

// commandsIn returns what follows the prompts of a transcript, without its output, or else the whole block.
// It never ends in a line break, at which a terminal would run it.
func commandsIn(block string) string {
	var commands []string
	continued := false
	for line := range strings.SplitSeq(block, "\n") {
		command, prompted := strings.CutPrefix(line, "$ ")
		if prompted || continued {
			commands = append(commands, command)
			continued = strings.HasSuffix(line, `\`)
		}
	}
	if commands != nil {
		block = strings.Join(commands, "\n")
	}
	return strings.TrimRight(block, "\n")
}
