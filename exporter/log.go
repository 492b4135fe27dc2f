package exporter

import (
	"context"
	"fmt"
	"io"
	"os"

	"fieldnotes/internal/safefile"
)

// AppendLog adds the line that next makes of the log so far, creating the log if need be. Writers
// take turns, and the line is on disk when it returns. If next returns no line, none is added.
// The log need not be in a store.
func AppendLog(ctx context.Context, path string, next func(log *io.SectionReader) (line []byte, err error)) error {
	return safefile.AppendLine(ctx, path, next)
}

// WriteWhole makes the file at path hold data, whole or not at all. It takes no lock, and the
// file need not be in a store.
func WriteWhole(path string, data []byte) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: %w; name a file", path, safefile.ErrNotRegular)
	}
	return safefile.Replace(path, data)
}
