package web

import (
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/app/reviews"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/review"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
)

var imageTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif",
	".webp": "image/webp", ".avif": "image/avif", ".svg": "image/svg+xml",
}

func imageType(path string) string { return imageTypes[strings.ToLower(filepath.Ext(path))] }

// fileLink returns the address that a relative link in a file leads to. A page's address says nothing of where its
// file lies, so the browser cannot work that out.
func fileLink(from, link string) (address string, isImage bool) {
	u, err := url.Parse(link)
	if err != nil || from == "" || u.Scheme != "" || u.Host != "" || u.Path == "" || u.Path[0] == '/' {
		return link, false
	}
	query := url.Values{"path": {filepath.Join(filepath.Dir(from), filepath.FromSlash(u.Path))}}
	to := url.URL{Path: "/file", RawQuery: query.Encode(), Fragment: u.Fragment}
	return to.String(), imageType(u.Path) != ""
}

// serveFile sends an image, and leads to the page of any other file. It opens only what a review could, and the
// images that lie among notes.
func (s *site) serveFile(w http.ResponseWriter, r *http.Request) error {
	path, roots := filepath.Clean(r.FormValue("path")), s.ws.Stores().NoteRoots()
	if imageType(path) == "" {
		files, _ := records.Notes(roots) // a note that cannot be listed is treated as any other file
		address := reviewLink(review.Document, path)
		if at := slices.IndexFunc(files, func(f records.File) bool { return isLinkTo(f, path) }); at >= 0 {
			address = noteLink(notes.Ref(s.ws, files[at].Root.Store(), files[at].ID()))
		} else if !safefile.Exists(path) {
			return fault.NotFound("the link leads to %s, which is not there; mend the link", path)
		}
		http.Redirect(w, r, address, http.StatusSeeOther)
		return nil
	}
	isAmongNotes := func(root records.Root) bool { return root.Only == "" && safefile.Within(root.Dir, path) }
	if !slices.ContainsFunc(roots, isAmongNotes) {
		if err := reviews.Confine(s.ws, reviews.DocumentPrefix+path); err != nil {
			return err
		}
	}
	file, info, err := safefile.Open(path)
	if err != nil {
		return fault.NotFound("cannot open the image %s: %v; mend the link", path, fault.Cause(err))
	}
	defer file.Close()
	w.Header().Set("Content-Type", imageType(path))
	// An SVG that is opened by itself is a document, and must not act as one of ours.
	w.Header().Add("Content-Security-Policy", "sandbox")
	http.ServeContent(w, r, "", info.ModTime(), file)
	return nil
}

// isLinkTo allows for a link that leaves out the extension, and for a document's path, which has no symbolic links.
func isLinkTo(f records.File, path string) bool {
	name := filepath.Base(f.Path())
	if base := filepath.Base(path); base != name && base != records.Stem(name) {
		return false
	}
	return safefile.Real(filepath.Dir(f.Path())) == safefile.Real(filepath.Dir(path))
}
