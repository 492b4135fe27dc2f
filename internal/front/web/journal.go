package web

import (
	"net/http"
	"strconv"

	"fieldnotes/internal/app/journals"
)

type journalPage struct {
	journals.Timeline
	// From is the record at the top, unless that is the newest.
	From string
}

func (s *site) journalPage(r *http.Request) (any, error) {
	const recordsPerPage = 100
	line, _ := strconv.Atoi(r.FormValue("line")) // without a line, the newest record with that id is meant
	from := journals.Position{ID: r.FormValue("from"), Line: line}
	timeline, err := journals.ReadTimeline(r.Context(), s.ws, r.FormValue("project"), from, recordsPerPage)
	return journalPage{timeline, from.ID}, err
}
