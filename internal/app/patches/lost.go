package patches

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"time"

	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	stamps "fieldnotes/internal/sys/tree"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// Loss is the patches that have been lost since the last look.
type Loss struct {
	Patches []Result
	// Restore puts the MISSING ones back, and Inspect says more of the others. Each is a shell line,
	// or empty if there is no such patch.
	Restore, Inspect string
}

// watchList is the last look at the patches. It lies in the cache: without it, a loss is told again.
type watchList struct {
	// Stamps holds those of the files and folders that the verdicts rest on.
	Stamps stamps.Watch
	// Lost holds the label of each patch that was lost then, by id.
	Lost map[string]string
}

// NewlyLost tells of each loss once, to the first who asks. While nothing changes, it costs a stat
// for each patched file. A store without a tree pays nothing.
func NewlyLost(ctx context.Context, ws *workspace.Workspace) (Loss, error) {
	file := ws.PatchWatchFile()
	if file == "" {
		return Loss{}, nil
	}
	last := readWatchList(file)
	if len(last.Stamps) > 0 && !last.Stamps.HasChanged() || !ws.Exists() {
		return Loss{}, nil
	}
	v := NewSurvey(ctx, ws)
	next, lost, err := v.watch()
	if err := cmp.Or(err, ctx.Err()); err != nil { // a caller that has given up would not tell it
		return Loss{}, err
	}
	return v.lossSince(last, lost), next.save(file)
}

// Watched returns what has to change before NewlyLost can have more to tell.
func Watched(ws *workspace.Workspace) stamps.Watch {
	if file := ws.PatchWatchFile(); file != "" {
		if last := readWatchList(file); len(last.Stamps) > 0 {
			return last.Stamps
		}
	}
	watch := stamps.Watch{}
	watch.Add(notesFolder(ws))
	return watch
}

// notesFolder changes when a patch arrives, as with a pull.
func notesFolder(ws *workspace.Workspace) string { return records.NoteRoots(ws.Dir, nil)[0].Dir }

func readWatchList(file string) (list watchList) {
	data, err := safefile.Read(file)
	if err != nil || json.Unmarshal(data, &list) != nil {
		return watchList{}
	}
	return list
}

func (w watchList) save(file string) error {
	data, err := json.Marshal(w)
	if err != nil {
		return err
	}
	return safefile.ReplacePrivate(file, data, time.Time{})
}

// watch takes a new look. Each stamp is taken before its file is read, so a change in between shows next time.
func (v *Survey) watch() (list watchList, lost []Result, err error) {
	list = watchList{Stamps: stamps.Watch{}, Lost: map[string]string{}}
	list.Stamps.Add(notesFolder(v.ws))
	live, err := v.liveAmong(v.notesWithChecks())
	if err != nil {
		return list, nil, err
	}
	for _, r := range live {
		list.Stamps.Add(v.watchedPaths(r)...)
	}
	v.stackUp(live)
	for _, r := range live {
		result, t := v.judge(r)
		if t == nil || !isLost(result, t) {
			continue
		}
		if repo, err := t.repo(); err == nil && repo.Autostashed() {
			list.Stamps.Unsettle(t.real) // git has put the edits aside for the length of a pull
			continue
		}
		list.Lost[result.ID], lost = Label(result.Status, result.Reason), append(lost, result)
	}
	return list, lost, nil
}

// watchedPaths returns the paths on which a patch's verdict depends: its files, and for an npm package
// the folder in which a further copy would arrive.
func (v *Survey) watchedPaths(r record) (paths []string) {
	_, t := v.treeFor(r)
	if t == nil {
		return nil
	}
	for _, place := range append([]record{r}, v.placesOf(r)...) {
		for _, rule := range place.checks.Targets() {
			paths = append(paths, t.path(rule.File))
		}
	}
	if home, _ := r.checks.Home(); home != "" {
		paths = append(paths, t.path(path.Join(t.projectOf(home), patch.Modules)))
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

// isLost is false while the code itself is away, as between `rm -r node_modules` and the next install.
func isLost(result Result, t *tree) bool {
	isAway := t.isEmpty() || !safefile.Exists(t.path(result.place.checks.Package))
	isDamaged := result.Status == patch.Missing || result.Reason == patch.Partial || result.Reason == patch.TargetGone
	return result.Reason == patch.NoEdition || (isDamaged && !isAway)
}

// markAsTold is for verdicts that the user has just seen: a patch that was taken out on purpose is no loss.
func (v *Survey) markAsTold(results []Result) {
	file := v.ws.PatchWatchFile()
	if file == "" {
		return
	}
	last := readWatchList(file)
	next := watchList{Lost: map[string]string{}}
	maps.Copy(next.Lost, last.Lost)
	for _, result := range results {
		delete(next.Lost, result.ID)
		if result.Status != patch.OK {
			next.Lost[result.ID] = Label(result.Status, result.Reason)
		}
	}
	if !maps.Equal(next.Lost, last.Lost) {
		_ = next.save(file) // at worst, a loss is told once more
	}
}

// lossSince leaves out what was lost in the same way at the last look.
func (v *Survey) lossSince(last watchList, lost []Result) (loss Loss) {
	var missing []string
	hasOlder := false
	for _, result := range lost {
		if Label(result.Status, result.Reason) == last.Lost[result.ID] {
			hasOlder = true
			continue
		}
		loss.Patches = append(loss.Patches, result)
		if result.Status == patch.Missing {
			missing = append(missing, result.ID)
		} else {
			loss.Inspect = v.ownCommand("check")
		}
	}
	switch {
	case missing != nil && hasOlder: // those may be out on purpose
		loss.Restore = v.ownCommand("patch apply", missing...)
	case missing != nil:
		loss.Restore = v.ownCommand("patch apply")
	}
	return loss
}

// Lead is the sentence that announces a loss.
func (l Loss) Lead() string {
	if len(l.Patches) == 1 {
		return "1 patch is lost"
	}
	return plain.Count(len(l.Patches), "patch") + " are lost"
}

// Lines names the first of the patches.
func (l Loss) Lines() (lines []string) {
	const most = 5
	for _, result := range l.Patches[:min(len(l.Patches), most)] {
		lines = append(lines, result.Line())
	}
	if len(l.Patches) > most {
		lines = append(lines, "and "+plain.Count(len(l.Patches)-most, "other"))
	}
	return lines
}
