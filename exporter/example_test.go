package exporter_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"fieldnotes/exporter"
)

func ExampleWrite() {
	store, err := os.MkdirTemp("", "store")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(store)
	err = exporter.Write(context.Background(), store, func(files *exporter.Files) error {
		return errors.Join(
			files.Create("notes/fans.md", []byte("# Fans stop\n")),
			files.Update("notes/fans.md", func(old []byte) ([]byte, error) { return append(old, "At midnight.\n"...), nil }),
			files.Catalogue(),
		)
	})
	catalogue, _ := os.ReadFile(filepath.Join(store, "INDEX.md"))
	fmt.Print(string(catalogue), err)
	// Output:
	// # Field notes
	//
	// <!-- fieldnotes:index (generated: everything below this line is rewritten) -->
	// | Date | Note | Type | Area | Status | Summary |
	// |---|---|---|---|---|---|
	// |  | [Fans stop](notes/fans.md) | pitfall | other | active |  |
	// <nil>
}

func ExampleDump() {
	if err := exporter.Dump(os.Stdout, "../docs/example", exporter.DumpOptions{Format: "markdown", IDs: []string{"timer"}}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// # The backup timer skips the runs that it missed while the host was off
	//
	// - **Id:** 2026-05-06-backup-timer-skips-runs
	// - **Date:** 2026-05-06
	// - **Type:** observation
	// - **Area:** backups
	// - **Status:** active
	// - **Tags:** systemd
	// - **Summary:** A calendar timer catches up only with Persistent=true
	//
	// ## Symptom
	// No backup for the night of the power cut, and nothing in the journal.
	//
	// ## Fix / workaround
	// Add `Persistent=true` to `backup.timer`.
}
