package web

import (
	"cmp"
	"html/template"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"

	"fieldnotes/internal/app/reviews"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/review"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/anchor"
)

func (s *site) reviewsPage(*http.Request) (any, error) { return reviews.Subjects(s.ws) }

func (s *site) redirectToNote(w http.ResponseWriter, r *http.Request) error {
	id := r.PathValue("note")
	subjectKind, target, err := reviews.Holder(s.ws, id)
	if err == nil {
		http.Redirect(w, r, reviewLink(subjectKind, target)+"#note-"+url.PathEscape(id), http.StatusSeeOther)
	}
	return err
}

type reviewPage struct {
	reviews.Reading
	// Document is a document's text; an article has Parts instead.
	Document           template.HTML
	Parts              []part
	Citations, Entries []review.Clip
	threads
}

// part is a section of an article.
type part struct {
	ID, Title     string
	Heading, Body template.HTML
}

func (s *site) reviewPage(r *http.Request) (any, error) {
	target, err := targetOf(r)
	if err != nil {
		return nil, err
	}
	reading, err := reviews.Read(s.ws, target)
	if err != nil {
		return nil, err
	}
	c := reading.Content
	page := reviewPage{Reading: reading, Citations: c.Clips(review.AtCite), Entries: c.Clips(review.AtEntry)}
	page.Title = cmp.Or(page.Title, filepath.Base(page.Target))
	highlights := map[string]anchor.Span{}
	for _, n := range reading.OpenNotes() {
		if isOnWords(n) {
			highlights[n.ID] = n.Placed.Span
		}
	}
	text, isMarkdown := s.prose("", c.Text, highlights), true
	switch reading.Subject.Kind {
	case review.Document:
		text.file, isMarkdown = reading.Target, records.IsNote(filepath.Base(reading.Target))
		page.Document = text.document(isMarkdown)
	case review.Article:
		page.Parts = text.parts(c.Sections)
	}
	page.threads = s.threadsOf(reading.Notes, text, isMarkdown)
	return page, nil
}

// document shows a file as Markdown if it is that. Frontmatter is folded away, unless a note is on it.
func (p prose) document(isMarkdown bool) template.HTML {
	if !isMarkdown {
		return "<pre>" + p.literal(0, len(p.text)) + "</pre>"
	}
	parsed := note.Parse("", []byte(p.text))
	header, found := strings.CutSuffix(p.text, parsed.Body)
	if !found || strings.TrimSpace(header) == "" {
		return p.markdown(0, len(p.text))
	}
	var heading, open template.HTML
	if title := parsed.Get("title"); title != "" && !strings.HasPrefix(strings.TrimSpace(parsed.Body), "# ") {
		heading = template.HTML("<h1>" + escape(title) + "</h1>")
		if at := strings.LastIndex(header[:lineEnd(header, parsed.LineOf("title"))], title); at >= 0 {
			heading = "<h1>" + p.literal(at, at+len(title)) + "</h1>" // so that it can be selected
		}
	}
	for _, span := range p.highlights {
		if span.Start < len(header) {
			open = " open"
		}
	}
	return heading + `<details class="frontmatter"` + open + "><summary>Frontmatter</summary><pre>" +
		p.literal(0, len(strings.TrimRight(header, "\n"))) + "</pre></details>" + p.markdown(len(header), len(p.text))
}

// lineEnd returns the offset at which a line ends, counting lines from 1.
func lineEnd(text string, line int) int {
	lines := strings.SplitAfter(text, "\n")
	return len(strings.Join(lines[:min(line, len(lines))], ""))
}

// parts joins each section's body to its title, which follows it under the same id.
func (p prose) parts(sections []review.Section) (parts []part) {
	for _, section := range sections {
		last := len(parts) - 1
		switch {
		case last >= 0 && parts[last].ID == section.ID && p.text[section.Start:section.End] == section.Title:
			parts[last].Heading = p.literal(section.Start, section.End)
		case section.ID == "title" || section.ID == "subtitle":
			parts = append(parts, part{ID: section.ID, Body: p.literal(section.Start, section.End)})
		default:
			body := p.markdown(section.Start, section.End)
			parts = append(parts, part{ID: section.ID, Title: section.Title, Body: body})
		}
	}
	return parts
}
