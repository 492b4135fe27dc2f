// Package failure serves the hooks until they take an output.Output.
package failure

import (
	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/plain"
)

// Digest cuts a long output down to what can be searched while an agent waits.
func Digest(text string) string { return output.Read(plain.Ends(text, 2<<20, "\n")).Digest().Text }
