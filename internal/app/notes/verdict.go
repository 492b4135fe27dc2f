package notes

import (
	"context"
	"path"
	"slices"
	"time"

	"fieldnotes/exporter"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/verdict"
	"fieldnotes/internal/records"
	"fieldnotes/internal/workspace"
)

// Verdict is one that a store keeps.
type Verdict struct {
	records.VerdictFile
	// Store is that of its note, as records.Root.Store gives it.
	Store string `json:"-"`
}

// VerdictsOn returns what this store and the user's have on the failures with some fingerprints, or
// with nil on all, the latest first. It lacks those in the notes' frontmatter.
func VerdictsOn(ws *workspace.Workspace, fingerprints []string) (all []Verdict) {
	for _, name := range []string{records.ProjectStore, records.UserStore} {
		if name == records.UserStore && ws.Stores().Joined() == nil {
			continue
		}
		store := ws.Stores().Holder(name)
		shared, problems := records.Verdicts(store.Dir, records.VerdictsFolder, fingerprints)
		local, more := records.Verdicts(store.Dir, records.LocalVerdictsFolder, fingerprints)
		for _, problem := range append(problems, more...) {
			ws.Warnf("a verdict was passed over: %v; mend or delete the file", problem)
		}
		for _, v := range slices.Concat(shared, local, listedVerdicts(store, fingerprints)) {
			all = append(all, Verdict{v, name})
		}
	}
	slices.SortStableFunc(all, func(a, b Verdict) int { return b.At.Compare(a.At) })
	return all
}

// verdictsOfNote returns all that has been said of a note, the latest first.
func verdictsOfNote(ws *workspace.Workspace, file records.File, n *note.Note) []Verdict {
	all := slices.DeleteFunc(VerdictsOn(ws, nil), func(v Verdict) bool { return v.ID != file.ID() || v.Store != file.Root.Store() })
	return append(all, frontmatterVerdicts(file, n)...)
}

// subjectOfVerdict returns the file that name means, and a verdict's ID and Section for it.
func subjectOfVerdict(ctx context.Context, ws *workspace.Workspace, name string) (shown Shown, file records.File, on verdict.Verdict, err error) {
	if err = ws.Writable(); err != nil {
		return shown, file, on, err
	}
	if shown, err = Get(ctx, ws, name); err != nil {
		return shown, file, on, err
	}
	on.ID = shown.ID
	// A heading may be a part of one fault, and only whole faults are found.
	if slices.ContainsFunc(shown.Note.Sections(), func(s note.Section) bool { return s.Heading == shown.Section }) {
		on.Section = shown.Section
	}
	file, err = Locate(ws, shown.Path)
	return shown, file, on, err
}

// Judge keeps a verdict on the note or section that name means. It fills in ID, Section and At.
func Judge(ctx context.Context, ws *workspace.Workspace, name string, v verdict.Verdict) (verdict.Verdict, error) {
	_, file, on, err := subjectOfVerdict(ctx, ws, name)
	if err != nil {
		return v, err
	}
	v.ID, v.Section, v.At = on.ID, on.Section, ws.Now().UTC().Truncate(time.Millisecond)
	if earlier := VerdictsOn(ws, []string{v.Fingerprint}); len(earlier) > 0 {
		latest := earlier[0]
		if latest.Concerns(v) && latest.Store == file.Root.Store() && latest.Confirmed == v.Confirmed {
			return latest.Verdict, nil // so that one undo takes back a double click
		}
		if !v.At.After(latest.At) { // a colleague's clock may be ahead
			v.At = latest.At.Add(time.Millisecond)
		}
	}
	folder := records.VerdictsFolder
	if file.Root.Foreign {
		folder = records.LocalVerdictsFolder
	}
	return v, ws.Stores().Holder(file.Root.Store()).Write(ctx, func(files *exporter.Files) error { return keepVerdict(files, folder, v) })
}

// keepVerdict can be repeated, since a verdict's name tells it from every other.
func keepVerdict(files *exporter.Files, folder string, v verdict.Verdict) error {
	return files.Update(folder+"/"+v.Name(), func([]byte) ([]byte, error) { return v.Render() })
}

// Undo takes back the latest verdict on a note or a section, on the failures with some fingerprints or with nil on any.
func Undo(ctx context.Context, ws *workspace.Workspace, name string, fingerprints []string) (verdict.Verdict, error) {
	shown, file, on, err := subjectOfVerdict(ctx, ws, name)
	if err != nil {
		return on, err
	}
	at := slices.IndexFunc(shown.Verdicts, func(v Verdict) bool {
		return (on.Section == "" || v.Concerns(on)) && (fingerprints == nil || slices.Contains(fingerprints, v.Fingerprint))
	})
	if at < 0 {
		return on, fault.NotFound("there is no such verdict to take back; `fieldnotes show %s` lists those that it has", name)
	}
	v, holder := shown.Verdicts[at], ws.Stores().Holder(file.Root.Store())
	if v.At.IsZero() {
		return v.Verdict, undoUndated(ctx, ws, file, v)
	}
	return v.Verdict, holder.Write(ctx, func(files *exporter.Files) error {
		defer holder.Discard(holder.Path(path.Dir(v.File))) // the folder goes only if it is empty
		return files.Remove(v.File)
	})
}

// isConfirmedLast reports whether a verdict confirms, and no later one on its failure and section has taken that back.
func isConfirmedLast(v verdict.Verdict, all []records.VerdictFile) bool {
	return v.Confirmed && !slices.ContainsFunc(all, func(other records.VerdictFile) bool {
		return other.Concerns(v) && other.Fingerprint == v.Fingerprint && other.At.After(v.At)
	})
}
