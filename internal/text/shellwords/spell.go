// Package shellwords reads shell commands without running them.
package shellwords

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Printed returns a piece of a script on one line.
func Printed(node syntax.Node) string {
	if word, ok := node.(*syntax.Word); ok && word.Lit() != "" && !strings.Contains(word.Lit(), `\`) {
		return word.Lit() // most are so plain, and a printer is costly to make
	}
	var out strings.Builder
	_ = syntax.NewPrinter(syntax.SingleLine(true)).Print(&out, node) // a Builder takes everything
	return strings.TrimSpace(out.String())
}

// Spell passes on the pieces of a word without their quotes. A piece is active if the shell expands it.
func Spell(parts []syntax.WordPart, quoted bool, emit func(text string, active bool)) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			for text := part.Value; text != ""; text = text[1:] {
				escaped := text[0] == '\\' && len(text) > 1 && (!quoted || strings.ContainsAny(text[1:2], "$`\"\\"))
				if escaped {
					text = text[1:]
				}
				emit(text[:1], !quoted && !escaped && strings.ContainsAny(text[:1], "*?[{~"))
			}
		case *syntax.SglQuoted:
			emit(part.Value, part.Dollar)
		case *syntax.DblQuoted:
			Spell(part.Parts, true, emit)
		default:
			emit(fmt.Sprint(quoted, Printed(part)), true)
		}
	}
}
