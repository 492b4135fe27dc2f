// Package drafts keeps what was typed on the page and not sent, so that it outlives the tab and the server.
package drafts

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"fieldnotes/exporter"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

const (
	draftsFolder   = records.LocalFolder + "/drafts"
	receiptsFolder = records.LocalFolder + "/receipts"
	// life is how long an untouched draft or a receipt stays.
	life = 90 * 24 * time.Hour
)

// Draft is the unsent text on one subject.
type Draft struct {
	// Subject is what the page is about, such as a note's path.
	Subject string `json:"subject"`
	// At is the browser's time of the last change, in milliseconds.
	At int64 `json:"at"`
	// Kept has what the page's script keeps, by name. It is empty once the text is sent or discarded.
	Kept map[string]json.RawMessage `json:"kept"`
}

// Text returns a text that the draft keeps, or "".
func (d Draft) Text(name string) (text string) {
	_ = json.Unmarshal(d.Kept[name], &text) // anything else is no text
	return text
}

func pathOf(ws *workspace.Workspace, folder, name string) string {
	return ws.Path(fmt.Sprintf("%s/%.8x.json", folder, sha256.Sum256([]byte(name))))
}

func read[T any](path string) (value T, found bool) {
	data, err := safefile.Read(path)
	return value, err == nil && json.Unmarshal(data, &value) == nil
}

// All returns the store's drafts, the latest first.
func All(ws *workspace.Workspace) []Draft {
	all := []Draft{}
	entries, _ := safefile.ReadDir(ws.Path(draftsFolder)) // most stores have none
	for _, entry := range entries {
		if d, found := read[Draft](filepath.Join(ws.Path(draftsFolder), entry.Name())); found && len(d.Kept) > 0 {
			all = append(all, d)
		}
	}
	slices.SortFunc(all, func(a, b Draft) int { return time.UnixMilli(b.At).Compare(time.UnixMilli(a.At)) })
	return all
}

// Keep stores a draft, unless a later one has overtaken it. So an empty one is stored too.
func Keep(ctx context.Context, ws *workspace.Workspace, d Draft) error {
	path := pathOf(ws, draftsFolder, d.Subject)
	return write(ctx, ws, path, d, func() bool {
		old, _ := read[Draft](path)
		return old.At <= d.At || old.At > ws.Now().Add(time.Minute).UnixMilli()
	})
}

// Receipt says that a draft became a note, for a browser that never heard so.
type Receipt struct {
	// Digest is that of what was sent, and Page the note's address.
	Digest, ID, Page string
}

// ReceiptOf returns the receipt for the sending with a key, if there is one.
func ReceiptOf(ws *workspace.Workspace, key string) (Receipt, bool) {
	return read[Receipt](pathOf(ws, receiptsFolder, key))
}

// KeepReceipt stores the receipt for the sending with a key.
func KeepReceipt(ctx context.Context, ws *workspace.Workspace, key string, r Receipt) error {
	return write(ctx, ws, pathOf(ws, receiptsFolder, key), r, func() bool { return true })
}

// write also removes the folder's files whose time is up.
func write(ctx context.Context, ws *workspace.Workspace, path string, value any, isWanted func() bool) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	dir := filepath.Dir(path)
	return ws.WritePrivate(ctx, dir, func(put exporter.Put) error {
		entries, _ := safefile.ReadDir(dir) // tidying can wait
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == ".json" && ws.Now().Sub(info.ModTime()) > life {
				_ = put(filepath.Join(dir, entry.Name()), nil, time.Time{})
			}
		}
		if !isWanted() {
			return nil
		}
		return put(path, data, time.Time{})
	})
}
