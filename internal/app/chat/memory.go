package chat

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// postponed starts the names of the texts that wait for the agent to listen.
const postponed = "postponed-"

// memory is the one record of what a chat has been told, and of what its later events need to know.
//
// Each fact is a file of its own, created exclusively and never synced: hooks run side by side
// and must be quick, and a fact lost in a crash only makes a hook repeat itself.
type memory struct {
	ctx context.Context
	ws  *workspace.Workspace
	dir string
}

// memoryOf touches no file.
func memoryOf(ctx context.Context, ws *workspace.Workspace, chat string) memory {
	return memory{ctx, ws, ws.Path(records.LocalFolder + "/chats/" + fileName(chat))}
}

func fileName(key string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(key))) }

func (m memory) path(fact string) string { return m.file(fileName(fact)) }

func (m memory) file(name string) string { return filepath.Join(m.dir, name) }

// files returns the paths of the chat's files whose names start with prefix, sorted.
func (m memory) files(prefix string) (paths []string) {
	entries, _ := safefile.ReadDir(m.dir) // a chat with no facts has no folder
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			paths = append(paths, m.file(entry.Name()))
		}
	}
	return paths
}

func (m memory) knows(fact string) bool { return safefile.Exists(m.path(fact)) }

// put notes a fact with its data, unless it is known. Of several calls, only one is the first.
func (m memory) put(fact string, data []byte) (first bool, err error) {
	return m.ws.Claim(m.ctx, m.path(fact), data)
}

// isNews notes a fact and reports whether it was unknown. Where nothing can be noted, all is news.
func (m memory) isNews(fact string) bool {
	first, err := m.put(fact, nil)
	return first || err != nil
}

func (m memory) forget(fact string) { m.ws.Discard(m.path(fact)) }

// take returns a fact's data and forgets it, or returns nil.
func (m memory) take(fact string) []byte { return m.takeFile(m.path(fact)) }

func (m memory) takeFile(path string) []byte {
	if data, err := safefile.Read(path); err == nil && m.ws.Discard(path) {
		return data
	}
	return nil
}

// postpone keeps a text until takePostponed.
func (m memory) postpone(text string) error {
	name := fmt.Sprintf("%s%d-%s", postponed, m.ws.Now().UnixNano(), fileName(text))
	_, err := m.ws.Claim(m.ctx, m.file(name), []byte(text))
	return err
}

// takePostponed returns the oldest most of the postponed texts, once.
func (m memory) takePostponed(most int) (texts []string) {
	for _, path := range m.files(postponed) {
		if len(texts) == most {
			break
		}
		if text := m.takeFile(path); len(text) > 0 {
			texts = append(texts, string(text))
		}
	}
	return texts
}

// forgetIdle drops the other chats in which nothing has happened for a month.
func (m memory) forgetIdle() {
	const month = 30 * 24 * time.Hour
	entries, _ := safefile.ReadDir(filepath.Dir(m.dir))
	for _, entry := range entries {
		name := entry.Name()
		dir := filepath.Join(filepath.Dir(m.dir), name)
		ours := entry.IsDir() && len(name) == len(fileName("")) && strings.Trim(name, "0123456789abcdef") == ""
		if info, err := entry.Info(); err != nil || !ours || dir == m.dir || m.ws.Now().Sub(info.ModTime()) <= month {
			continue
		}
		facts, _ := safefile.ReadDir(dir)
		for _, fact := range facts {
			m.ws.Discard(filepath.Join(dir, fact.Name()))
		}
		m.ws.Discard(dir)
	}
}
