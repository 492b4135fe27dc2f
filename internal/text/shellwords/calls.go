package shellwords

import (
	"path"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// longestScript bounds the parser, which recurses.
const longestScript = 32 << 10

// parsers are reused, since making one takes longer than reading a usual command.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

func parse(script string) (*syntax.File, error) {
	parser, _ := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	return parser.Parse(strings.NewReader(script), "")
}

// Calls returns the words of each simple command in a script, without their quotes and with the
// program's folder left off. It looks inside sh -c and past sudo and its like. What does not parse has none.
func Calls(script string) (calls [][]string) {
	if len(script) > longestScript {
		return nil
	}
	file, err := parse(script)
	if err != nil {
		return nil
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok {
			calls = append(calls, unwrap(literals(call.Args))...)
		}
		return true
	})
	return calls
}

// Simple returns the words of a script that is one simple command, without their quotes, and otherwise nil.
func Simple(script string) []string {
	if len(script) > longestScript {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil || len(file.Stmts) != 1 {
		return nil
	}
	if call, ok := file.Stmts[0].Cmd.(*syntax.CallExpr); ok {
		return literals(call.Args)
	}
	return nil
}

// wrapperWords counts the words before the program that does the work.
func wrapperWords(words []string) (n int) {
	wrappers := []string{"sudo", "env", "command", "xargs", "exec", "nice", "nohup", "timeout"}
	for n+1 < len(words) && (slices.Contains(wrappers, words[n]) || n > 0 && strings.Index(words[n], "=") > 0) {
		if words[n] == "timeout" {
			n++ // its duration
		}
		n++
	}
	return n
}

func isShellCall(words []string) bool {
	isShell := len(words) == 3 && slices.Contains([]string{"sh", "bash", "zsh"}, path.Base(words[0]))
	return isShell && (words[1] == "-c" || words[1] == "-lc")
}

func literals(args []*syntax.Word) (words []string) {
	for _, word := range args {
		words = append(words, literal(word.Parts))
	}
	return words
}

func unwrap(words []string) [][]string {
	words = words[wrapperWords(words):]
	if len(words) == 0 {
		return nil
	}
	words[0] = strings.TrimSuffix(path.Base(words[0]), ".exe")
	if isShellCall(words) {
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
