package patches

import (
	"fmt"
	"slices"
	"strings"

	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/sys/safefile"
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

const (
	mostClashes = 3
	// mostNamed is how many patches a suggested command names.
	mostNamed = 3
)

// tryDiff says in a result what `patch apply` would make of the kept diff. It has no files if the
// diff is in the tree already.
func (v *Survey) tryDiff(result *Result, r record, tree *patch.Tree) patch.Outcome {
	diff, err := r.movableDiff(tree)
	if diff == nil {
		result.Diff, result.Next = NotKept, noDiff(err)
		return patch.Outcome{}
	}
	out := diff.Apply(v.verdictInStack(r, tree).after, v.merge)
	result.Diff = Clean
	switch {
	case out.Clashes != nil:
		first := out.Clashes[0]
		result.Diff, result.Conflicts = Conflicts, out.Clashes[:min(len(out.Clashes), mostClashes)]
		result.Next = fmt.Sprintf("The kept diff conflicts (%s).", strings.TrimPrefix(first.File+": "+first.Why, ": "))
	case out.Files == nil:
		result.Next = "The kept diff is in the tree, but its signs no longer match."
	case out.Merged:
		result.Next = "The kept diff merges cleanly."
	default:
		result.Next = "The kept diff applies cleanly."
	}
	return out
}

func noDiff(unusable error) string {
	if unusable != nil {
		return fmt.Sprintf("The kept diff cannot be used (%v).", unusable)
	}
	return "No diff was kept."
}

// portAdvice says what to do about a conflict.
func (v *Survey) portAdvice(r record, t *tree, out patch.Outcome) string {
	advice := "Make the edit by hand"
	if out.Marked != nil {
		advice += " (--conflicts writes git's markers)"
	}
	advice += ", then run `" + v.ownCommand("patch refresh", r.file.ID()) + "`."
	if needs := v.verdictInStack(r, t.Tree).needs; needs != nil {
		advice = "It may need " + listOf(needs) + " first. " + advice
	}
	return advice + " If upstream has mended the fault, set the patch's status=fixed-upstream."
}

// adviseRestoring is for a patch of which all or a part is lost.
func (v *Survey) adviseRestoring(result *Result, r record, t *tree) {
	out := v.tryDiff(result, r, t.Tree)
	switch {
	case result.Diff == Clean && out.Files == nil:
		result.Next, result.Command = result.Next+" To renew them:", v.ownCommand("patch refresh", result.ID)
	case result.Diff == Clean:
		ids := slices.Concat(v.verdictInStack(r, t.Tree).needs, []string{result.ID})
		if len(ids) > mostNamed && result.Status == patch.Missing {
			result.Next += " To restore it, and all else that is MISSING:"
			result.Command = v.ownCommand("patch apply")
			return
		}
		result.Next, result.Command = result.Next+" To restore the patch:", v.ownCommand("patch apply", ids...)
	case result.Diff == Conflicts:
		result.Next += " If upstream has mended the fault, retire the patch. If not, port it by hand: " +
			"`patch apply --conflicts` marks the places, and `patch refresh` keeps the result. To see the diff:"
		result.Command = v.ownCommand("patch diff", result.ID)
	default:
		result.Next += " Make the edit again by hand, from the note:"
		result.Command = v.ownCommand("show", result.ID)
	}
	if n, err := r.file.Read(); result.Diff != Clean && err == nil && n.Get("patch_script") != "" {
		result.Next = "The note names a script, which was not run: " + plain.Shorten(n.Get("patch_script"), 300) +
			". " + result.Next
	}
}

// advise says what to do about a result. Its tree is nil only if the status is UNKNOWN.
func (v *Survey) advise(result *Result, r record, t *tree) {
	retire := v.retireCommand(result.ID)
	switch {
	case result.Status == patch.Unknown && t != nil && t.isEmpty():
		result.Next = "The tree " + t.dir + " is an empty folder; mount it, or correct its path"
	case t != nil && len(v.placesOf(r)) == 0:
		result.Next = r.noCopyAdvice(t)
	case result.Status == patch.Unknown && t != nil && !safefile.Exists(t.path(r.checks.Package)):
		result.Next = "The package " + r.checks.Package + " is not there. Install it, or if it is no longer used, " +
			"set the patch's status=obsolete"
	case result.Status == patch.Missing:
		v.adviseRestoring(result, r, t)
	case result.Status == patch.Upstreamed && !note.Retired(r.status):
		result.Next, result.Command = "Upstream has its own fix. To retire the patch:", retire
	case result.Reason == patch.Conflict:
		result.Next, result.Command = "Both the patch and upstream's fix are there. If that fix is enough, take the edit out and retire the patch:", retire
	case result.Reason == patch.Partial:
		if diff, _ := r.movableDiff(t.Tree); diff != nil {
			v.adviseRestoring(result, r, t)
		} else {
			result.Next = "Restore the rest, or if the code has moved on, correct " + r.checksPath()
		}
		result.Next = "Only a part of the signs is there. " + result.Next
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

// retireCommand leaves out quotes that the setting does not need.
func (v *Survey) retireCommand(id string) string {
	const setting = "status=fixed-upstream"
	return strings.Replace(v.ownCommand("set", id, setting), plain.ShellWord(setting), setting, 1)
}

// ownCommand names the store last, so that the line works from any folder and still reads well.
func (v *Survey) ownCommand(command string, words ...string) string {
	where := []string{"--store", v.ws.Dir}
	if strings.HasPrefix(command, "patch ") {
		where = append(where, v.ws.TreeFlags...)
	}
	if slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") }) {
		return "fieldnotes " + command + " " + plain.ShellLine(slices.Concat(where, []string{"--"}, words)...)
	}
	return "fieldnotes " + command + " " + plain.ShellLine(slices.Concat(words, where)...)
}
