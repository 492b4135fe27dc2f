package failures

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/gitignore"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/workspace"
)

// Publish takes out of a failure what a note in the store home must not hold. Every store but the user's own may be
// committed, so it gets no home folder, and of an edit that is not its project's, or that git ignores, only the file's name.
func Publish(home *workspace.Workspace, f *failed.Failure) {
	clean := home.Secrets().Mask // the failure may have been kept before a value was known
	if home.Scope != records.UserStore {
		userHome, _ := os.UserHomeDir() // without one, no text has it
		clean = func(text string) string { return secret.WithoutHome(home.Secrets().Mask(text), userHome) }
		for i, step := range f.Steps {
			if file := step.Edited(); file != "" && !isPublic(home, f.FixedIn, step) {
				f.Steps[i], f.Change = failed.Step{File: file}, nil
			}
		}
		f.Steps = slices.Compact(f.Steps)
	}
	texts := []*string{&f.Command, &f.Headline}
	for i := range f.Steps {
		texts = append(texts, &f.Steps[i].Command, &f.Steps[i].File, &f.Steps[i].Diff)
	}
	lists := [][]string{f.Lines}
	if f.Change != nil {
		lists = append(lists, f.Change.Added, f.Change.Removed)
	}
	for _, list := range lists {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	for _, text := range texts {
		*text = clean(*text)
	}
}

// isPublic reports whether the lines that a step wrote, in the folder dir, may be told to all who have home's project.
func isPublic(home *workspace.Workspace, dir string, step failed.Step) bool {
	projects := []string{projectOf(home.WorkDir)}
	if home.InProject() {
		projects = []string{projectOf(filepath.Dir(home.Dir)), home.Worktree()}
	}
	file := safefile.Real(workspace.Expand(step.Edited(), dir))
	for _, project := range slices.DeleteFunc(projects, func(project string) bool { return project == "" }) {
		if !safefile.Within(project, dir) {
			continue
		}
		rel, isInside := safefile.Below(safefile.Real(project), file)
		if isInside {
			return !isIgnored(project, rel)
		}
		// A command that changes the machine's settings is a remedy like any other.
		return step.Command != "" && git.WorkTree(filepath.Dir(file)) == ""
	}
	return false
}

// isIgnored needs no file to be there any more.
func isIgnored(project, rel string) bool {
	folder, names := gitignore.At(project), strings.Split(rel, "/")
	for i, name := range names {
		isFolder := i < len(names)-1
		if folder.Match(name, isFolder) != nil {
			return true
		}
		if isFolder {
			folder = folder.Enter(name)
		}
	}
	return false
}
