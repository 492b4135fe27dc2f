package exporter_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"fieldnotes/exporter"
)

func ExampleAppendLog() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "events.log")
	for range 2 {
		_ = exporter.AppendLog(context.Background(), path, func(log *io.SectionReader) ([]byte, error) {
			return fmt.Append(nil, "after ", log.Size(), " bytes"), nil
		})
	}
	data, _ := os.ReadFile(path)
	fmt.Printf("%s", data)
	// Output:
	// after 0 bytes
	// after 14 bytes
}

func ExampleWriteWhole() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "export.json")
	err := exporter.WriteWhole(path, []byte("{}"))
	data, _ := os.ReadFile(path)
	fmt.Println(string(data), err)
	// Output: {} <nil>
}

func ExampleUpdateShared() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	for range 2 {
		_ = exporter.UpdateShared(context.Background(), filepath.Join(dir, "tally"), func(old []byte) ([]byte, error) {
			fmt.Printf("found %q\n", old)
			return append(old, 'x'), nil
		})
	}
	// Output:
	// found ""
	// found "x"
}
