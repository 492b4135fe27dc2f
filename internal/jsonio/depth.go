package jsonio

import (
	"errors"
	"io"
	"strings"
)

// MaxDepth is how deeply arrays and objects may nest.
const MaxDepth = 100

// ErrTooDeep reports nesting beyond MaxDepth.
var ErrTooDeep = errors.New("JSON is nested deeper than the limit of 100")

// checkDepth takes JSON that may have comments. It must come before a parser that recurses.
func checkDepth(text string) error {
	_, err := io.Copy(io.Discard, LimitDepth(strings.NewReader(text)))
	return err
}

// LimitDepth passes JSON text through, failing with ErrTooDeep once it nests too deeply.
func LimitDepth(r io.Reader) io.Reader { return &depthReader{r: r} }

type depthReader struct {
	r     io.Reader
	depth int
	place place
}

type place uint8

const (
	inValue place = iota
	inString
	afterBackslash
	afterSlash
	inLineComment
	inBlockComment
	afterStar
)

func (d *depthReader) Read(p []byte) (int, error) {
	n, err := d.r.Read(p)
	for i, c := range p[:n] {
		if d.place = d.place.next(c); d.place != inValue {
			continue
		}
		switch c {
		case '[', '{':
			if d.depth++; d.depth > MaxDepth {
				return i, ErrTooDeep
			}
		case ']', '}':
			d.depth--
		}
	}
	return n, err
}

func (p place) next(c byte) place {
	switch {
	case p == inValue && c == '"', p == afterBackslash:
		return inString
	case p == inValue && c == '/':
		return afterSlash
	case p == inString && c == '\\':
		return afterBackslash
	case p == afterSlash && c == '/':
		return inLineComment
	case p == afterSlash && c == '*', p == afterStar && c != '*' && c != '/':
		return inBlockComment
	case p == inBlockComment && c == '*':
		return afterStar
	case p == inString && c == '"', p == afterSlash, p == inLineComment && c == '\n', p == afterStar && c == '/':
		return inValue
	}
	return p
}
