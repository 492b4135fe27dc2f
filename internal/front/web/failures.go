package web

import (
	"errors"
	"fmt"
	"net/http"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/text/output"
)

type failuresPage struct {
	Failures []*failed.Record
	// More counts those that there is no room for, and Minor the work in progress and typos that are folded away.
	More, Minor int
	// IsOne says that the address names a single failure.
	IsOne bool
}

func (s *site) failuresPage(r *http.Request) (any, error) {
	const most = 100
	all, err := failures.List(s.ws)
	minor := 0
	if !r.URL.Query().Has("all") {
		all, minor = failures.Fold(all)
	}
	return failuresPage{Failures: all[:min(len(all), most)], More: max(0, len(all)-most), Minor: minor}, err
}

func (s *site) failurePage(r *http.Request) (any, error) {
	record, err := failures.Get(s.ws, r.PathValue("id"))
	return failuresPage{Failures: []*failed.Record{record}, IsOne: true}, err
}

// redirectToItsNote leads to a new draft if the note is gone, or is another project's.
func (s *site) redirectToItsNote(w http.ResponseWriter, r *http.Request) error {
	record, err := failures.Get(s.ws, r.PathValue("id"))
	if err != nil {
		return err
	}
	address := noteLink(record.Note)
	if _, err := s.noteNamed(r.Context(), record.Note); err != nil && !s.ws.ReadOnly {
		address = "/new?failure=" + record.ID
	}
	http.Redirect(w, r, address, http.StatusSeeOther)
	return nil
}

func (s *site) undoVerdict(r *http.Request) (any, error) {
	var body struct {
		Note   string `json:"note"`
		Output string `json:"output"`
	}
	if err := s.readChange(r, &body); err != nil {
		return nil, err
	}
	return app.Undo(r.Context(), s.ws, app.Judgement{Note: body.Note, Output: body.Output})
}

// hitName returns the name under which a hit is judged. A section goes by its line, since two may have one heading.
func hitName(hit app.Hit) string {
	if hit.Section != "" {
		return fmt.Sprintf("%s#L%d", hit.Ref, hit.Line)
	}
	return hit.Ref
}

func (s *site) judgeHit(r *http.Request) (any, error) {
	var body struct {
		Note      string `json:"note"`
		Output    string `json:"output"`
		Confirmed *bool  `json:"confirmed"`
	}
	if err := s.readChange(r, &body); err != nil {
		return nil, err
	}
	// Without a failure in the output, Judge would take the last one that was kept.
	if output.Read(body.Output).Fingerprint() == "" || body.Confirmed == nil {
		return nil, errors.New(`a verdict needs the failure's "output", and "confirmed" as true or false`)
	}
	return app.Judge(r.Context(), s.ws, app.Judgement{Note: body.Note, Output: body.Output, Confirmed: *body.Confirmed})
}
