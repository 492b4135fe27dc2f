package notes

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"fieldnotes/exporter"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/dump"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// ExportOptions say what to export and how.
type ExportOptions = exporter.DumpOptions

// Export writes the store's notes to w.
func Export(w io.Writer, ws *workspace.Workspace, opts ExportOptions) error {
	if err := ws.Readable(); err != nil {
		return err
	}
	return exporter.Dump(w, ws.Dir, opts)
}

// Imported says what an import did, or would do.
type Imported struct {
	DryRun bool `json:"dry_run"`
	// Added and Unchanged count notes; Conflicts names those that the store has with other content.
	Added     int             `json:"added"`
	Unchanged int             `json:"unchanged"`
	Conflicts []string        `json:"conflicts"`
	Problems  []fault.Problem `json:"problems"`
}

// Import copies in the notes of a JSON or JSONL export, another store or a folder of Markdown.
// It never overwrites, so it can be repeated.
func Import(ctx context.Context, ws *workspace.Workspace, from string, dryRun bool) (Imported, error) {
	from = ws.Abs(from)
	if _, err := os.Stat(from); err != nil {
		return Imported{}, fault.NotFound("cannot import %s: %v; name an export, a store or a folder of Markdown", from, fault.Cause(err))
	}
	// The first pass writes nothing, so that an export which is cut short imports nothing.
	plan := importRun{store: ws.Dir, from: from}
	if err := plan.run(); err != nil || dryRun || plan.Added == 0 {
		plan.DryRun = dryRun
		return plan.Imported, err
	}
	copying := importRun{store: ws.Dir, from: from}
	err := write(ctx, ws, func(files *exporter.Files) error {
		copying.files = files
		return copying.run()
	})
	return copying.Imported, err
}

// importRun is one pass over a source. Without files it only compares.
type importRun struct {
	Imported
	store, from string
	files       *exporter.Files
}

func (r *importRun) run() error {
	r.Conflicts, r.Problems = []string{}, []fault.Problem{}
	problems, err := readSource(r.from, r.add)
	r.Problems = append(r.Problems, problems...)
	return err
}

// add copies one note with its companions, or none of them.
func (r *importRun) add(files []dump.File) error {
	if err := checkBundle(files); err != nil {
		r.Problems = append(r.Problems, fault.Problem{Path: r.from, Message: err.Error()})
		return nil //nolint:nilerr // reported as a problem, and the import goes on
	}
	var missing []dump.File
	for _, file := range files {
		have, err := safefile.Read(filepath.Join(r.store, records.NotesFolder, filepath.FromSlash(file.Path)))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			missing = append(missing, file)
		case err != nil || !bytes.Equal(have, file.Data()):
			r.Conflicts = append(r.Conflicts, records.Stem(files[len(files)-1].Path))
			return nil //nolint:nilerr // what cannot be read is left alone, as a conflict
		}
	}
	if len(missing) == 0 {
		r.Unchanged++
		return nil
	}
	r.Added++
	for _, file := range missing {
		if r.files == nil {
			break
		}
		if err := r.files.Create(records.NotesFolder+"/"+file.Path, file.Data()); err != nil {
			return fmt.Errorf("%w; the import stopped there, and can be run again", err)
		}
	}
	return nil
}

// checkBundle lets an export write a note and that note's companions, and nothing else.
func checkBundle(files []dump.File) error {
	own := files[len(files)-1].Path
	if !fs.ValidPath(own) || !filepath.IsLocal(own) || strings.ContainsAny(own, "\\\x00") || strings.Contains("/"+own, "/.") || !records.IsNote(path.Base(own)) {
		return fmt.Errorf("%q is not the path of a note inside the notes folder, so it was left out", own)
	}
	for _, file := range files {
		if suffix, _ := strings.CutPrefix(file.Path, records.Stem(own)); file.Path != own && (suffix == file.Path || (suffix != records.ChecksSuffix && suffix != records.DiffSuffix)) {
			return fmt.Errorf("%q does not belong to the note %q, so both were left out", file.Path, own)
		}
		if len(file.Text)+len(file.Base64) > safefile.MaxSize {
			return fmt.Errorf("%q is %w", file.Path, safefile.ErrTooLarge)
		}
	}
	return nil
}
