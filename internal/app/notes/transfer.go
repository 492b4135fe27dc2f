package notes

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/exporter"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/dump"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/verdict"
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
	opts.Secrets = ws.Secrets().Values()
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
	// LeftOut names what else the source has that was not copied.
	LeftOut []fault.Problem `json:"left_out"`
}

// Import copies in the notes of a JSON or JSONL export, another store, Markdown or GitHub issues.
// It never overwrites, so it can be repeated.
func Import(ctx context.Context, ws *workspace.Workspace, from string, dryRun bool) (Imported, error) {
	from = ws.Abs(from)
	if _, err := os.Stat(from); err != nil {
		return Imported{}, fault.NotFound("cannot import %s: %v; %s", from, fault.Cause(err), importable)
	}
	// The first pass writes nothing, so that an export which is cut short imports nothing.
	plan := importRun{store: ws.Dir, source: source{path: from}}
	if err := plan.run(); err != nil || dryRun || plan.Added == 0 {
		plan.DryRun = dryRun
		return plan.Imported, err
	}
	copying := importRun{store: ws.Dir, source: source{path: from}}
	err := write(ctx, ws, func(files *exporter.Files) error {
		copying.files = files
		return copying.run()
	})
	return copying.Imported, err
}

// importRun is one pass over a source. Without files it only compares.
type importRun struct {
	Imported
	source
	store string
	files *exporter.Files
	// added holds the hashes of the files that this pass has added, or would have, by their names in the store.
	added map[string][sha256.Size]byte
}

// compare says whether the store lacks a file, or else has it with this content.
func (r *importRun) compare(name string, data []byte) (lacks, same bool) {
	if sum, added := r.added[name]; added {
		return false, sum == sha256.Sum256(data)
	}
	have, err := safefile.Read(filepath.Join(r.store, filepath.FromSlash(name)))
	return errors.Is(err, fs.ErrNotExist), err == nil && bytes.Equal(have, data)
}

func (r *importRun) run() error {
	r.Conflicts, r.Problems, r.added = []string{}, []fault.Problem{}, map[string][sha256.Size]byte{}
	err := r.read(r.add)
	r.Problems, r.LeftOut = append(r.Problems, r.problems...), append([]fault.Problem{}, r.leftOut...)
	return err
}

// add copies one note with its companions, or none of them.
func (r *importRun) add(b bundle) error {
	files := b.files
	if err := checkBundle(files); err != nil {
		r.Problems = append(r.Problems, fault.Problem{Path: r.path, Message: err.Error()})
		return nil //nolint:nilerr // reported as a problem, and the import goes on
	}
	var missing []dump.File
	for _, file := range files {
		file.Path = records.NotesFolder + "/" + file.Path
		if lacks, same := r.compare(file.Path, file.Data()); lacks {
			missing = append(missing, file)
		} else if !same {
			r.Conflicts = append(r.Conflicts, records.Stem(files[len(files)-1].Path))
			return nil
		}
	}
	missing = append(r.missingExtras(b), missing...)
	if len(missing) == 0 {
		r.Unchanged++
		return nil
	}
	r.Added++
	for _, file := range missing {
		r.added[file.Path] = sha256.Sum256(file.Data())
		if r.files == nil {
			continue
		}
		if err := r.files.CreateWithMode(file.Path, file.Data(), file.Permissions()); err != nil {
			return fmt.Errorf("%w; the import stopped there, and can be run again", err)
		}
	}
	return nil
}

// missingExtras returns those of a note's attachments, review notes and verdicts that the store lacks, with paths within the
// store. It names those that cannot be copied, and the links that will lead nowhere.
func (r *importRun) missingExtras(b bundle) (missing []dump.File) {
	own := b.files[len(b.files)-1]
	extras := map[string]dump.File{}
	for _, file := range b.attachments {
		if !staysInside(file.Path) || !records.IsAttachment(file.Path) || len(file.Data()) > safefile.MaxSize {
			r.leaveOut(r.path, "%q cannot be an attachment of %s", file.Path, own.Path)
		} else if !b.has(file.Path) {
			extras[records.NotesFolder+"/"+file.Path] = file
		}
	}
	if b.reviews.Path != "" {
		extras[b.reviews.Path] = b.reviews
	}
	for _, data := range b.verdicts {
		v, err := verdict.Parse(data)
		v.ID = records.Stem(own.Path) // a note brings no verdict on another
		if err == nil {
			data, err = v.Render()
		}
		if err == nil {
			extras[records.VerdictsFolder+"/"+v.Name()] = dump.NewFile("", data)
		} else {
			r.leaveOut(r.path, "a verdict on %s: %v", own.Path, err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(extras)) {
		file := extras[name]
		if lacks, same := r.compare(name, file.Data()); lacks {
			file.Path = name
			missing = append(missing, file)
		} else if !same {
			r.leaveOut(r.path, "%s of %s, since the store has other content there", name, own.Path)
		}
	}
	for _, link := range note.Parse("", own.Data()).Links() {
		rel := path.Join(path.Dir(own.Path), link.Path)
		_, isAttached := extras[records.NotesFolder+"/"+rel]
		comes := isAttached || isNotePath(rel) || b.has(rel)
		if !link.Wiki && !comes && !safefile.Exists(filepath.Join(r.store, records.NotesFolder, rel)) {
			r.leaveOut(r.path, "%s, to which %s links: it is missing, too large, or outside the notes",
				link.Path, own.Path)
		}
	}
	return missing
}

// staysInside reports whether a path from elsewhere names a file that is in the notes folder, and not hidden.
func staysInside(rel string) bool {
	return fs.ValidPath(rel) && filepath.IsLocal(rel) && !strings.ContainsAny(rel, "\\\x00") &&
		!strings.Contains("/"+rel, "/.")
}

func isNotePath(rel string) bool { return staysInside(rel) && records.IsNote(path.Base(rel)) }

// checkBundle lets an export write a note and that note's companions, and nothing else.
func checkBundle(files []dump.File) error {
	own := files[len(files)-1].Path
	if !isNotePath(own) {
		return fmt.Errorf("%q is not the path of a note inside the notes folder, so it was left out", own)
	}
	for _, file := range files {
		if suffix, _ := strings.CutPrefix(file.Path, records.Stem(own)); file.Path != own &&
			(suffix == file.Path || !slices.Contains(records.CompanionSuffixes, suffix)) {
			return fmt.Errorf("%q does not belong to the note %q, so both were left out", file.Path, own)
		}
		if len(file.Text)+len(file.Base64) > safefile.MaxSize {
			return fmt.Errorf("%q is %w", file.Path, safefile.ErrTooLarge)
		}
	}
	return nil
}
