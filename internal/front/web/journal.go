package web

import (
	"net/http"

	"fieldnotes/internal/app/journals"
)

type journalPage struct {
	journals.Timeline
	// From is the record at the top, unless that is the newest.
	From string
}

func (s *site) journalPage(r *http.Request) (any, error) {
	const recordsPerPage = 100
	from := r.FormValue("from")
	timeline, err := journals.ReadTimeline(r.Context(), s.ws, r.FormValue("project"), from, recordsPerPage)
	return journalPage{timeline, from}, err
}
