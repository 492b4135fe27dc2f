package agent

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"fieldnotes/internal/agent/setup"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/sys/tree"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// errFormat is for a file that may hold a chat, of which we understand nothing.
var errFormat = errors.New("is in a format that this version does not read, so nothing was learnt from it")

// packedChats are the names of transcripts that someone has compressed in a way that we do not read.
var packedChats = []string{"*.jsonl.gz", "*.jsonl.xz", "*.jsonl.bz2", "*.jsonl.zst"}

// source is a transcript that has been found.
type source struct {
	path string
	fs.FileInfo
	// kinds are the formats that it may be in.
	kinds []*transcripts
}

// find returns the transcripts, the oldest first, so that failures are met about in their order.
func (l *Learnt) find(request LearnRequest, workDir string) (sources []source, err error) {
	if request.Agent != "" && !slices.Contains(Learnable(), request.Agent) {
		return nil, plain.Allowed("agent", request.Agent, Learnable())
	}
	var kinds []*transcripts
	for _, a := range agents {
		if a.transcripts != nil && cmp.Or(request.Agent, a.name) == a.name {
			kinds = append(kinds, a.transcripts)
		}
	}
	if request.From != "" {
		from := workspace.Expand(request.From, workDir)
		if _, err := os.Stat(from); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w; give --from a folder of transcripts", from, fault.Cause(err))
		}
		sources = l.sourcesAt(from, false, kinds)
	} else {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, fmt.Errorf("cannot find the agents' folders: %w; name one with --from", err)
		}
		for i, kind := range kinds {
			for _, folder := range kind.folders(setup.Place{Base: home, User: true}) {
				sources = append(sources, l.sourcesAt(folder, kind.isFlat, kinds[i:i+1])...)
			}
		}
	}
	slices.SortFunc(sources, func(a, b source) int {
		return cmp.Or(a.ModTime().Compare(b.ModTime()), cmp.Compare(a.path, b.path))
	})
	return sources, nil
}

// sourcesAt returns the transcripts in a folder, or the one that root is. It notes those that it cannot use.
func (l *Learnt) sourcesAt(root string, isFlat bool, kinds []*transcripts) (sources []source) {
	l.Folders = append(l.Folders, root)
	fitting := func(name string) []*transcripts {
		return slices.DeleteFunc(slices.Clone(kinds), func(k *transcripts) bool { return !matches(name, k.names) })
	}
	mayBeChat := func(name string) bool {
		isAgents := func(k *transcripts) bool { return matches(name, k.names) || matches(name, k.unread) }
		return slices.ContainsFunc(kinds, isAgents) || matches(name, packedChats)
	}
	var files []string
	switch info, err := os.Stat(root); {
	case err != nil && !isLink(root) && errors.Is(err, fs.ErrNotExist): // the agent is not in use
	case err != nil:
		l.cannotRead(root, err)
	case !info.IsDir():
		files = []string{safefile.Real(root)}
	case isFlat:
		files = l.filesIn(safefile.Real(root), mayBeChat)
	default:
		files = l.filesBelow(safefile.Real(root), tree.Filter{Want: mayBeChat, NamesOnly: true, Seen: map[string]bool{}})
	}
	for _, file := range files {
		info, err := os.Stat(file)
		switch kinds := fitting(filepath.Base(file)); {
		case err != nil:
			l.cannotRead(file, err)
		case len(kinds) == 0:
			l.cannotRead(file, errFormat)
		default:
			sources = append(sources, source{file, kinds[0].latest(file, info), kinds})
		}
	}
	return sources
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

func matches(name string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		fits, _ := path.Match(pattern, name) // the patterns are our own
		return fits
	})
}

func (l *Learnt) filesIn(dir string, want func(name string) bool) (files []string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		l.cannotRead(dir, err)
	}
	for _, entry := range entries {
		if want(entry.Name()) {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}

// filesBelow follows links, and looks into hidden folders too: a copy of a home folder has its chats there.
func (l *Learnt) filesBelow(dir string, filter tree.Filter) (files []string) {
	var hidden []string
	filter.Omit = func(o tree.Omission) {
		if o.IsFolder && path.Base(o.Rel) != ".git" {
			hidden = append(hidden, filepath.Join(dir, o.Rel))
		}
	}
	failures := tree.List(dir, filter, func(found []tree.Stamped) {
		for _, file := range found {
			files = append(files, filepath.Join(dir, file.Rel))
		}
	})
	for _, failure := range failures {
		l.cannotRead(filepath.Join(dir, failure.Rel), failure.Err)
	}
	for _, inner := range hidden {
		files = append(files, l.filesBelow(inner, filter)...)
	}
	return files
}

func (l *Learnt) cannotRead(path string, err error) {
	problem := fault.Problem{Path: path, Message: "cannot be read: " + err.Error()}
	if errors.Is(err, errFormat) {
		problem.Message = err.Error()
	} else if errors.As(err, new(*fs.PathError)) {
		problem = fault.Unreadable(path, err)
	}
	l.Problems = append(l.Problems, problem)
}

// latest describes a transcript's log in its place, if that has changed since.
func (k *transcripts) latest(path string, info fs.FileInfo) fs.FileInfo {
	if k.logSuffix == "" {
		return info
	}
	if log, err := os.Stat(path + k.logSuffix); err == nil && !log.ModTime().Before(info.ModTime()) {
		return log
	}
	return info
}

// kindOf tells by a file's first bytes whose it is.
func (s source) kindOf(file *os.File) *transcripts {
	head := make([]byte, 512)
	_, _ = file.ReadAt(head, 0) // it may be shorter
	head, _, _ = bytes.Cut(head, []byte("\n"))
	kind := s.kinds[0]
	for _, k := range s.kinds {
		if k.signature != "" && bytes.Contains(head, []byte(k.signature)) {
			return k
		} else if k.signature == "" {
			kind = k
		}
	}
	return kind
}
