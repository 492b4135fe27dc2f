package workspace

import (
	"os"
	"testing"

	"fieldnotes/internal/dev/scratch"
)

func TestMain(m *testing.M) { os.Exit(scratch.Run(m.Run)) }
