package shellwords

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// longestScript bounds the parser, which recurses.
const longestScript = 32 << 10

// Calls returns the words of each simple command in a script, without their quotes and with the
// program's folder left off. It looks inside sh -c and past sudo and its like. What does not parse has none.
func Calls(script string) (calls [][]string) {
	if len(script) > longestScript {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok {
			var words []string
			for _, word := range call.Args {
				words = append(words, literal(word.Parts))
			}
			calls = append(calls, unwrap(words)...)
		}
		return true
	})
	return calls
}

func unwrap(words []string) [][]string {
	for len(words) > 1 && slices.Contains([]string{"sudo", "env", "command", "xargs", "exec", "nice", "nohup", "timeout"}, words[0]) {
		if words[0] == "timeout" {
			words = words[1:] // its duration
		}
		words = words[1:]
	}
	if len(words) == 0 {
		return nil
	}
	words[0] = strings.TrimSuffix(path.Base(words[0]), ".exe")
	if len(words) == 3 && slices.Contains([]string{"sh", "bash", "zsh"}, words[0]) && (words[1] == "-c" || words[1] == "-lc") {
		return Calls(words[2])
	}
	return [][]string{words}
}

// literal leaves out variables and substitutions, but not the single characters of a glob.
func literal(parts []syntax.WordPart) string {
	var word strings.Builder
	Spell(parts, false, func(text string, active bool) {
		if !active || len(text) == 1 {
			word.WriteString(text)
		}
	})
	return word.String()
}
