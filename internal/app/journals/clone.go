package journals

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"slices"
	"strings"

	"fieldnotes/exporter"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// Two clones of a store that both appended to one numbered log could never be merged, so each
// clone has its own journal for a project, named with the clone's id.
const (
	cloneIDFile   = records.LocalFolder + "/clone-id"
	cloneIDLength = 6
)

// cloneID starts as a digest of where the store is, so that writers who start at once agree on
// it. Once it is kept, it survives a move.
func cloneID(ws *workspace.Workspace) string {
	if id, kept := keptCloneID(ws); kept {
		return id
	}
	host, _ := os.Hostname()
	machine, _ := safefile.Read("/etc/machine-id")
	sum := sha256.Sum256(fmt.Appendln(machine, host, safefile.Real(ws.Dir)))
	return hex.EncodeToString(sum[:])[:cloneIDLength]
}

func keptCloneID(ws *workspace.Workspace) (id string, kept bool) {
	data, _ := safefile.Read(ws.Path(cloneIDFile))
	id = strings.TrimSpace(string(data))
	_, err := hex.DecodeString(id)
	return id, err == nil && len(id) == cloneIDLength
}

// keepCloneID also creates the store, if need be.
func keepCloneID(ctx context.Context, ws *workspace.Workspace) error {
	if _, kept := keptCloneID(ws); kept {
		return nil
	}
	return ws.Write(ctx, func(files *exporter.Files) error {
		return files.Update(cloneIDFile, func([]byte) ([]byte, error) { return []byte(cloneID(ws) + "\n"), nil })
	})
}

// withClones returns a project's journal in the store, and those that other clones keep for it.
func (j Journal) withClones() []Journal {
	all, _ := inStore(j.ws) // lint names a folder that cannot be read
	return slices.DeleteFunc(all, func(other Journal) bool {
		return len(other.dir) != len(j.dir) || !strings.HasPrefix(other.dir, j.dir[:len(j.dir)-cloneIDLength])
	})
}
