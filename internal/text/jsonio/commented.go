package jsonio

import (
	"errors"
	"strings"

	"github.com/tailscale/hujson"
)

// ParseCommented reads JSON that may have comments and trailing commas. The result is nil if the
// text has nothing but comments.
func ParseCommented(text string) (*hujson.Value, error) {
	if err := CheckDepth(text); err != nil {
		return nil, err
	}
	// The line end lets a comment end the text.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err == nil {
		return &root, nil
	}
	if _, noValue := hujson.Parse([]byte(text + "\nnull")); noValue == nil {
		return nil, nil
	}
	return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
}
