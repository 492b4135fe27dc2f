package patches

import (
	"fmt"
	"slices"
	"strings"

	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/text/plain"
)

// Fit is how a kept diff fits a tree.
type Fit string

// The fits.
const (
	Clean     Fit = "clean"
	Conflicts Fit = "conflicts"
	NotKept   Fit = "none"
)

// fit returns how the kept diff fits tree, and says so in words.
func (r record) fit(tree *patch.Tree) (Fit, patch.Recipe, string) {
	diff, err := r.keptDiff()
	switch {
	case err != nil:
		return NotKept, patch.Recipe{}, fmt.Sprintf("The kept diff cannot be read (%v).", err)
	case diff == nil:
		return NotKept, patch.Recipe{}, "No diff was kept."
	}
	recipe, err := diff.Applies(tree)
	if err != nil {
		return Conflicts, recipe, fmt.Sprintf("The kept diff conflicts (%v).", err)
	}
	return Clean, recipe, "The kept diff applies cleanly."
}

// advise says what to do about a result. Its tree is nil only if the status is UNKNOWN.
func (v *Survey) advise(result *Result, r record, t *tree) {
	retire := v.ownCommand("set", result.ID, "status=fixed-upstream")
	switch {
	case result.Status == patch.Unknown && t != nil && t.isEmpty():
		result.Next = "The tree " + t.dir + " is an empty folder; mount it, or correct its path"
	case result.Status == patch.Missing:
		var recipe patch.Recipe
		if result.Diff, recipe, result.Next = r.fit(t.Tree); result.Diff == Clean {
			result.Next, result.Command = result.Next+" To restore the patch:", t.applyCommand(r.file.Beside(records.DiffSuffix).Path(), recipe)
			return
		}
		result.Next, result.Command = result.Next+" Make the edit again by hand, from the note:", v.ownCommand("show", result.ID)
		if n, err := r.file.Read(); err == nil && n.Get("patch_script") != "" {
			result.Next = "The note names a script, which was not run: " + plain.Shorten(n.Get("patch_script"), 300) + ". " + result.Next
		}
	case result.Status == patch.Upstreamed && !note.Retired(r.status):
		result.Next, result.Command = "Upstream has its own fix. To retire the patch:", retire
	case result.Reason == patch.Conflict:
		result.Next, result.Command = "Both the patch and upstream's fix are there. If that fix is enough, take the edit out and retire the patch:", retire
	case result.Reason == patch.Partial:
		result.Next = "Only a part of the patch is there. Restore the rest, or if the code has moved on, register the patch again or correct " + r.checksPath()
	case result.Reason == patch.TargetGone:
		result.Next = "Find where the code went, make sure that it is patched, and correct the path in " + r.checksPath()
	case result.Reason == patch.NoEdition:
		result.Next = "See whether this version needs the patch, then widen or add an edition in " + r.checksPath()
	case result.Reason == patch.VersionUnknown:
		result.Next = "Add an edition without bounds to " + r.checksPath()
	case result.Reason == patch.Unreadable:
		result.Next = "Make the file readable within the tree, or correct the path in " + r.checksPath()
	}
}

// ownCommand names the store last, so that the line works from any folder and still reads well.
func (v *Survey) ownCommand(command, id string, more ...string) string {
	if strings.HasPrefix(id, "-") {
		return strings.Join(append([]string{plain.ShellLine("fieldnotes", command, "--store", v.ws.Dir, "--", id)}, more...), " ")
	}
	return strings.Join(slices.Concat([]string{plain.ShellLine("fieldnotes", command, id)}, more, []string{plain.ShellLine("--store", v.ws.Dir)}), " ")
}

func (t *tree) applyCommand(diff string, recipe patch.Recipe) string {
	strip := fmt.Sprintf("-p%d", recipe.Strip)
	if !git.Installed() {
		return plain.ShellLine("patch", "-d", t.dir, strip, "--no-backup-if-mismatch", "-i", diff)
	}
	words := []string{"git", "-C", t.dir, "apply"}
	// Below a repository's root, git apply would skip every file and report success.
	if repo, err := git.Enclosing(t.ctx, t.dir); err == nil && repo.Prefix != "" {
		words = []string{"git", "-C", repo.Top, "apply", "--directory", repo.Prefix}
	}
	if recipe.Strip != 1 {
		words = append(words, strip)
	}
	if recipe.CRLF {
		words = append(words, "--ignore-whitespace")
	}
	if recipe.NoContext {
		words = append(words, "--unidiff-zero")
	}
	return plain.ShellLine(append(words, diff)...)
}
