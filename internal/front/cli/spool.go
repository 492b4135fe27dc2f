package cli

import (
	"bytes"
	"io"
	"math"
	"os"
)

// spool holds output back until it is known to be whole, so that a failure is the only thing printed and a slow
// reader holds up no index. What would crowd memory goes to a temporary file, for as long as that can be written.
type spool struct {
	file    *os.File
	rest    bytes.Buffer
	refused bool
}

// Write never fails.
func (s *spool) Write(data []byte) (int, error) {
	const mostInMemory = 1 << 20
	s.rest.Write(data)
	if s.rest.Len() > mostInMemory && !s.refused {
		s.refused = s.spill() != nil
	}
	return len(data), nil
}

func (s *spool) spill() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "fieldnotes-output-"); err != nil {
			return err
		}
		os.Remove(s.file.Name()) // so that a kill leaves nothing, where an open file can be removed
	}
	_, err = s.rest.WriteTo(s.file)
	return err
}

// WriteTo copies out all that was written.
func (s *spool) WriteTo(w io.Writer) (int64, error) {
	if s.file == nil {
		return s.rest.WriteTo(w)
	}
	return io.Copy(w, io.MultiReader(io.NewSectionReader(s.file, 0, math.MaxInt64), &s.rest))
}

// discard empties the spool.
func (s *spool) discard() {
	if s.file != nil {
		s.file.Close()
		os.Remove(s.file.Name())
	}
	*s = spool{}
}
