package patches

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"fieldnotes/exporter"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/jsonio"
)

// mostEvents keeps the history well within the limit on a file's size.
const mostEvents = 10_000

// Remember adds to the history what differs from the last run, and returns the part of it that
// is news. Under --read-only it only compares. Trouble with the history is only a warning: a
// lost patch has to be reported all the same.
func (v *Survey) Remember(report Report, edits []Edit) (news []Event) {
	if !v.ws.ReadOnly && v.ws.Exists() {
		err := v.ws.Write(v.ctx, func(files *exporter.Files) error {
			return v.updateHistory(files, func(h *history) { news = v.advance(h, report, edits) })
		})
		if err == nil {
			return news
		}
		v.ws.Warnf("the history was not written, so the next run will repeat these changes: %v", err)
	}
	h, err := v.readHistory()
	if err != nil {
		v.ws.Warnf("%v", err)
	}
	return v.advance(&h, report, edits)
}

func (v *Survey) updateHistory(files *exporter.Files, change func(*history)) error {
	return files.Update(historyFile, func(old []byte) ([]byte, error) {
		var h history
		if old != nil && jsonio.Decode(old, &h) != nil {
			aside := historyFile + v.ws.Now().Format(".damaged-20060102-150405")
			if err := files.Create(aside, old); err != nil {
				return nil, err
			}
			v.ws.Warnf("%s was damaged; it is kept as %s, and a new history starts", v.historyPath(), aside)
			h = history{}
		}
		change(&h)
		return jsonio.MarshalIndent(h, " ")
	})
}

// recordVerdicts is Remember for a command that holds the lock and has not looked for edits. Its
// news waits for the next scheduled run.
func (v *Survey) recordVerdicts(files *exporter.Files) {
	report, err := v.Verdicts()
	if err == nil {
		for i, r := range report.stored {
			if _, t := v.treeFor(r); t != nil {
				report.Patches[i].Version = t.VersionOf(report.Patches[i].place.checks.Package).Text
			}
		}
		err = v.updateHistory(files, func(h *history) { h.Untold = v.advance(h, report, h.Edits) })
	}
	if err != nil {
		v.ws.Warnf("the history was not written: %v", err)
	}
}

// autostashed returns the trees whose edits git has put aside for the length of a pull. Their
// patches only look lost.
func (v *Survey) autostashed() (dirs []string) {
	for _, t := range v.configured() {
		if repo, err := t.repo(); err == nil && repo.Autostashed() {
			dirs = append(dirs, t.dir)
			v.ws.Warnf("git has stashed the edits in %s for now; run `fieldnotes check` once they are back", t.dir)
		}
	}
	return dirs
}

// advance brings h up to date. A patch that starts out OK, or is retired, is history but not news.
func (v *Survey) advance(h *history, report Report, edits []Edit) []Event {
	news := append([]Event{}, h.Untold...)
	h.Untold = nil
	stashed := v.autostashed()
	isAway := func(e Edit) bool { return slices.Contains(stashed, e.Tree) || !safefile.IsDir(e.Tree) }
	held := slices.DeleteFunc(slices.Clone(h.Edits), func(e Edit) bool { return !isAway(e) })
	edits = append(slices.DeleteFunc(slices.Clone(edits), isAway), held...)
	for _, event := range slices.Concat(v.treeEvents(h), h.patchEvents(report, stashed), h.editEvents(edits)) {
		event.Time = v.ws.Now().Format(time.RFC3339)
		h.Events = append(h.Events, event)
		if quiet := event.Kind == PatchEvent && (event.Status == "" || (event.Was == "" && event.Status == patch.OK)); !quiet {
			outdated := func(e Event) bool {
				return e.Kind != EditEvent && e.Kind == event.Kind && e.ID+e.Tree == event.ID+event.Tree
			}
			news = append(slices.DeleteFunc(news, outdated), event)
		}
	}
	h.Events = append([]Event{}, h.Events[max(0, len(h.Events)-mostEvents):]...)
	return news
}

