package notes

import (
	"context"
	"fmt"
	"slices"

	"fieldnotes/exporter"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/output"
	"fieldnotes/internal/workspace"
)

// verdictsFile holds the verdicts on included files, which are never written.
const verdictsFile = records.LocalFolder + "/verdicts.json"

// Verdict says whether a note, or one section of it, explains the failure with a fingerprint.
type Verdict struct {
	ID          string `json:"id"`
	Section     string `json:"section"`
	Fingerprint string `json:"fingerprint"`
	Confirmed   bool   `json:"confirmed"`
}

type localVerdicts struct {
	Version  int       `json:"version"`
	Verdicts []Verdict `json:"verdicts"`
}

// Judge keeps a verdict on the note or section that name is the whole id of.
func Judge(ctx context.Context, ws *workspace.Workspace, name, fingerprint string, confirmed bool) (Verdict, error) {
	if err := ws.Writable(); err != nil {
		return Verdict{}, err
	}
	shown, err := Get(ctx, ws, name)
	if err != nil {
		return Verdict{}, err
	}
	file, err := locate(ws, shown.Path)
	if err != nil {
		return Verdict{}, err
	}
	if !shown.isNamedWhole(name) {
		return Verdict{}, fault.NotFound("%q is only a part of the id %s; give the whole id", name, shown.ID)
	}
	v := Verdict{shown.ID, shown.Section, fingerprint, confirmed}
	if !slices.ContainsFunc(shown.Note.Sections(), func(s note.Section) bool { return s.Heading == v.Section }) {
		v.Section = "" // the heading is a part of one fault, and only whole faults are found
	}
	if file.Root.Foreign {
		return v, ws.Stores().Holder(file.Root.Store()).Write(ctx, func(files *exporter.Files) error {
			return files.Update(verdictsFile, v.addTo)
		})
	}
	_, err = replace(ctx, ws, file, func(old []byte) ([]byte, error) {
		held := output.Verdict{Fingerprint: fingerprint, Section: output.SectionMark(v.Section), Confirmed: confirmed}
		return note.Edit(old, note.Parse(file.ID(), old).WithVerdict(held), "")
	})
	return v, err
}

func (s Shown) isNamedWhole(name string) bool {
	return slices.ContainsFunc([]string{s.ID, records.UserMark + s.ID}, func(id string) bool {
		return name == id || len(name) > len(id) && name[:len(id)+1] == id+"#"
	})
}

func (v Verdict) addTo(old []byte) ([]byte, error) {
	kept := localVerdicts{Version: 1}
	if old != nil {
		if err := jsonio.Decode(old, &kept); err != nil {
			return nil, fmt.Errorf("%w; mend or delete the file", err)
		}
	}
	kept.Verdicts = append(slices.DeleteFunc(kept.Verdicts, func(other Verdict) bool {
		other.Confirmed = v.Confirmed
		return other == v
	}), v)
	return jsonio.MarshalIndent(kept, "")
}

// LocalVerdicts returns the verdicts on the files that this store and the user's include.
func LocalVerdicts(ws *workspace.Workspace) (all []Verdict) {
	for _, store := range []*workspace.Workspace{ws, ws.Stores().Joined()} {
		if store == nil || !safefile.Exists(store.Path(verdictsFile)) {
			continue
		}
		var kept localVerdicts
		data, err := safefile.ReadIfThere(store.Path(verdictsFile))
		if data != nil {
			err = jsonio.Decode(data, &kept)
		}
		if err != nil {
			ws.Warnf("%s was passed over: %v; mend or delete the file", store.Path(verdictsFile), fault.Cause(err))
		}
		all = append(all, kept.Verdicts...)
	}
	return all
}
