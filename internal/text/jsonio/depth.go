package jsonio

import (
	"errors"
	"strings"
	"text/scanner"
)

// MaxDepth is how deeply arrays and objects may nest.
const MaxDepth = 100

// ErrTooDeep reports nesting beyond MaxDepth.
var ErrTooDeep = errors.New("JSON is nested deeper than the limit of 100")

// CheckDepth takes JSON that may have comments. It must come before a parser that recurses.
func CheckDepth(text string) error {
	if strings.Count(text, "[")+strings.Count(text, "{") <= MaxDepth {
		return nil
	}
	// JSON's strings and comments end where Go's do. Other faults are left to the parser.
	tokens := new(scanner.Scanner).Init(strings.NewReader(text))
	tokens.Mode, tokens.Error = scanner.ScanStrings|scanner.ScanComments, func(*scanner.Scanner, string) {}
	for depth := 0; depth <= MaxDepth; {
		switch tokens.Scan() {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case scanner.EOF:
			return nil
		}
	}
	return ErrTooDeep
}
