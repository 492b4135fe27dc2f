package search

import (
	"os"
	"path/filepath"
	"testing"

	"fieldnotes/db"
	"fieldnotes/importer"
	"fieldnotes/internal/text/output"
)

func TestANotesOwnVerdictHoldsForItsStoreAndSection(t *testing.T) {
	project, user := t.TempDir(), t.TempDir()
	body := "## Vault\n\n`vaultd: the seal is broken`\n\nFix: reseal.\n\n## Ledger\n\n`ledgerd: the page is torn`\n\nFix: glue.\n"
	verdict := output.ConfirmedKey + ": " + output.Read(sealed).Fingerprint() + "/ledger\n"
	for store, head := range map[string]string{project: "", user: verdict} {
		must(t, os.Mkdir(filepath.Join(store, "notes"), 0o755))
		must(t, os.WriteFile(filepath.Join(store, "notes", "a.md"), []byte("---\ntitle: Faults\n"+head+"---\n"+body), 0o644))
	}
	ix, err := db.Open(t.Context(), "")
	must(t, err)
	defer ix.Close()
	_, err = importer.Sync(t.Context(), ix, importer.Options{Store: project, UserStore: user})
	must(t, err)
	result, err := Find(t.Context(), ix, Query{Text: sealed})
	must(t, err)
	if !result.Confident || result.Hits[0].Store != "user" || result.Hits[0].Section != "Ledger" {
		t.Errorf("sure %t of %+v", result.Confident, result.Hits)
	}
}