func (v *Survey) treeEvents(h *history) (events []Event) {
	if h.Trees == nil {
		h.Trees = map[string]treeState{}
	}
	for _, t := range v.configured() {
		was, known := h.Trees[t.dir]
		if t.missing != nil {
			if !was.Absent {
				events = append(events, Event{Kind: TreeEvent, Tree: t.dir, Message: t.missing.Error()})
			}
			h.Trees[t.dir] = treeState{was.Version, was.Commit, true}
			continue
		}
		now := treeState{Version: t.Version().Text}
		repo, err := t.repo()
		if err == nil {
			now.Commit, _ = repo.Commit(v.ctx, "HEAD") // Open has just read it
		}
		h.Trees[t.dir] = now
		newCommit := was.Commit != now.Commit && was.Commit != "" && now.Commit != ""
		if !known || (was.Version == now.Version && !newCommit) {
			continue
		}
		verb, from, to := "updated", cmp.Or(was.Version, "no version"), cmp.Or(now.Version, "no version")
		if was.Version == now.Version {
			from, to = fmt.Sprintf("commit %.10s", was.Commit), fmt.Sprintf("%.10s", now.Commit)
		}
		if (now.Version != "" && patch.CompareVersions(now.Version, was.Version) < 0) || (newCommit && repo.IsAncestor(v.ctx, now.Commit, was.Commit)) {
			verb = "rolled back"
		}
		events = append(events, Event{Kind: TreeEvent, Tree: t.dir, Version: now.Version, Message: fmt.Sprintf("%s was %s from %s to %s", t.dir, verb, from, to)})
	}
	return events
}

func (h *history) patchEvents(report Report, stashed []string) (events []Event) {
	before := h.Patches
	h.Patches = map[string]patchState{}
	for _, result := range report.Patches {
		was, now := before[result.ID], patchState{result.Status, result.Reason}
		if slices.Contains(stashed, result.Tree) {
			if was.Status != "" {
				h.Patches[result.ID] = was
			}
			continue
		}
		h.Patches[result.ID] = now
		if was == now {
			continue
		}
		message := result.ID + " is " + Label(now.Status, now.Reason)
		if was.Status != "" {
			message += ", was " + Label(was.Status, was.Reason)
		}
		events = append(events, Event{
			Kind: PatchEvent, ID: result.ID, Was: was.Status, Status: now.Status, Reason: now.Reason,
			Tree: result.Tree, Version: result.Version, Message: message,
		})
	}
	for _, id := range slices.Sorted(maps.Keys(before)) {
		if _, live := h.Patches[id]; !live {
			events = append(events, Event{Kind: PatchEvent, ID: id, Was: before[id].Status, Message: id + " is retired or removed"})
		}
	}
	return events
}

func (h *history) editEvents(edits []Edit) (events []Event) {
	known := map[[2]string]bool{}
	for _, edit := range h.Edits {
		known[[2]string{edit.Tree, edit.File}] = true
	}
	for _, edit := range edits {
		if !known[[2]string{edit.Tree, edit.File}] {
			events = append(events, Event{Kind: EditEvent, Tree: edit.Tree, Message: fmt.Sprintf("unregistered edit in %s: %s", edit.Tree, edit)})
		}
	}
	h.Edits = edits
	return events
}

// Label returns a status with its reason, if it has one.
func Label(status patch.Status, reason patch.Reason) string {
	if reason == "" {
		return string(status)
	}
	return fmt.Sprintf("%s (%s)", status, reason)
}

func (e Edit) String() string {
	if len(e.Lines) == 0 {
		return fmt.Sprintf("%s (%s)", e.File, e.Change)
	}
	return fmt.Sprintf("%s (%s beyond its patch, at line %s)", e.File, e.Change, strings.ReplaceAll(strings.Trim(fmt.Sprint(e.Lines), "[]"), " ", ", "))
}
