package agent

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// postponed starts the names of the texts that wait for the agent to listen.
const postponed = "postponed-"

// chat remembers, between an agent's hook calls, what has happened in one chat.
//
// Each fact is a file of its own, created exclusively and never synced: hooks run side by side
// and must be quick, and a fact lost in a crash only makes a hook repeat itself.
type chat struct {
	ctx context.Context
	ws  *workspace.Workspace
	dir string
}

// openChat touches no file.
func openChat(ctx context.Context, ws *workspace.Workspace, id string) chat {
	return chat{ctx, ws, ws.Path(records.LocalFolder + "/chats/" + fileName(id))}
}

func fileName(key string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(key))) }

func (c chat) path(fact string) string { return c.file(fileName(fact)) }

func (c chat) file(name string) string { return filepath.Join(c.dir, name) }

// files returns the paths of the chat's files whose names start with prefix, sorted.
func (c chat) files(prefix string) (paths []string) {
	entries, _ := os.ReadDir(c.dir) // a chat with no facts has no folder
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			paths = append(paths, c.file(entry.Name()))
		}
	}
	return paths
}

func (c chat) knows(fact string) bool { return safefile.Exists(c.path(fact)) }

// put notes a fact with its data, unless it is known. Of several calls, only one is the first.
func (c chat) put(fact string, data []byte) (first bool, err error) {
	return c.ws.Claim(c.ctx, c.path(fact), data)
}

// isNews notes a fact and reports whether it was unknown. Where nothing can be noted, all is news.
func (c chat) isNews(fact string) bool {
	first, err := c.put(fact, nil)
	return first || err != nil
}

func (c chat) forget(fact string) { c.ws.Discard(c.path(fact)) }

// take returns a fact's data and forgets it, or returns nil.
func (c chat) take(fact string) []byte { return c.takeFile(c.path(fact)) }

func (c chat) takeFile(path string) []byte {
	if data, err := safefile.Read(path); err == nil && c.ws.Discard(path) {
		return data
	}
	return nil
}

// postpone keeps a text until takePostponed.
func (c chat) postpone(text string) error {
	name := fmt.Sprintf("%s%d-%s", postponed, c.ws.Now().UnixNano(), fileName(text))
	_, err := c.ws.Claim(c.ctx, c.file(name), []byte(text))
	return err
}

// takePostponed returns the oldest most of the postponed texts, once.
func (c chat) takePostponed(most int) (texts []string) {
	for _, path := range c.files(postponed) {
		if len(texts) == most {
			break
		}
		if text := c.takeFile(path); len(text) > 0 {
			texts = append(texts, string(text))
		}
	}
	return texts
}

// forgetIdle drops the other chats in which nothing has happened for a month.
func (c chat) forgetIdle() {
	const month = 30 * 24 * time.Hour
	entries, _ := os.ReadDir(filepath.Dir(c.dir))
	for _, entry := range entries {
		name := entry.Name()
		dir := filepath.Join(filepath.Dir(c.dir), name)
		ours := entry.IsDir() && len(name) == len(fileName("")) && strings.Trim(name, "0123456789abcdef") == ""
		if info, err := entry.Info(); err != nil || !ours || dir == c.dir || c.ws.Now().Sub(info.ModTime()) <= month {
			continue
		}
		facts, _ := os.ReadDir(dir)
		for _, fact := range facts {
			c.ws.Discard(filepath.Join(dir, fact.Name()))
		}
		c.ws.Discard(dir)
	}
}
