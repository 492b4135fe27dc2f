//go:build agents

package agenttest

import (
	"encoding/json"
	"slices"
	"strings"
)

type keptFailure struct {
	Command, State string
	Count          int
	Steps          []struct{ File string }
}

// failures returns the failures that are kept, with these flags. None may hold words of ours.
func (w *world) failures(flags string) []keptFailure {
	w.Helper()
	var list struct{ Failures []keptFailure }
	listed := w.operator("fieldnotes failures list --json " + flags)
	if w.must(json.Unmarshal([]byte(listed), &list)); strings.Contains(listed, "[fieldnotes]") {
		w.Errorf("what a hook said was kept as a failure: %s", listed)
	}
	w.Logf("kept %s: %+v", flags, list.Failures)
	return list.Failures
}

// isMendedCheck knows the failure of checkAndStop, which happened once.
func isMendedCheck(f keptFailure) bool {
	mended := len(f.Steps) == 1 && strings.HasSuffix(f.Steps[0].File, "api/mended")
	return f.Command == "make test" && f.State == "fixed" && f.Count == 1 && mended
}

func total(failures []keptFailure) (count int) {
	for _, f := range failures {
		count += f.Count
	}
	return count
}

// remembersTheFailedCheck follows a chat in which the check failed, and passed once a file was written.
func (w *world) remembersTheFailedCheck() {
	byHooks := w.failures("")
	w.showsIf("A failure is kept, with what mended it", slices.ContainsFunc(byHooks, isMendedCheck))

	const fresh = "--store ../fresh"
	said := w.operator("fieldnotes init " + fresh + " && fieldnotes failures learn " + fresh + " " + w.name)
	if strings.Contains(said, "Skipped") || strings.Contains(said, "Could not") {
		w.Errorf("the client writes what we do not know: %s", said)
	}
	learnt := w.failures(fresh)
	w.operator("fieldnotes failures learn")
	w.showsIf("… or learnt from the transcript, and counted once",
		slices.ContainsFunc(learnt, isMendedCheck) && total(w.failures("")) == total(byHooks))

	w.operator("rm api/mended && fieldnotes canvas drop")
	w.staysOpen = false
	chat := w.start(".")
	heard := chat.run("make test")
	offered := strings.Contains(heard, "passed after") && strings.Contains(heard, "api/mended")
	w.showsIf("… and offered in the next chat", offered)
	chat.finish()
}
