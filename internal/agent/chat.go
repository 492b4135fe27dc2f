// Package chats remembers, between an agent's hook calls, what has happened in one chat.
//
// Each fact is a file of its own, created exclusively and never synced: hooks run side by side
// and must be quick, and a fact lost in a crash only makes a hook repeat itself.
package chats

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"fieldnotes/exporter"
	"fieldnotes/internal/kind"
	"fieldnotes/internal/safefile"
	"fieldnotes/internal/store"
)

const (
	// kept is how long an idle chat is remembered.
	kept = 30 * 24 * time.Hour
	// postponed starts the names of the texts that wait for the agent to listen.
	postponed = "postponed-"
)

// Chat is the memory of one chat.
type Chat struct {
	ctx   context.Context
	store *store.Store
	dir   string
}

// Open returns a chat's memory. It touches no file.
func Open(ctx context.Context, s *store.Store, id string) Chat {
	return Chat{ctx, s, filepath.Join(s.Dir, kind.LocalFolder, "chats", fileName(id))}
}

func fileName(key string) string {
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%x", sum[:12])
}

func (c Chat) path(fact string) string { return filepath.Join(c.dir, fileName(fact)) }

// Knows reports whether a fact has been noted.
func (c Chat) Knows(fact string) bool {
	_, err := os.Lstat(c.path(fact))
	return err == nil
}

// Note notes a fact. Of several calls for one fact only the first succeeds; the others' errors match fs.ErrExist.
func (c Chat) Note(fact string) error { return c.create(c.path(fact), nil) }

// IsNews notes a fact and reports whether it was unknown. Where nothing can be noted, all is news.
func (c Chat) IsNews(fact string) bool { return !errors.Is(c.Note(fact), fs.ErrExist) }

// Forget drops a fact.
func (c Chat) Forget(fact string) {
	if c.store.Writable() == nil {
		_ = os.Remove(c.path(fact))
	}
}

// Put keeps data for a later Take, unless the key has some already.
func (c Chat) Put(key string, data []byte) error { return c.create(c.path(key), data) }

// Take returns what Put kept, once, or nil.
func (c Chat) Take(key string) []byte { return c.take(c.path(key)) }

// Postpone keeps a text until TakePostponed.
func (c Chat) Postpone(text string) error {
	return c.create(filepath.Join(c.dir, fmt.Sprintf("%s%d-%s", postponed, time.Now().UnixNano(), fileName(text))), []byte(text))
}

// TakePostponed returns the oldest most of the postponed texts, once.
func (c Chat) TakePostponed(most int) (texts []string) {
	entries, _ := os.ReadDir(c.dir) // a chat with no facts has no folder
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), postponed) || len(texts) == most {
			continue
		}
		if text := c.take(filepath.Join(c.dir, entry.Name())); len(text) > 0 {
			texts = append(texts, string(text))
		}
	}
	return texts
}

// ForgetIdle drops the other chats in which nothing has happened for a month.
func (c Chat) ForgetIdle() {
	entries, _ := os.ReadDir(filepath.Dir(c.dir))
	for _, entry := range entries {
		dir := filepath.Join(filepath.Dir(c.dir), entry.Name())
		ours := entry.IsDir() && len(entry.Name()) == len(fileName("")) && strings.Trim(entry.Name(), "0123456789abcdef") == ""
		if info, err := entry.Info(); err == nil && ours && dir != c.dir && time.Since(info.ModTime()) > kept && c.store.Writable() == nil {
			_ = os.RemoveAll(dir)
		}
	}
}

func (c Chat) take(path string) []byte {
	data, err := safefile.Read(path)
	if err != nil || c.store.Writable() != nil || os.Remove(path) != nil {
		return nil
	}
	return data
}

func (c Chat) create(path string, data []byte) error {
	if err := c.makeFolder(); err != nil {
		return fmt.Errorf("the chat cannot be remembered: %s", err.Error()) // unwrapped, so that it never passes for a known fact
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

func (c Chat) makeFolder() error {
	if err := c.store.Writable(); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(c.store.Dir, kind.LocalFolder)); err != nil {
		// A store's first write also keeps its local folder from git.
		if err := exporter.Write(c.ctx, c.store.Dir, func(*exporter.Files) error { return nil }); err != nil {
			return err
		}
	}
	return os.MkdirAll(c.dir, 0o777)
}
