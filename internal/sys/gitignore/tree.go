package gitignore

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"sync"

	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
)

// Tree gives the rules of each folder below a root, during one walk. As for git and rg, rules
// count only within a repository, and a repository inside another has only its own.
type Tree struct {
	root string
	// inRepository holds the rules of the folders that have been entered, if they are in one.
	inRepository map[string]*Rules
	excludesFile func() string
}

// NewTree reads nothing yet.
func NewTree(root string) *Tree {
	return &Tree{root, map[string]*Rules{}, sync.OnceValue(func() string { return excludesFile(root) })}
}

// Enter returns the rules for what a folder holds. The folder above it must have been entered.
func (t *Tree) Enter(rel string) *Rules {
	dir, cut := filepath.Join(t.root, filepath.FromSlash(rel)), rel+"/"
	rules, inRepository := t.inRepository[path.Dir(rel)]
	if rel == "" {
		rel, cut, dir = ".", "", safefile.Real(t.root)
		if inRepository = git.WorkTree(dir) != ""; inRepository {
			rules = Inherited(dir, t.excludesFile())
		}
	} else if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		rules, inRepository = ofRepository(dir, t.excludesFile(), cut, ""), true
	}
	if !inRepository {
		return nil
	}
	t.inRepository[rel] = rules.With(filepath.Join(dir, FileName), cut, "")
	return t.inRepository[rel]
}

// UsualExcludesFile is the user's own ignore file where git's settings name none.
func UsualExcludesFile() string { return userGitFile("ignore") }

func userGitFile(name string) string {
	home, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", name)
}

// excludesFile runs git only if the user's settings mention such a file, since every search waits for it.
func excludesFile(dir string) string {
	home, _ := os.UserHomeDir()
	for _, settings := range []string{filepath.Join(home, ".gitconfig"), userGitFile("config")} {
		data, _ := safefile.Read(settings) // settings that cannot be read name no file
		if bytes.Contains(bytes.ToLower(data), []byte("excludesfile")) {
			return cmp.Or(git.ExcludesFile(context.Background(), dir), UsualExcludesFile())
		}
	}
	return UsualExcludesFile()
}
