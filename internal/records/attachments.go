package records

import (
	"path"
	"slices"
	"strings"

	"fieldnotes/internal/format/dump"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/terms"
)

// Attachments finds the files, such as images, that notes link to. The zero value is ready for use.
type Attachments struct {
	// named lists each root's files by their folded names, once a wiki link needs that.
	named map[string]map[string]File
}

// Attachment returns the file that a link in a note names, if that lies below the note's root and is neither a note
// nor a note's companion. A symbolic link that leaves the root is none, so that a note cannot reach for any file.
func (a *Attachments) Attachment(from File, link note.Link) (File, bool) {
	rel, below := safefile.Below(from.Root.Dir, from.Resolve(link.Path))
	file := File{Root: from.Root, Rel: rel}
	if link.Wiki && path.Ext(link.Path) != "" && (!below || !safefile.Exists(file.Path())) {
		file, below = a.byName(from.Root)[terms.Fold(link.Path)]
		file.Root = from.Root
	}
	if !below || !IsAttachment(file.Rel) || file.isCompanion() {
		return File{}, false
	}
	info, err := safefile.Stat(file.Path())
	return file, err == nil && info.Mode().IsRegular() && safefile.Within(from.Root.Dir, file.Path())
}

// Of returns a note's attachments, each once.
func (a *Attachments) Of(from File, links []note.Link) (files []File) {
	for _, link := range links {
		if file, ok := a.Attachment(from, link); ok && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

// Read returns the content of as many of a note's attachments as can be read and fit an export's record. An import
// names each link that then leads nowhere.
func (a *Attachments) Read(from File, links []note.Link) (files []dump.File) {
	room := 3 * safefile.MaxSize
	for _, file := range a.Of(from, links) {
		if data, mode, err := safefile.ReadWithMode(file.Path()); err == nil && len(data) <= room {
			files, room = append(files, dump.NewFile(file.Rel, data).WithMode(mode)), room-len(data)
		}
	}
	return files
}

func (a *Attachments) byName(root *Root) map[string]File {
	if a.named == nil {
		a.named = map[string]map[string]File{}
	}
	if a.named[root.Dir] == nil {
		names := map[string]File{}
		files, _ := list([]Root{*root}, IsAttachment, false) // a link into what cannot be read is broken
		for _, file := range slices.Backward(files) {
			names[terms.Fold(path.Base(file.Rel))], names[terms.Fold(file.Rel)] = file, file
		}
		a.named[root.Dir] = names
	}
	return a.named[root.Dir]
}

// IsAttachment reports whether a path below a root may be that of an attachment.
func IsAttachment(rel string) bool {
	isOurs := strings.HasSuffix(rel, ChecksSuffix) || strings.HasSuffix(rel, BaseSuffix)
	return !isMarkdown(rel) && !isOurs && !strings.Contains("/"+rel, "/.")
}

func (f File) isCompanion() bool {
	return strings.HasSuffix(f.Rel, DiffSuffix) && safefile.Exists(f.Beside(".md").Path())
}

// All lists every file below a folder that is not hidden.
func All(dir string) []File {
	files, _ := list([]Root{{Dir: dir, Kind: Note}}, func(string) bool { return true }, false)
	return files
}
