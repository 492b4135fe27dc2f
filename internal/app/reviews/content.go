package reviews

import (
	"fmt"
	"os"
	"path/filepath"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/review"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/anchor"
)

// content is a subject as it is today.
type content struct {
	*review.Content
	subject subject
	text    *anchor.Text
}

// read returns a subject's content. With an error it returns one that is empty.
func (s subject) read() (content, error) {
	empty := content{&review.Content{}, s, anchor.NewText("")}
	if s.refusal != nil {
		return empty, s.refusal
	}
	data, err := safefile.Read(s.content)
	if err != nil {
		return empty, fault.Unreadable(s.content, err)
	}
	read := review.ReadStructured
	if s.Kind == review.Document {
		read = review.ReadDocument
	}
	c, err := read(data)
	if err != nil {
		return empty, fmt.Errorf("%s cannot be reviewed: %w; check the file", s.content, err)
	}
	return content{c, s, anchor.NewText(c.Text)}, nil
}

const documentItself = "the document itself"

// discover returns a subject's source, as far as it can be found.
func (l locator) discover(c content) review.Source {
	switch {
	case c.subject.Kind == review.Document:
		return review.Source{Draft: homeRelative(c.subject.content), How: documentItself}
	case c.subject.Kind == review.Project && c.GeneratedBy != "":
		return review.Source{Draft: homeRelative(c.subject.content), Generator: c.GeneratedBy, How: "the manifest and its generatedBy"}
	case c.subject.Kind == review.Project:
		return review.Source{Draft: homeRelative(c.subject.content), How: "the manifest"}
	case l.Reports == "":
		return review.Source{}
	}
	source := review.FindSource(safefile.DirFS(l.Reports), c.subject.Site, c.subject.Report)
	for _, path := range []*string{&source.Draft, &source.Generator} {
		if *path != "" {
			*path = homeRelative(filepath.Join(l.Reports, filepath.FromSlash(*path)))
		}
	}
	return source
}

// homeRelative spells a path below the home folder with "~", as umtool does.
func homeRelative(path string) string {
	home, _ := os.UserHomeDir() // nothing lies below ""
	if rel, below := safefile.Below(home, path); below {
		return "~/" + rel
	}
	return path
}
