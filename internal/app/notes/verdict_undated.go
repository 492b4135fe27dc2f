package notes

import (
	"context"
	"slices"
	"strings"

	"fieldnotes/exporter"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/verdict"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/output"
	"fieldnotes/internal/workspace"
)

// Release 2 kept verdicts without a date: in a note's frontmatter, and for included files in one list.
// They are read and can be taken back, but no more are added.
const verdictList = records.LocalFolder + "/verdicts.json"

type verdictListFile struct {
	Version  int               `json:"version"`
	Verdicts []verdict.Verdict `json:"verdicts"`
}

func listedVerdicts(store *workspace.Workspace, fingerprints []string) (found []records.VerdictFile) {
	var list verdictListFile
	data, err := safefile.ReadIfThere(store.Path(verdictList))
	if data != nil {
		err = jsonio.Decode(data, &list)
	}
	if err != nil && safefile.Exists(store.Path(verdictList)) {
		store.Warnf("%s was passed over: %v; mend or delete the file", store.Path(verdictList), fault.Cause(err))
	}
	for _, v := range slices.Backward(list.Verdicts) {
		if fingerprints == nil || slices.Contains(fingerprints, v.Fingerprint) {
			found = append(found, records.VerdictFile{Verdict: v, File: verdictList})
		}
	}
	return found
}

func frontmatterVerdicts(file records.File, n *note.Note) (held []Verdict) {
	for _, h := range output.VerdictsIn(strings.Split(n.Text[:len(n.Text)-len(n.Body)], "\n")) {
		v := verdict.Verdict{ID: file.ID(), Section: h.Section, Fingerprint: h.Fingerprint, Confirmed: h.Confirmed}
		for _, section := range n.Sections() {
			if output.SectionMark(section.Heading) == h.Section {
				v.Section = section.Heading
			}
		}
		held = append(held, Verdict{records.VerdictFile{Verdict: v}, file.Root.Store()})
	}
	return held
}

func undoUndated(ctx context.Context, ws *workspace.Workspace, file records.File, v Verdict) error {
	if v.File != verdictList {
		_, err := replace(ctx, ws, file, func(old []byte) ([]byte, error) {
			held := output.Verdict{Fingerprint: v.Fingerprint, Section: output.SectionMark(v.Section), Confirmed: v.Confirmed}
			return note.Edit(old, note.Parse(file.ID(), old).WithoutVerdict(held), "")
		})
		return err
	}
	return ws.Stores().Holder(v.Store).Write(ctx, func(files *exporter.Files) error {
		return files.Update(verdictList, func(old []byte) ([]byte, error) {
			var list verdictListFile
			if err := jsonio.Decode(old, &list); err != nil {
				return nil, err
			}
			list.Verdicts = slices.DeleteFunc(list.Verdicts, func(other verdict.Verdict) bool { return other == v.Verdict })
			return jsonio.MarshalIndent(list, "")
		})
	})
}
